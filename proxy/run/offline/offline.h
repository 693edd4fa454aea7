/* Runs one capture through a pipeline. */
#pragma once

#include "proxy/run/offline/progress.h"
#include "proxy/run/pipeline/pipeline.h"
#include "proxy/support/files/text_file.h"
#include "proxy/traffic/capture/source.h"
#include "proxy/traffic/record/recorder.h"

/* Reads the file at `path`, or stdin for "-", through a pipeline made from `settings`, together
 * with the markers kept beside it. The game's datagrams also go to `copy`, which may be NULL.
 *
 * Returns the finished pipeline, for the caller to query and destroy, or NULL when the file cannot
 * be opened or is damaged; what came before the damage has then reached the sinks. A file that is
 * only cut short counts as read, with a warning on stderr. */
pipeline *offline_read(const char *path, const pipeline_settings *settings, recorder *copy,
                       failure *why);

/* `read` takes over `lines`, and closes them before it returns. */
typedef struct offline_text_reader {
    bool (*read)(void *context, text_file *lines, failure *why);
    void *context;
} offline_text_reader;

/* Zeroed settings are the plain case. */
typedef struct offline_settings {
    double speed;      /* seconds of the capture for each real one; 0 for as fast as it goes */
    recorder *copy;    /* or NULL */
    progress_bar *bar; /* or NULL */
    /* Takes each warning as one piece. Zeroed, they go to stderr. */
    byte_sink warnings;
    /* Asked before each datagram, and while waiting. May be NULL. A request to stop from the user
     * is heeded anyway. */
    bool (*should_stop)(void *context);
    void *context;
    /* Gets the file, in place of a pipeline, if it is JSON or nearly so but no recording. */
    offline_text_reader other_text;
} offline_settings;

typedef struct offline_result {
    pipeline *events; /* finished, for the caller to destroy; NULL if nothing could be read */
    bool failed;      /* `why` says why, whether at the start or further on */
    bool passed_over; /* it failed only by being some other kind of file: see source_open */
} offline_result;

/* Like offline_read, with more say. */
offline_result offline_run(const capture_source *input, const pipeline_settings *wanted,
                           const offline_settings *settings, failure *why);

/* Likewise, for a path that leads to one file. */
offline_result offline_run_path(const char *path, const pipeline_settings *wanted,
                                const offline_settings *settings, failure *why);
