/* Terrain meets a body at one point, the bottom of its lower sphere, and only ever pushes it
 * straight up. That is why a jump on a slope never drifts. */
#include "physics/collision/probe.h"

#include "physics/constants.h"

static float gap_below(const probe *asked, const probe_terrain_shape *terrain) {
    vec3 sole = asked->body.spheres[0].center;
    sole.z -= asked->body.spheres[0].radius;
    return plane_distance(terrain->surface, sole) + terrain->water_depth;
}

/* A walker is never put on a slope that it could not stand on, unless it is stepping up or down. */
static bool refuses_walker(const probe *asked, const probe_terrain_shape *terrain) {
    return asked->purpose == SWEEP_PURPOSE_MOVE && asked->walking &&
           terrain->surface.normal.z < PHYSICS_WALKABLE_Z;
}

static probe_answer_kind lift_out(const probe *asked, float depth, probe_answer *out) {
    out->shift = vec3_make(0.0F, 0.0F, depth / out->normal.z);
    out->path_left = asked->path_left;
    if (asked->purpose == SWEEP_PURPOSE_SUPPORT &&
        !probe_spend(&out->path_left, out->shift.z / asked->way_back.z, PROBE_OVERRUN_OTHER)) {
        return ANSWER_BARRED;
    }
    return ANSWER_LIFT;
}

probe_answer_kind probe_terrain(const probe *asked, const probe_terrain_shape *terrain,
                                probe_answer *out) {
    float gap = gap_below(asked, terrain);
    if (gap > PHYSICS_EPSILON) {
        return ANSWER_CLEAR;
    }
    bool sunk = gap < -PHYSICS_EPSILON;
    out->normal = terrain->surface.normal;
    if (asked->purpose == SWEEP_PURPOSE_FIT || asked->purpose == SWEEP_PURPOSE_BENEATH ||
        refuses_walker(asked, terrain)) {
        return sunk ? ANSWER_BARRED : ANSWER_CLEAR;
    }
    out->ground = terrain->surface;
    out->water = terrain->water;
    out->rounded = false;
    return sunk ? lift_out(asked, -gap, out) : ANSWER_RESTING;
}
