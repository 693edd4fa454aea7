/* The options of every command that shows events. */
#pragma once

#include "proxy/cli/event_outputs.h"

extern const option event_options[];

/* Fills in `recording`, and the settings in `outputs` with all that they borrow. It needs the
 * layouts there, and creates no file. */
bool event_options_read(const arguments *given, event_outputs *outputs,
                        recorder_settings *recording, failure *why);
