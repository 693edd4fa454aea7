/* The stage that writes the recording. */
#pragma once

#include "proxy/run/annotate/annotator.h"
#include "proxy/run/live/stage.h"
#include "proxy/show/inspector/inspector.h"
#include "proxy/traffic/record/recorder.h"

typedef struct live_recording {
    live_stage stage;
    recorder *file;
    annotator *comments;   /* or NULL */
    inspector *page;       /* or NULL */
    _Atomic unsigned part; /* the one being written */
} live_recording;

/* With no `file`, the stage is not in use. `page` is told of each new part, for its markers.
 * With `annotating`, which may be NULL, each datagram gets a comment. */
void recording_start(live_recording *self, recorder *file, inspector *page,
                     const pipeline_settings *annotating);

/* The file for a marker set now, for free(), or NULL. Safe on any thread. */
char *recording_markers_path(const live_recording *self);

/* Once the worker has finished. */
void recording_add_summary(const live_recording *self, text *out);
