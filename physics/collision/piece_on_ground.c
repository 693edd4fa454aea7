#include "physics/collision/piece.h"

#include "physics/collision/face.h"
#include "physics/collision/footing.h"
#include "physics/collision/nearby.h"
#include "physics/constants.h"

typedef enum piece_progress { PIECE_TAKEN, PIECE_CORRECTED, PIECE_GIVEN_UP } piece_progress;

static piece_progress corrected_if(bool corrected) {
    return corrected ? PIECE_CORRECTED : PIECE_GIVEN_UP;
}

static sweep_shape ledge_of(const sweep_state *state, bool has_floor) {
    sweep_shape ledge = has_floor ? state->floor_shape : (sweep_shape){.cell = state_cell(state)};
    ledge.kind = SWEEP_SHAPE_LEDGE;
    return ledge;
}

static vec3 facing_the_body(const sweep_state *state, vec3 normal) {
    return vec3_dot(normal, state_motion(state)) > 0.0F ? vec3_negate(normal) : normal;
}

/* Keeps the body from crossing the line where its ground meets a slope too steep to stand on. At
 * the top of the slope it slides at once. At the foot it loses this piece and slides with the next,
 * as Dereth and OpenAC both find of the retail client; ACE stops dead there. */
static piece_progress skirt_steep_slope(sweep_state *state, vec3 slope_normal) {
    vec3 line = vec3_cross(slope_normal, state->before.surface.normal);
    vec3 downhill = vec3_normalize(vec3_make(-line.y, line.x, 0.0F));
    vec3 motion = state_motion(state);
    if (vec3_dot(downhill, motion) <= 0.0F) {
        sweep_shape slope = {.kind = SWEEP_SHAPE_TERRAIN, .cell = state_cell(state)};
        state_hit(state, downhill);
        state_blame(state, slope, slope_normal);
        return PIECE_GIVEN_UP;
    }
    vec3 uphill = vec3_negate(downhill);
    sweep_shape ledge = ledge_of(state, false);
    state->trial.feet = vec3_add(state->safe.feet, vec3_reject(motion, uphill));
    state_hit(state, uphill);
    state_blame(state, ledge, uphill);
    state_tell_outcome(state, SWEEP_EVENT_SLIDE, true, &ledge, uphill);
    return PIECE_CORRECTED;
}

/* Turns the body along the edge of its floor. Terrain has no edges to follow, so there it stops. */
static piece_progress skirt_edge(sweep_state *state) {
    const placed_face *floor = &state->floor;
    if (floor->face != NULL) {
        vec3 center = frame_to_local(floor->placement, state_center(state, state->trial.feet));
        vec3 up = quaternion_unrotate(floor->placement.rotation, VEC3_UP);
        vec3 inward;
        if (face_edge_passed(floor->face, vec3_scale(center, 1.0F / floor->scale), up, &inward)) {
            vec3 normal = quaternion_rotate(floor->placement.rotation, inward);
            return corrected_if(
                state_slide(state, ledge_of(state, true), facing_the_body(state, normal)));
        }
    }
    vec3 backwards = vec3_normalize(vec3_horizontal(vec3_negate(state_motion(state))));
    state_blame(state, ledge_of(state, floor->face != NULL), backwards);
    return PIECE_GIVEN_UP;
}

/* The way is clear, but there is nothing underfoot. */
static piece_progress follow_ground(sweep_state *state) {
    sweep_spot goal = state->trial;
    if (footing_step_down(state)) {
        return PIECE_TAKEN;
    }
    sweep_support below = state->ground;
    bool cautious = footing_minds_ledges(state);
    if (cautious && !below.found && state->floor.face == NULL) {
        footing_recall_floor(state);
    }
    state->trial = goal;
    state->ground.found = false;
    if (!cautious) {
        return PIECE_TAKEN;
    }
    if (below.found && below.surface.normal.z < PHYSICS_WALKABLE_Z) {
        return skirt_steep_slope(state, below.surface.normal);
    }
    /* Good ground on which the body does not fit is no ledge: it goes on, into the air. */
    return below.found && state->floor.face == NULL ? PIECE_TAKEN : skirt_edge(state);
}

static piece_progress climb_or_slide(sweep_state *state, const probe_answer *struck) {
    if (struck->climbable && footing_step_up(state, struck)) {
        return PIECE_TAKEN;
    }
    return corrected_if(state_slide(state, struck->shape, struck->normal));
}

static piece_progress correct(sweep_state *state) {
    static const nearby_question IN_THE_WAY = {.purpose = SWEEP_PURPOSE_MOVE};
    probe_answer found;
    switch (nearby_ask(state, &IN_THE_WAY, &found)) {
    case ANSWER_LIFT:
        state_rest_on(state, &found, SWEEP_PURPOSE_MOVE);
        return PIECE_CORRECTED;
    case ANSWER_STRUCK:
    case ANSWER_GRAZED:
        return climb_or_slide(state, &found);
    case ANSWER_BARRED:
        if (found.shape.kind == SWEEP_SHAPE_TERRAIN) {
            return skirt_steep_slope(state, found.normal);
        }
        state_blame(state, found.shape, found.normal);
        return PIECE_GIVEN_UP;
    default:
        return state->ground.found ? PIECE_TAKEN : follow_ground(state);
    }
}

bool piece_on_ground(sweep_state *state) {
    piece_progress outcome = PIECE_CORRECTED;
    for (int i = 0; i < MOST_CORRECTIONS && outcome == PIECE_CORRECTED; i++) {
        outcome = correct(state);
    }
    return outcome == PIECE_TAKEN;
}
