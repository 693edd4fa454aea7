/* The working state of one sweep, which its stages share. Private to physics/collision.
 *
 * Coordinates are those of the landblock in which the sweep began, wherever the body goes. */
#pragma once

#include "physics/collision/probe.h"
#include "physics/world/world.h"

/* Somewhere that the body is, or might be. */
typedef struct sweep_spot {
    vec3 feet;
    const world_cell *cell; /* NULL only on open ground */
} sweep_spot;

typedef struct sweep_support {
    bool found;
    bool water;
    bool rounded;
    plane surface;
} sweep_support;

/* The last thing that got in the body's way. */
typedef struct sweep_obstacle {
    sweep_shape shape;
    vec3 normal;
} sweep_obstacle;

typedef struct sweep_state {
    const sweep_request *request;
    probe_hull outline; /* the mover's spheres about its feet, turned to face the target's way */
    sphere bounds;      /* around the outline */

    sweep_spot safe;  /* where the last piece left the body */
    sweep_spot trial; /* where this piece is trying to put it */
    bool near_rooms;  /* the body reached into an indoor cell when it was last tried */

    bool grounded;        /* as this piece began */
    bool walking;         /* the same, on walkable ground */
    sweep_support before; /* what it touched then, or is just leaving */
    sweep_support ground; /* what it touches at the trial spot */

    placed_face floor; /* the face that last lifted it, in the current search for support */
    sweep_shape floor_shape;

    bool hit; /* the body's velocity and the next piece must respect `hit_normal` */
    vec3 hit_normal;
    sweep_obstacle blamed;
    bool halt;
} sweep_state;

/* How many times a piece may be turned aside or lifted before it is given up. ACE's figure. */
enum { MOST_CORRECTIONS = 9 };

static inline float state_radius(const sweep_state *state) {
    return state->outline.spheres[0].radius;
}

/* The centre of the lower sphere when the feet are at `feet`. */
static inline vec3 state_center(const sweep_state *state, vec3 feet) {
    return vec3_add(feet, state->outline.spheres[0].center);
}

/* The cell in which the last piece left the body. */
static inline cell_id state_cell(const sweep_state *state) {
    return state->safe.cell != NULL ? state->safe.cell->id : state->request->from.cell;
}

static inline vec3 state_motion(const sweep_state *state) {
    return vec3_sub(state->trial.feet, state->safe.feet);
}

static inline void state_hit(sweep_state *state, vec3 normal) {
    state->hit = true;
    state->hit_normal = normal;
}

static inline void state_blame(sweep_state *state, sweep_shape shape, vec3 normal) {
    state->blamed = (sweep_obstacle){shape, normal};
}

static inline bool state_is_watched(const sweep_state *state) {
    return state->request->observer != NULL && state->request->observer->event != NULL;
}

/* Tells the observer of something that happened at the trial spot. `at` is filled in. */
void state_tell(const sweep_state *state, sweep_event event);

/* The same for the outcome of an attempt on a shape. Costs one test when nobody is watching. */
static inline void state_tell_outcome(const sweep_state *state, sweep_event_kind kind,
                                      bool succeeded, const sweep_shape *shape, vec3 normal) {
    if (state_is_watched(state)) {
        state_tell(
            state,
            (sweep_event){.kind = kind, .shape = *shape, .succeeded = succeeded, .normal = normal});
    }
}

/* Takes the ground of a RESTING or LIFT answer, moving the trial spot for a LIFT. */
void state_rest_on(sweep_state *state, const probe_answer *found, sweep_purpose purpose);

/* Turns what the piece has moved so far along a surface, keeping to the ground. False if too
 * little of the move would be left. */
bool state_slide(sweep_state *state, sweep_shape shape, vec3 normal);
