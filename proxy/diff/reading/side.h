/* One side of a diff: a recording or a trace, read into a trajectory for each of its bodies. */
#pragma once

#include "proxy/base/id_map.h"
#include "proxy/diff/reading/trajectory.h"
#include "proxy/files/text_file.h"
#include "proxy/pipeline/pipeline.h"

/* Poses and actions in one file: over 18 hours of a pose for every tick. */
enum { SIDE_ITEM_LIMIT = 2000000, SIDE_TRAJECTORY_LIMIT = 4096 };

/* A finding, kept until it is known whether the other side has it too. */
typedef struct side_finding {
    const trajectory *body;
    moment when;
    double since;
    bool is_fault;
    bool is_explained; /* by the game's data */
    char *kind;
    char *summary;
    char *teleloc;
    char *members; /* its keys in the timeline, as JSON */
} side_finding;

/* Starts zeroed but for `path`. */
typedef struct side {
    const char *path;
    bool is_trace;
    bool is_full; /* a limit was reached */

    trajectory **trajectories; /* in order of appearance */
    size_t trajectory_count, trajectory_capacity;
    id_map trajectories_by_key;
    size_t item_count;

    side_finding *findings;
    size_t finding_count, finding_capacity;
} side;

/* Reads the file at `path`, or stdin for "-", and tells by its content which kind it is. A
 * recording is also compared, by `settings`, for its findings. Of the bodies that it observes, the
 * players and `object` are kept. */
bool side_read(side *self, const pipeline_settings *settings, uint32_t object, failure *why);

/* Reads a trace, and closes it. */
bool side_read_trace(side *self, text_file *file, failure *why);

void side_free(side *self);

/* ---- For the readers ---- */

/* The trajectory to add one pose or action to, made if need be. NULL once the side is full. A
 * client's trajectory has the key 0, whatever its object. */
trajectory *side_trajectory(side *self, trajectory_kind kind, uint32_t session, uint32_t key);

/* The same, if it is there already. */
trajectory *side_find_trajectory(const side *self, uint32_t session, uint32_t key);

/* `details` is that of a finding's event. */
void side_add_finding(side *self, const trajectory *body, moment when, const field *details);

typedef struct side_listener {
    side *into;
    uint32_t object;
} side_listener;

/* An event sink's function, whose context is a side_listener. */
void side_hear(void *context, const event *happened);
