#include "physics/collision/footing.h"

#include "physics/collision/face.h"
#include "physics/collision/survey.h"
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

static float least_normal_z(const passage *way) {
    return way->walking ? PHYSICS_WALKABLE_Z : PHYSICS_LANDING_Z;
}

static descent plan_descent(const passage *way) {
    bool may_step = way->walking && !way->request->switches.no_step_down;
    float depth = may_step ? way->request->mover->step_down : SLIPPING_STEP;
    float radius = passage_radius(way);
    if (depth <= 2 * radius) {
        return (descent){depth, 1};
    }
    return way->outline.count > 1 ? (descent){depth / 2, 2} : (descent){radius / 2, 1};
}

/* Raises the body off all that it has sunk into, by about `height` at most. */
static bool rise(passage *way, float height, float least_z, bool lenient) {
    survey_question question = {SWEEP_PURPOSE_SUPPORT, least_z, VEC3_ZERO, 1.0F, lenient};
    for (int lifts = 0; lifts < MOST_LIFTS; lifts++) {
        question.way_back.z = height * question.path_left;
        answer found;
        answer_kind kind = survey(way, &question, &found);
        if (kind != ANSWER_LIFT) {
            return kind == ANSWER_CLEAR && way->ground.found;
        }
        passage_rest_on(way, &found, SWEEP_PURPOSE_SUPPORT);
        question.path_left = found.path_left;
    }
    return false;
}

static bool rise_to_stand(passage *way, float height) {
    float least_z = least_normal_z(way);
    return rise(way, height, least_z, false) && way->ground.surface.normal.z >= least_z;
}

static bool fits(passage *way) {
    return !survey_finds(way, SWEEP_PURPOSE_FIT, 0.0F);
}

static bool is_over_floor(const passage *way) {
    const placed_face *floor = &way->floor;
    vec3 center = frame_to_local(floor->placement, passage_center(way, way->trial.feet));
    vec3 up = quaternion_unrotate(floor->placement.rotation, VEC3_UP);
    return face_is_beneath(floor->face, vec3_scale(center, 1.0F / floor->scale), up,
                           passage_radius(way) * PROBE_FOOTPRINT / floor->scale);
}

/* A face lifts any sphere that touches its edge. That counts as standing only if the body's middle
 * is nearly over the face, or over something else one drop further down, as on stairs. */
static bool is_on_brink(passage *way, float depth) {
    if (!footing_minds_ledges(way) || way->floor.face == NULL || is_over_floor(way)) {
        return false;
    }
    spot standing = way->trial;
    way->trial.feet.z -= depth;
    bool held = survey_finds(way, SWEEP_PURPOSE_BENEATH, least_normal_z(way));
    way->trial = standing;
    return !held;
}

static bool drop(passage *way, float depth) {
    way->trial.feet.z -= depth;
    return rise_to_stand(way, depth) && !is_on_brink(way, depth) && fits(way);
}

static void tell_step(const passage *way, sweep_event_kind kind, bool succeeded,
                      const sweep_shape *shape) {
    vec3 normal = succeeded ? way->ground.surface.normal : VEC3_ZERO;
    passage_tell_outcome(way, kind, succeeded, shape, normal);
}

bool footing_minds_ledges(const passage *way) {
    sweep_switches switches = way->request->switches;
    return way->walking && way->request->mover->edge_slide && !switches.no_edge_slide &&
           !switches.no_step_down;
}

bool footing_step_up(passage *way, const answer *struck) {
    spot start = way->trial;
    way->ground.found = false;
    float height = way->walking ? way->request->mover->step_up : SLIPPING_STEP;
    bool climbed = rise_to_stand(way, height) && fits(way);
    if (!climbed) {
        way->trial = start;
        way->ground.found = false;
    }
    tell_step(way, SWEEP_EVENT_STEP_UP, climbed, &struck->shape);
    return climbed;
}

bool footing_step_down(passage *way) {
    static const sweep_shape NO_SHAPE = {0};
    descent plan = plan_descent(way);
    way->floor.face = NULL;
    bool stood = false;
    for (int i = 0; i < plan.count && !stood; i++) {
        stood = drop(way, plan.depth);
    }
    tell_step(way, SWEEP_EVENT_STEP_DOWN, stood, &NO_SHAPE);
    return stood;
}

void footing_recall_floor(passage *way) {
    float depth = plan_descent(way).depth;
    way->trial = way->safe;
    way->trial.feet.z -= depth;
    way->floor.face = NULL;
    rise_to_stand(way, depth);
}

/* Whether the body, sunk by `depth` and raised again, rests within reach of `start`. */
static bool feel(passage *way, spot start, float depth, float above, float below, float least_z) {
    way->trial = start;
    way->trial.feet.z -= depth;
    way->ground.found = false;
    if (!rise(way, depth + above, least_z, true)) {
        return false;
    }
    float climb = way->trial.feet.z - start.feet.z;
    bool under_terrain = way->request->switches.no_sweep && climb > 0.0F;
    return under_terrain || (climb <= above + PHYSICS_EPSILON && -climb <= below + PHYSICS_EPSILON);
}

static bool seek_level(passage *way, spot start, float above, float below, float least_z) {
    /* A body on stairs hangs level with a tread that it does not touch, and only a drop as deep as
     * its own step down finds that tread again. */
    float radius = passage_radius(way);
    if (feel(way, start, fmaxf(plan_descent(way).depth, radius), above, below, least_z)) {
        return true;
    }
    float depth = SHALLOWEST_FEEL;
    while (!feel(way, start, depth, above, below, least_z)) {
        if (depth > below) {
            return false;
        }
        depth += fmaxf(SHALLOWEST_FEEL, fminf(depth, radius));
    }
    return true;
}

bool footing_seek(passage *way, float above, float below) {
    spot start = way->trial;
    if (seek_level(way, start, above, below, PHYSICS_WALKABLE_Z) ||
        seek_level(way, start, above, below, PHYSICS_LANDING_Z)) {
        return true;
    }
    way->trial = start;
    way->ground.found = false;
    return false;
}
