/* The stage that writes stdout, so that a pager or a frozen terminal holds up nothing else. */
#pragma once

#include "proxy/live/stage.h"

typedef struct screen screen;

screen *screen_start(void);

stage *screen_stage(screen *self);

/* Takes whole lines, from one thread. */
byte_sink screen_sink(screen *self);

/* Waits for the queued lines to be written, but not for a reader that has stopped reading. */
void screen_drain(screen *self);

/* Frees the screen. False if any line was not shown, which is then added to `why` as a line. */
bool screen_close(screen *self, text *why);
