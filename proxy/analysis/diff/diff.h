/* What does B do differently from A? docs/diff.md has the method and the output.
 *
 *     reading/ -> choice -> lineup/ -> route/ -> differences/, judges/ -> report/ */
#pragma once

#include "physics/world/world.h"
#include "proxy/analysis/diff/choice.h"
#include "proxy/analysis/diff/reading/limits.h"

typedef struct diff_settings {
    const catalogue *layouts;
    world_map *world; /* NULL without game data */
    choice_wishes wishes;
    float tolerance; /* metres; DIFF_TOLERANCE unless the user says otherwise */
    double from, to; /* the stretch of A, in seconds; `to` is 0 for no end */
    event_sink page; /* if on, is given both bodies and all that differs, as report/feed.h says */
    bool as_json;
    bool shows_all; /* the matched actions, every repetition and the summary too */
    byte_sink out;
} diff_settings;

typedef struct diff_outcome {
    bool differs;
    bool is_unjudged; /* a trace with no A held nothing that could be checked */
    text summary; /* what was compared and what could not be, in sentences; the caller frees it */
} diff_outcome;

/* Writes nothing if nothing differs, unless `shows_all`. Traces are given their findings. If A has
 * no `path`, B is a trace that is judged by itself. */
bool diff_sides(diff_side sides[SIDE_COUNT], const diff_settings *settings, diff_outcome *outcome,
                failure *why);
