/* Runs many captures on all cores, each through a pipeline of its own. The output is the same as if
 * they had been read one after another. */
#pragma once

#include "proxy/run/offline/offline.h"
#include "proxy/run/offline/ordered.h"
#include "proxy/run/offline/summary.h"

typedef struct batch_settings {
    const source_list *sources;
    /* For each pipeline. Its `screen` and `timeline` are written by one thread at a time. */
    pipeline_settings pipeline;
    /* More than one makes sense only without `copy`, `speed` and the pipeline's `observer`. */
    unsigned jobs;
    double speed;
    recorder *copy;
    bool show_progress;
    /* With this, the screen gets a summary of each capture in place of its events. */
    const summary_style *summaries;
    /* Called for each capture that could be opened, on the thread that read it. What it adds to
     * `screen` follows that capture's events. May be NULL. */
    void (*finished)(void *context, size_t number, const char *name, const pipeline *events,
                     text *screen);
    /* Whether a write has failed, so that there is no point in going on. */
    bool (*output_failed)(void *context);
    void *context;
} batch_settings;

/* A capture that cannot be read is reported on stderr, and the rest go on. False when there was
 * any such, or no capture at all. */
bool batch_run(const batch_settings *settings, failure *why);
