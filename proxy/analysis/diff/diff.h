/* What does B do differently from A? docs/diff.md has the method and the output.
 *
 *     reading/ -> choice -> lineup/ -> differences/, judges/ -> report/ */
#pragma once

#include "physics/world/world.h"
#include "proxy/analysis/diff/choice.h"

typedef struct diff_settings {
    const catalogue *layouts;
    world_map *world; /* NULL without game data */
    choice_wishes wishes;
    bool as_json;
    bool shows_all; /* the matched actions, every repetition and the summary too */
    byte_sink out;
} diff_settings;

typedef struct diff_outcome {
    bool differs;
    text summary; /* what was compared and what could not be, in sentences; the caller frees it */
} diff_outcome;

/* Writes nothing if nothing differs, unless `shows_all`. Traces are given their findings. */
bool diff_sides(diff_side sides[SIDE_COUNT], const diff_settings *settings, diff_outcome *outcome,
                failure *why);
