/* Puts a jump that ended in the wrong place into words: the `airborne-drift` finding. */
#pragma once

#include "proxy/analysis/findings/finding.h"
#include "proxy/analysis/tolerances.h"

typedef struct drifted_jump {
    position launch;
    double launch_time; /* `t`, in seconds */
    vec3 velocity;      /* at launch, in world axes */
    vec3 drift;         /* where it ended less where it should have, in world axes */
    float skid;         /* metres of sliding after the landing that were allowed for */
    vec3 ground_normal; /* where it ended; zero when that is not known */
    const char *excuse; /* why a healthy client might have done it, as a clause; NULL for a fault */
} drifted_jump;

enum { DRIFT_MEMORY = 8 }; /* jumps */

typedef struct drift_bearings {
    float drift, facing, downhill; /* compass headings */
    bool is_sloped;
} drift_bearings;

/* One body's latest drifts, from which a pattern shows. Starts zeroed. */
typedef struct drift_history {
    drift_bearings latest[DRIFT_MEMORY];
    size_t count; /* of all so far */
} drift_history;

/* Adds the jump to `history`, and starts `out` as its finding. More evidence may be added. */
void drift_describe(finding *out, const drifted_jump *jump, drift_history *history);
