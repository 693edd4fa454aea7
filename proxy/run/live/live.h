/* Runs a live source through the recorder and the pipeline, each on a thread of its own:
 *
 *     source -- stamp, redact --+--> queue --> recorder
 *                               +--> queue --> pipeline --> timeline file, page
 *                                                 +--> queue --> stdout
 *
 * No stage waits for a later one. A full queue drops, and the user is told at once, on stderr. */
#pragma once

#include "proxy/run/pipeline/pipeline.h"
#include "proxy/show/inspector/inspector.h"
#include "proxy/show/tui/tui.h"
#include "proxy/support/base/tap.h"
#include "proxy/support/files/output_file.h"
#include "proxy/traffic/record/recorder.h"

/* All that it points to stays the caller's, to close after live_finish. */
typedef struct live_settings {
    live_source source;
    pipeline_settings pipeline; /* what it has for the screen goes to stdout */
    recorder *recorder;         /* these three may be NULL */
    output_file *timeline;
    inspector *inspector;
    tui *tui; /* if there is one, markers come from it */
    bool enter_sets_marker;
    bool annotates; /* the recording, which is a pcapng */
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
