#include "physics/collision/piece.h"

#include "physics/collision/face.h"
#include "physics/collision/footing.h"
#include "physics/collision/survey.h"
#include "physics/constants.h"

typedef enum progress { PIECE_TAKEN, PIECE_CORRECTED, PIECE_GIVEN_UP } progress;

static progress corrected_if(bool corrected) {
    return corrected ? PIECE_CORRECTED : PIECE_GIVEN_UP;
}

static sweep_shape ledge_of(const passage *way, bool has_floor) {
    sweep_shape ledge = has_floor ? way->floor_shape : (sweep_shape){.cell = passage_cell(way)};
    ledge.kind = SWEEP_SHAPE_LEDGE;
    return ledge;
}

static vec3 facing_the_body(const passage *way, vec3 normal) {
    return vec3_dot(normal, passage_motion(way)) > 0.0F ? vec3_negate(normal) : normal;
}

/* Keeps the body from crossing the line where its ground meets a slope too steep to stand on. At
 * the top of the slope it slides at once. At the foot it loses this piece and slides with the next,
 * as Dereth and OpenAC both find of the retail client; ACE stops dead there. */
static progress skirt_steep_slope(passage *way, vec3 slope_normal) {
    vec3 line = vec3_cross(slope_normal, way->before.surface.normal);
    vec3 downhill = vec3_normalize(vec3_make(-line.y, line.x, 0.0F));
    vec3 motion = passage_motion(way);
    if (vec3_dot(downhill, motion) <= 0.0F) {
        sweep_shape slope = {.kind = SWEEP_SHAPE_TERRAIN, .cell = passage_cell(way)};
        passage_hit(way, downhill);
        passage_blame(way, slope, slope_normal);
        return PIECE_GIVEN_UP;
    }
    vec3 uphill = vec3_negate(downhill);
    sweep_shape ledge = ledge_of(way, false);
    way->trial.feet = vec3_add(way->safe.feet, vec3_reject(motion, uphill));
    passage_hit(way, uphill);
    passage_blame(way, ledge, uphill);
    passage_tell_outcome(way, SWEEP_EVENT_SLIDE, true, &ledge, uphill);
    return PIECE_CORRECTED;
}

/* Turns the body along the edge of its floor. Terrain has no edges to follow, so there it stops. */
static progress skirt_edge(passage *way) {
    const placed_face *floor = &way->floor;
    if (floor->face != NULL) {
        vec3 center = frame_to_local(floor->placement, passage_center(way, way->trial.feet));
        vec3 up = quaternion_unrotate(floor->placement.rotation, VEC3_UP);
        vec3 inward;
        if (face_edge_passed(floor->face, vec3_scale(center, 1.0F / floor->scale), up, &inward)) {
            vec3 normal = quaternion_rotate(floor->placement.rotation, inward);
            return corrected_if(
                passage_slide(way, ledge_of(way, true), facing_the_body(way, normal)));
        }
    }
    vec3 backwards = vec3_normalize(vec3_horizontal(vec3_negate(passage_motion(way))));
    passage_blame(way, ledge_of(way, floor->face != NULL), backwards);
    return PIECE_GIVEN_UP;
}

/* The way is clear, but there is nothing underfoot. */
static progress follow_ground(passage *way) {
    spot goal = way->trial;
    if (footing_step_down(way)) {
        return PIECE_TAKEN;
    }
    support below = way->ground;
    bool cautious = footing_minds_ledges(way);
    if (cautious && !below.found && way->floor.face == NULL) {
        footing_recall_floor(way);
    }
    way->trial = goal;
    way->ground.found = false;
    if (!cautious) {
        return PIECE_TAKEN;
    }
    if (below.found && below.surface.normal.z < PHYSICS_WALKABLE_Z) {
        return skirt_steep_slope(way, below.surface.normal);
    }
    /* Good ground on which the body does not fit is no ledge: it goes on, into the air. */
    return below.found && way->floor.face == NULL ? PIECE_TAKEN : skirt_edge(way);
}

static progress climb_or_slide(passage *way, const answer *struck) {
    if (struck->climbable && footing_step_up(way, struck)) {
        return PIECE_TAKEN;
    }
    return corrected_if(passage_slide(way, struck->shape, struck->normal));
}

static progress correct(passage *way) {
    static const survey_question IN_THE_WAY = {.purpose = SWEEP_PURPOSE_MOVE};
    answer found;
    switch (survey(way, &IN_THE_WAY, &found)) {
    case ANSWER_LIFT:
        passage_rest_on(way, &found, SWEEP_PURPOSE_MOVE);
        return PIECE_CORRECTED;
    case ANSWER_STRUCK:
    case ANSWER_GRAZED:
        return climb_or_slide(way, &found);
    case ANSWER_BARRED:
        if (found.shape.kind == SWEEP_SHAPE_TERRAIN) {
            return skirt_steep_slope(way, found.normal);
        }
        passage_blame(way, found.shape, found.normal);
        return PIECE_GIVEN_UP;
    default:
        return way->ground.found ? PIECE_TAKEN : follow_ground(way);
    }
}

bool piece_on_ground(passage *way) {
    progress state = PIECE_CORRECTED;
    for (int i = 0; i < PASSAGE_CORRECTIONS && state == PIECE_CORRECTED; i++) {
        state = correct(way);
    }
    return state == PIECE_TAKEN;
}
