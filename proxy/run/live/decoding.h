/* The stage that runs the pipeline, and with it the timeline file and the page. */
#pragma once

#include "proxy/run/live/stage.h"
#include "proxy/run/pipeline/pipeline.h"
#include "proxy/support/files/output_file.h"

typedef struct live_decoding {
    live_stage stage;
    pipeline *pipeline;
    output_file *timeline; /* or NULL */
    event_sink observer;
    bool has_audience; /* its events go somewhere, and are not merely counted */
    bool compares;
    uint64_t findings;
} live_decoding;

void decoding_start(live_decoding *self, const pipeline_settings *settings, output_file *timeline);

/* Safe on any thread. */
void decoding_offer_marker(live_decoding *self, int64_t time, const char *note);

/* Once the worker has finished. */
void decoding_add_summary(const live_decoding *self, text *out);

void decoding_free(live_decoding *self);
