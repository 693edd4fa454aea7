/* One side of a diff: a recording or a trace, read into a trajectory for each of its bodies. */
#pragma once

#include "proxy/analysis/diff/reading/trajectory.h"
#include "proxy/events/timeline/event.h"
#include "proxy/support/base/failure.h"
#include "proxy/support/base/id_map.h"

/* Poses and actions in one file: over 18 hours of a pose for every tick. */
enum { SIDE_ITEM_LIMIT = 2000000, SIDE_TRAJECTORY_LIMIT = 4096 };

/* A finding, kept until it is known whether the other side has it too. */
typedef struct side_finding {
    const trajectory *body;
    trajectory_moment when;
    double since;
    bool is_fault;
    bool is_explained; /* by the game's data */
    bool is_run_key;   /* it says that the run key changed, which retail does not send */
    char *kind;
    char *summary;
    char *teleloc;
    char *members; /* its keys in the timeline, as JSON */
} side_finding;

/* Starts zeroed but for `path`. */
typedef struct diff_side {
    const char *path;
    bool is_trace;
    bool is_full; /* a limit was reached */

    trajectory **trajectories; /* in order of appearance */
    size_t trajectory_count, trajectory_capacity;
    id_map trajectories_by_key;
    id_map clients_by_later_session; /* a trajectory has the first session of its login */
    size_t item_count;

    side_finding *findings;
    size_t finding_count, finding_capacity;
} diff_side;

/* The path, or "stdin". */
const char *side_name(const diff_side *self);

/* The session that a server handed `session` on from, at first; or else itself. */
uint32_t side_login_of(const diff_side *self, uint32_t session);

/* Call once a recording's events have all been heard. Fails if a limit was reached. */
bool side_finish(diff_side *self, failure *why);

void side_free(diff_side *self);

/* ---- For the readers ---- */

/* The trajectory to add one pose or action to, made if need be. NULL once the side is full. A
 * client's trajectory has the key 0, whatever its object. */
trajectory *side_trajectory(diff_side *self, trajectory_kind kind, uint32_t session, uint32_t key);

/* The same, if it is there already. */
trajectory *side_find_trajectory(const diff_side *self, uint32_t session, uint32_t key);

/* `details` is that of a finding's event. */
void side_add_finding(diff_side *self, const trajectory *body, trajectory_moment when,
                      const field *details);

typedef struct side_listener {
    diff_side *into;
    uint32_t object;      /* is kept if it is observed */
    bool hears_no_others; /* or else the other players are too */
} side_listener;

/* An event sink's function, whose context is a side_listener. */
void side_hear(void *context, const event *happened);
