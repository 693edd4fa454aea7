/* The full-screen view: keys, position and link at the top, then the findings, then the messages.
 *
 *     events -> journal -> view (what is chosen) -> panels -> canvas (curses)
 *
 * It draws and reads keys on a thread of its own, so that no source waits for the terminal. There
 * is one at a time, and notices appear in it until it closes. */
#pragma once

#include "proxy/events/timeline/event.h"

typedef struct tui tui;

typedef struct tui_settings {
    const catalogue *layouts;
    const char *source; /* the capture being read, or NULL when live */
    const char *filter; /* to begin with; "" for none */
    bool shows_all;
    bool colour;
} tui_settings;

/* Fails when stdout is no terminal that curses can drive. */
tui *tui_open(const tui_settings *settings, failure *why);

/* Takes every event, unfiltered. */
event_sink tui_sink(tui *self);

/* When live, takes the note of a marker that the user has just set. Safe on any thread. */
bool tui_take_marker(tui *self, char *note, size_t capacity);

/* What the keys have asked of a source that can wait and skip, as `play` can. Safe on any thread.
 */
bool tui_holds_source(const tui *self);
unsigned tui_skips(const tui *self); /* so far */

/* Says that no more events will come. With `waits`, returns only when the user leaves. Restores the
 * terminal, and prints the notices and findings again on stderr. Accepts NULL. */
void tui_close(tui *self, bool waits);
