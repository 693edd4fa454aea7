/* The stage that writes the recording. */
#pragma once

#include "proxy/run/live/stage.h"
#include "proxy/show/inspector/inspector.h"
#include "proxy/traffic/record/recorder.h"

typedef struct live_recording {
    live_stage stage;
    recorder *file;
    inspector *page;       /* or NULL */
    _Atomic unsigned part; /* the one being written */
    uint64_t taken;
    uint64_t flushed; /* how many of those are known to be in the file */
} live_recording;

/* With no `file`, the stage is not in use. `page` is told of each new part, for its markers. */
void recording_start(live_recording *self, recorder *file, inspector *page);

/* The file for a marker set now, for free(), or NULL. Safe on any thread. */
char *recording_markers_path(const live_recording *self);

/* Once the worker has finished. */
void recording_add_summary(const live_recording *self, text *out);
