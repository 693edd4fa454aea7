/* The stage that writes stdout, so that a pager or a frozen terminal holds up nothing else. */
#pragma once

#include "proxy/run/live/stage.h"

typedef struct live_screen live_screen;

live_screen *screen_start(void);

live_stage *screen_stage(live_screen *self);

/* Takes whole lines, from one thread. */
byte_sink screen_sink(live_screen *self);

/* Waits for the queued lines to be written, but not for a reader that has stopped reading. */
void screen_drain(live_screen *self);

/* Frees the screen. False if any line was not shown, which is then added to `why` as a line. */
bool screen_close(live_screen *self, text *why);
