#include "physics/collision/passage.h"

#include "physics/constants.h"

/* A slide shorter than the root of this, 1.4 cm, is a stop. Square metres; ACE's figure. */
#define SHORTEST_SLIDE_SQUARED PHYSICS_EPSILON

void passage_tell(const passage *way, sweep_event event) {
    if (passage_is_watched(way)) {
        const sweep_observer *observer = way->request->observer;
        event.at = way->trial.feet;
        observer->event(observer->context, &event);
    }
}

void passage_rest_on(passage *way, const answer *found, sweep_purpose purpose) {
    way->ground = (support){true, found->water, found->rounded, found->ground};
    bool terrain = found->shape.kind == SWEEP_SHAPE_TERRAIN;
    if (found->kind == ANSWER_LIFT) {
        way->trial.feet = vec3_add(way->trial.feet, found->shift);
        if (!terrain && !found->rounded) {
            way->floor = found->floor;
            way->floor_shape = found->shape;
        }
    }
    /* Only terrain gives a falling body a rebound. */
    if (terrain && !way->grounded && purpose != SWEEP_PURPOSE_SUPPORT) {
        passage_hit(way, found->normal);
        passage_blame(way, found->shape, found->normal);
    }
}

/* What is left of `motion` between a surface and the ground. */
static bool deflect(vec3 normal, vec3 ground_normal, vec3 *motion) {
    vec3 crease = vec3_cross(normal, ground_normal);
    float crease_squared = vec3_length_squared(crease);
    if (crease_squared >= PHYSICS_EPSILON) {
        *motion = vec3_scale(crease, vec3_dot(crease, *motion) / crease_squared);
        return vec3_length_squared(*motion) >= SHORTEST_SLIDE_SQUARED;
    }
    /* The two are parallel: another floor, or a ceiling that leaves no way through. */
    *motion = vec3_reject(*motion, normal);
    return vec3_dot(normal, ground_normal) >= 0.0F;
}

bool passage_slide(passage *way, sweep_shape shape, vec3 normal) {
    passage_hit(way, normal);
    passage_blame(way, shape, normal);
    const support *underfoot = way->ground.found ? &way->ground : &way->before;
    vec3 motion = passage_motion(way);
    bool slid = deflect(normal, underfoot->surface.normal, &motion);
    if (slid) {
        way->trial.feet = vec3_add(way->safe.feet, motion);
        way->ground.found = false;
    }
    passage_tell_outcome(way, SWEEP_EVENT_SLIDE, slid, &shape, normal);
    return slid;
}
