/* Reads a file as one side of a diff. */
#pragma once

#include "proxy/analysis/diff/reading/side.h"
#include "proxy/run/pipeline/pipeline.h"

/* Reads the file at `path`, or stdin for "-", and tells by its content which kind it is. A
 * recording is also compared, by `settings`, for its findings. Of the bodies that it observes, the
 * players and `object` are kept. */
bool side_read(diff_side *self, const pipeline_settings *settings, uint32_t object, failure *why);

/* If the side is the poses of a fixture that is whole, adds the inputs that are beside them. */
bool side_add_inputs(diff_side *self, failure *why);
