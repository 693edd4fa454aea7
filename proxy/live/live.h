/* Runs a live source through the recorder and the pipeline, each on a thread of its own:
 *
 *     source -- stamp, redact --+--> queue --> recorder
 *                               +--> queue --> pipeline --> timeline file, page
 *                                                 +--> queue --> stdout
 *
 * No stage waits for a later one. A full queue drops, and the user is told at once, on stderr. */
#pragma once

#include "proxy/cli/event_options.h"
#include "proxy/relay/tap.h"

typedef struct live_settings {
    /* Both stay the caller's, to close after live_finish. What `outputs` has for the screen goes
     * to stdout. */
    const event_outputs *outputs;
    live_source source;
    bool enter_sets_marker;
    /* Another program reads the recording as it is made: the run ends when that program stops
     * reading, and nothing is said on stderr. */
    bool serves_reader;
} live_settings;

typedef struct live live;

/* The source runs until live_finish, or until the user asks the process to stop. */
live *live_start(const live_settings *settings);

/* Returns when the source has stopped. */
void live_wait(const live *self);

/* Stops the source, lets each stage take what is queued, prints a summary and frees the run. False
 * if anything is missing from an output, other than by a failed write to a file, which closing that
 * file reports. */
bool live_finish(live *self, failure *why);

/* For a command: runs until the user stops it, closes `outputs`, and returns the exit status. */
int live_run(event_outputs *outputs, live_source source, failure *why);
