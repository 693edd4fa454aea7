#include "physics/collision/piece.h"

#include "physics/collision/survey.h"
#include "physics/constants.h"

typedef enum touchdown { TOUCHDOWN_LANDED, TOUCHDOWN_NO_PERCH, TOUCHDOWN_BARRED } touchdown;

/* Backs the body along its own path until it rests on everything that it could land on. */
static touchdown touch_down(passage *way) {
    survey_question question = {SWEEP_PURPOSE_LAND, PHYSICS_LANDING_Z, VEC3_ZERO, 1.0F, false};
    for (int i = 1; i < PASSAGE_CORRECTIONS; i++) {
        question.way_back = vec3_negate(passage_motion(way));
        answer found;
        answer_kind kind = survey(way, &question, &found);
        if (kind == ANSWER_CLEAR) {
            bool rests = way->ground.found && !survey_finds(way, SWEEP_PURPOSE_FIT, 0.0F);
            return rests ? TOUCHDOWN_LANDED : TOUCHDOWN_NO_PERCH;
        }
        if (kind != ANSWER_LIFT) {
            break;
        }
        passage_rest_on(way, &found, SWEEP_PURPOSE_LAND);
        question.path_left = found.path_left;
    }
    return TOUCHDOWN_BARRED;
}

/* A body that has only just left the ground stops dead, and any other rebounds. */
static void glance_off(passage *way, vec3 normal) {
    way->ground.found = false;
    if (way->before.found) {
        way->before.found = false;
        way->halt = true;
    } else {
        passage_hit(way, normal);
    }
}

static bool land(passage *way, const answer *struck) {
    touchdown outcome = touch_down(way);
    bool landed = outcome == TOUCHDOWN_LANDED;
    if (!landed) {
        passage_blame(way, struck->shape, struck->normal);
    }
    if (outcome == TOUCHDOWN_NO_PERCH) {
        glance_off(way, struck->normal);
    }
    passage_tell_outcome(way, SWEEP_EVENT_LANDING, landed, &struck->shape,
                         landed ? way->ground.surface.normal : struck->normal);
    return landed;
}

bool piece_in_air(passage *way) {
    static const survey_question IN_THE_WAY = {.purpose = SWEEP_PURPOSE_MOVE};
    for (int i = 0; i < PASSAGE_CORRECTIONS; i++) {
        answer found;
        answer_kind kind = survey(way, &IN_THE_WAY, &found);
        if (kind == ANSWER_CLEAR) {
            return true;
        }
        if (kind == ANSWER_LIFT) {
            passage_rest_on(way, &found, SWEEP_PURPOSE_MOVE);
            continue;
        }
        if (kind == ANSWER_STRUCK && !found.upper) {
            return land(way, &found);
        }
        if (kind == ANSWER_STRUCK) {
            passage_hit(way, found.normal);
        }
        passage_blame(way, found.shape, found.normal);
        return false;
    }
    return false;
}
