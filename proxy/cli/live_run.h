/* Gives a live source the outputs that the event options opened. */
#pragma once

#include "proxy/cli/event_options.h"
#include "proxy/run/live/live.h"

/* For live_start. `outputs` stays the caller's, to close after live_finish. */
live_settings live_run_settings(const event_outputs *outputs, live_source source);

/* Runs until the user stops it, closes `outputs`, and returns the exit status. */
int live_run(event_outputs *outputs, live_source source, failure *why);
