/* Runs one capture through a pipeline. */
#pragma once

#include "proxy/capture/capture.h"
#include "proxy/pipeline/pipeline.h"
#include "proxy/record/recorder.h"

/* Reads the file at `path`, or stdin for "-", through a pipeline made from `settings`, together
 * with the markers kept beside it. The game's datagrams also go to `copy`, which may be NULL.
 *
 * Returns the finished pipeline, for the caller to query and destroy, or NULL when the file cannot
 * be opened or is damaged; what came before the damage has then reached the sinks. A file that is
 * only cut short counts as read, with a warning on stderr. */
pipeline *offline_read(const char *path, const pipeline_settings *settings, recorder *copy,
                       failure *why);
