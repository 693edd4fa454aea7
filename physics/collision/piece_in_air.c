#include "physics/collision/piece.h"

#include "physics/collision/nearby.h"
#include "physics/constants.h"

typedef enum touchdown { TOUCHDOWN_LANDED, TOUCHDOWN_NO_PERCH, TOUCHDOWN_BARRED } touchdown;

/* Backs the body along its own path until it rests on everything that it could land on. */
static touchdown touch_down(sweep_state *state) {
    nearby_question question = {SWEEP_PURPOSE_LAND, PHYSICS_LANDING_Z, VEC3_ZERO, 1.0F, false};
    for (int i = 1; i < MOST_CORRECTIONS; i++) {
        question.way_back = vec3_negate(state_motion(state));
        probe_answer found;
        probe_answer_kind kind = nearby_ask(state, &question, &found);
        if (kind == ANSWER_CLEAR) {
            bool rests = state->ground.found && !nearby_finds(state, SWEEP_PURPOSE_FIT, 0.0F);
            return rests ? TOUCHDOWN_LANDED : TOUCHDOWN_NO_PERCH;
        }
        if (kind != ANSWER_LIFT) {
            break;
        }
        state_rest_on(state, &found, SWEEP_PURPOSE_LAND);
        question.path_left = found.path_left;
    }
    return TOUCHDOWN_BARRED;
}

/* A body that has only just left the ground stops dead, and any other rebounds. */
static void glance_off(sweep_state *state, vec3 normal) {
    state->ground.found = false;
    if (state->before.found) {
        state->before.found = false;
        state->halt = true;
    } else {
        state_hit(state, normal);
    }
}

static bool land(sweep_state *state, const probe_answer *struck) {
    touchdown outcome = touch_down(state);
    bool landed = outcome == TOUCHDOWN_LANDED;
    if (!landed) {
        state_blame(state, struck->shape, struck->normal);
    }
    if (outcome == TOUCHDOWN_NO_PERCH) {
        glance_off(state, struck->normal);
    }
    state_tell_outcome(state, SWEEP_EVENT_LANDING, landed, &struck->shape,
                       landed ? state->ground.surface.normal : struck->normal);
    return landed;
}

bool piece_in_air(sweep_state *state) {
    static const nearby_question IN_THE_WAY = {.purpose = SWEEP_PURPOSE_MOVE};
    for (int i = 0; i < MOST_CORRECTIONS; i++) {
        probe_answer found;
        probe_answer_kind kind = nearby_ask(state, &IN_THE_WAY, &found);
        if (kind == ANSWER_CLEAR) {
            return true;
        }
        if (kind == ANSWER_LIFT) {
            state_rest_on(state, &found, SWEEP_PURPOSE_MOVE);
            continue;
        }
        if (kind == ANSWER_STRUCK && !found.upper) {
            return land(state, &found);
        }
        if (kind == ANSWER_STRUCK) {
            state_hit(state, found.normal);
        }
        state_blame(state, found.shape, found.normal);
        return false;
    }
    return false;
}
