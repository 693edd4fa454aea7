#include "physics/collision/footing.h"

#include "physics/collision/face.h"
#include "physics/collision/nearby.h"
#include "physics/constants.h"

/* Metres that a body steps up or down while it slips on a steep face. ACE's figure. */
#define SLIPPING_STEP 0.04F

/* Metres: the first and shallowest depth at which footing_seek() feels for ground. */
#define SHALLOWEST_FEEL 0.005F

/* How many shapes may lift the body in one search. ACE's figure. */
enum { MOST_LIFTS = 25 };

/* How a body looks for lower ground: `count` drops of `depth`, none deeper than it is wide. */
typedef struct descent {
    float depth;
    int count;
} descent;

static float least_normal_z(const sweep_state *state) {
    return state->walking ? PHYSICS_WALKABLE_Z : PHYSICS_LANDING_Z;
}

static descent plan_descent(const sweep_state *state) {
    bool may_step = state->walking && !state->request->switches.no_step_down;
    float depth = may_step ? state->request->mover->step_down : SLIPPING_STEP;
    float radius = state_radius(state);
    if (depth <= 2 * radius) {
        return (descent){depth, 1};
    }
    return state->outline.count > 1 ? (descent){depth / 2, 2} : (descent){radius / 2, 1};
}

/* Raises the body off all that it has sunk into, by about `height` at most. */
static bool rise(sweep_state *state, float height, float least_z, bool lenient) {
    nearby_question question = {SWEEP_PURPOSE_SUPPORT, least_z, VEC3_ZERO, 1.0F, lenient};
    for (int lifts = 0; lifts < MOST_LIFTS; lifts++) {
        question.way_back.z = height * question.path_left;
        probe_answer found;
        probe_answer_kind kind = nearby_ask(state, &question, &found);
        if (kind != ANSWER_LIFT) {
            return kind == ANSWER_CLEAR && state->ground.found;
        }
        state_rest_on(state, &found, SWEEP_PURPOSE_SUPPORT);
        question.path_left = found.path_left;
    }
    return false;
}

static bool rise_to_stand(sweep_state *state, float height) {
    float least_z = least_normal_z(state);
    return rise(state, height, least_z, false) && state->ground.surface.normal.z >= least_z;
}

static bool fits(sweep_state *state) {
    return !nearby_finds(state, SWEEP_PURPOSE_FIT, 0.0F);
}

static bool is_over_floor(const sweep_state *state) {
    const placed_face *floor = &state->floor;
    vec3 center = frame_to_local(floor->placement, state_center(state, state->trial.feet));
    vec3 up = quaternion_unrotate(floor->placement.rotation, VEC3_UP);
    return face_is_beneath(floor->face, vec3_scale(center, 1.0F / floor->scale), up,
                           state_radius(state) * PROBE_FOOTPRINT / floor->scale);
}

/* A face lifts any sphere that touches its edge. That counts as standing only if the body's middle
 * is nearly over the face, or over something else one drop further down, as on stairs. */
static bool is_on_brink(sweep_state *state, float depth) {
    if (!footing_minds_ledges(state) || state->floor.face == NULL || is_over_floor(state)) {
        return false;
    }
    sweep_spot standing = state->trial;
    state->trial.feet.z -= depth;
    bool held = nearby_finds(state, SWEEP_PURPOSE_BENEATH, least_normal_z(state));
    state->trial = standing;
    return !held;
}

static bool drop(sweep_state *state, float depth) {
    state->trial.feet.z -= depth;
    return rise_to_stand(state, depth) && !is_on_brink(state, depth) && fits(state);
}

static void tell_step(const sweep_state *state, sweep_event_kind kind, bool succeeded,
                      const sweep_shape *shape) {
    vec3 normal = succeeded ? state->ground.surface.normal : VEC3_ZERO;
    state_tell_outcome(state, kind, succeeded, shape, normal);
}

bool footing_minds_ledges(const sweep_state *state) {
    sweep_switches switches = state->request->switches;
    return state->walking && state->request->mover->edge_slide && !switches.no_edge_slide &&
           !switches.no_step_down;
}

bool footing_step_up(sweep_state *state, const probe_answer *struck) {
    sweep_spot start = state->trial;
    state->ground.found = false;
    float height = state->walking ? state->request->mover->step_up : SLIPPING_STEP;
    bool climbed = rise_to_stand(state, height) && fits(state);
    if (!climbed) {
        state->trial = start;
        state->ground.found = false;
    }
    tell_step(state, SWEEP_EVENT_STEP_UP, climbed, &struck->shape);
    return climbed;
}

bool footing_step_down(sweep_state *state) {
    static const sweep_shape NO_SHAPE = {0};
    descent plan = plan_descent(state);
    state->floor.face = NULL;
    bool stood = false;
    for (int i = 0; i < plan.count && !stood; i++) {
        stood = drop(state, plan.depth);
    }
    tell_step(state, SWEEP_EVENT_STEP_DOWN, stood, &NO_SHAPE);
    return stood;
}

void footing_recall_floor(sweep_state *state) {
    float depth = plan_descent(state).depth;
    state->trial = state->safe;
    state->trial.feet.z -= depth;
    state->floor.face = NULL;
    rise_to_stand(state, depth);
}

/* Whether the body, sunk by `depth` and raised again, rests within reach of `start`. */
static bool feel(sweep_state *state, sweep_spot start, float depth, float above, float below,
                 float least_z) {
    state->trial = start;
    state->trial.feet.z -= depth;
    state->ground.found = false;
    if (!rise(state, depth + above, least_z, true)) {
        return false;
    }
    float climb = state->trial.feet.z - start.feet.z;
    bool under_terrain = state->request->switches.no_sweep && climb > 0.0F;
    return under_terrain || (climb <= above + PHYSICS_EPSILON && -climb <= below + PHYSICS_EPSILON);
}

static bool seek_level(sweep_state *state, sweep_spot start, float above, float below,
                       float least_z) {
    /* A body on stairs hangs level with a tread that it does not touch, and only a drop as deep as
     * its own step down finds that tread again. */
    float radius = state_radius(state);
    if (feel(state, start, fmaxf(plan_descent(state).depth, radius), above, below, least_z)) {
        return true;
    }
    float depth = SHALLOWEST_FEEL;
    while (!feel(state, start, depth, above, below, least_z)) {
        if (depth > below) {
            return false;
        }
        depth += fmaxf(SHALLOWEST_FEEL, fminf(depth, radius));
    }
    return true;
}

bool footing_seek(sweep_state *state, float above, float below) {
    sweep_spot start = state->trial;
    if (seek_level(state, start, above, below, PHYSICS_WALKABLE_Z) ||
        seek_level(state, start, above, below, PHYSICS_LANDING_Z)) {
        return true;
    }
    state->trial = start;
    state->ground.found = false;
    return false;
}
