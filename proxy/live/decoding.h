/* The stage that runs the pipeline, and with it the timeline file and the page. */
#pragma once

#include "proxy/files/output_file.h"
#include "proxy/live/stage.h"
#include "proxy/pipeline/pipeline.h"

typedef struct decoding {
    stage stage;
    pipeline *pipeline;
    output_file *timeline; /* or NULL */
    event_sink observer;
    bool has_audience; /* its events go somewhere, and are not merely counted */
    bool compares;
    uint64_t findings;
} decoding;

void decoding_start(decoding *self, const pipeline_settings *settings, output_file *timeline);

/* Safe on any thread. */
void decoding_offer_marker(decoding *self, int64_t time, const char *note);

/* Once the worker has finished. */
void decoding_add_summary(const decoding *self, text *out);

void decoding_free(decoding *self);
