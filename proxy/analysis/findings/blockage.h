/* Puts a body that would not advance into words: the `blocked` finding. */
#pragma once

#include "physics/collision/sweep.h"
#include "proxy/analysis/findings/finding.h"
#include "proxy/analysis/tolerances.h"

typedef struct blockage {
    position place;
    double since;       /* `t`, in seconds */
    double seconds;     /* for which movement was commanded */
    float commanded;    /* metres that it should have gone with nothing in the way */
    float advanced;     /* metres that it went that way */
    world_map *world;   /* NULL without game data */
    sweep_shape shape;  /* what in the game data stops a body there; SWEEP_SHAPE_NONE if nothing */
    vec3 normal;        /* of that shape, or as the other engine gave it; zero if not known */
    const char *excuse; /* another reason why a healthy client might stop, as a clause; or NULL */
} blockage;

static inline bool blockage_is_fault(const blockage *stop) {
    return stop->world && stop->shape.kind == SWEEP_SHAPE_NONE && !stop->excuse;
}

/* Starts `out` as the finding. A fault lists the drawn-only parts nearby. More evidence may be
 * added. */
void blockage_describe(finding *out, const blockage *stop);
