/* What the readers of the two forms of trace share. */
#pragma once

#include "physics/constants.h"
#include "proxy/analysis/diff/reading/side.h"

#include <cjson/cJSON.h>

typedef struct trace_reader {
    diff_side *into;
    size_t line;
    bool takes_only_inputs;

    /* How many lines were of no use, how often the time went back, and the first line of each. */
    size_t unused_count, unused_line;
    size_t restart_count, restart_line;

    /* Of pose lines, from the header. */
    double tick;
    float run_rate;
    uint32_t object;
    uint32_t setup;

    /* Of a resolve log: the landblock that its coordinates last counted from, or 0. */
    cell_id origin;

    id_map shifts; /* for each trajectory, the seconds that are added to the file's times */
} trace_reader;

/* The trajectory of that object, or NULL once the side is full. `when` is set to this line and its
 * time, which never goes back: a file that was appended to carries on from its last run, after a
 * pause.
 */
trajectory *trace_trajectory(trace_reader *self, trajectory_kind kind, uint32_t object,
                             double seconds, trajectory_moment *when);

/* Whether the trajectory's last pose is too long before `when` to have led to it. */
bool trace_has_paused(const trajectory *body, trajectory_moment when);

/* Fails if one of `keys`, which end with NULL, is null. */
bool trace_refuse_nulls(const cJSON *object, const char *const *keys, failure *why);

/* Fails unless the object has every one of `keys`, which end with NULL. */
bool trace_require(const cJSON *object, const char *const *keys, failure *why);

bool pose_line_read(trace_reader *self, const cJSON *line, failure *why);
bool resolve_line_read(trace_reader *self, const cJSON *line, failure *why);
