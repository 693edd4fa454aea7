#include "physics/collision/sweep_state.h"

#include "physics/constants.h"

/* A slide shorter than the root of this, 1.4 cm, is a stop. Square metres; ACE's figure. */
#define SHORTEST_SLIDE_SQUARED PHYSICS_EPSILON

void state_tell(const sweep_state *state, sweep_event event) {
    if (state_is_watched(state)) {
        const sweep_observer *observer = state->request->observer;
        event.at = state->trial.feet;
        observer->event(observer->context, &event);
    }
}

void state_rest_on(sweep_state *state, const probe_answer *found, sweep_purpose purpose) {
    state->ground = (sweep_support){true, found->water, found->rounded, found->ground};
    bool terrain = found->shape.kind == SWEEP_SHAPE_TERRAIN;
    if (found->kind == ANSWER_LIFT) {
        state->trial.feet = vec3_add(state->trial.feet, found->shift);
        if (!terrain && !found->rounded) {
            state->floor = found->floor;
            state->floor_shape = found->shape;
        }
    }
    /* Only terrain gives a falling body a rebound. */
    if (terrain && !state->grounded && purpose != SWEEP_PURPOSE_SUPPORT) {
        state_hit(state, found->normal);
        state_blame(state, found->shape, found->normal);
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

bool state_slide(sweep_state *state, sweep_shape shape, vec3 normal) {
    state_hit(state, normal);
    state_blame(state, shape, normal);
    const sweep_support *underfoot = state->ground.found ? &state->ground : &state->before;
    vec3 motion = state_motion(state);
    bool slid = deflect(normal, underfoot->surface.normal, &motion);
    if (slid) {
        state->trial.feet = vec3_add(state->safe.feet, motion);
        state->ground.found = false;
    }
    state_tell_outcome(state, SWEEP_EVENT_SLIDE, slid, &shape, normal);
    return slid;
}
