/* `airborne-drift`: a jump that ends away from where its launch leads. Retail reports nothing in
 * the air unless a key changes, so a jump is judged at the first report from the ground. */
#pragma once

#include "proxy/analysis/compare/judges/span.h"
#include "proxy/analysis/findings/drift.h"

typedef struct jump_flight {
    drifted_jump jump;
    vec3 moved, expected, predicted; /* as in a span, summed since the launch */
    float path;
    float speed;   /* metres a second: the most at which it flew or was told to run */
    float timing;  /* seconds by which it may have lived longer or shorter */
    float slack;   /* metres that something else may have moved it */
    bool in_world; /* every span had game data */
    bool is_obstructed;
    bool is_lost; /* a report from the air was not where the prediction was flying */

    bool veers; /* the keys lead another way than the launch, so much hangs on when it landed */
} jump_flight;

/* Starts zeroed. */
typedef struct airborne_drift_watch {
    bool is_open;
    jump_flight flight;
    double landed; /* `t` at which the last jump probably did */
    drift_history history;
} airborne_drift_watch;

/* `velocity` is in world axes. */
void airborne_drift_begin(airborne_drift_watch *self, double time, position launch, vec3 velocity);

/* Takes each span from the launch on, and closes the jump with the first that ends on the ground,
 * or has already gone astray. True when `out` holds a finding. */
bool airborne_drift_judge(airborne_drift_watch *self, const span *seen, finding *out);
