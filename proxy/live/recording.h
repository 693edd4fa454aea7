/* The stage that writes the recording. */
#pragma once

#include "proxy/inspector/inspector.h"
#include "proxy/live/stage.h"
#include "proxy/record/recorder.h"

typedef struct recording {
    stage stage;
    recorder *file;
    inspector *page;       /* or NULL */
    _Atomic unsigned part; /* the one being written */
    uint64_t taken;
    uint64_t flushed; /* how many of those are known to be in the file */
} recording;

/* With no `file`, the stage is not in use. `page` is told of each new part, for its markers. */
void recording_start(recording *self, recorder *file, inspector *page);

/* The file for a marker set now, for free(), or NULL. Safe on any thread. */
char *recording_markers_path(const recording *self);

/* Once the worker has finished. */
void recording_add_summary(const recording *self, text *out);
