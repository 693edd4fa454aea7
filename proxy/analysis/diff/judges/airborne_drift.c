/* A body keeps its launch velocity until it lands, and what it hits can only take some away. So at
 * every moment of a jump it is inside the circle that has its unhindered travel as a diameter; for
 * a standing jump, that is a point. */
#include "physics/motion/rates.h"
#include "proxy/analysis/diff/judges/judges.h"
#include "proxy/analysis/findings/drift.h"
#include "proxy/analysis/findings/flight.h"

/* Metres by which one step may leave its own circle. */
#define JOLT_TOLERANCE (2 * DRIFT_TOLERANCE)

#define TELEPORT (PHYSICS_TOP_SPEED * PHYSICS_LONGEST_STEP_RETAIL) /* metres in one step */

/* Metres: half of the weakest jump. A landing's hop is 0.02, and a run off a bump under 0.1. */
#define LEAST_RISE (rates_jump_height(0, 0.0F, 1.0F) / 2)

/* Metres a second at which a body can come back off a wall, from the fastest run. */
#define FASTEST_REBOUND (PHYSICS_ELASTICITY * MOTION_RUN_SPEED * RATES_RUN_AT_SKILL_800)

enum { EARLY_STEPS = 6 };

typedef struct flight {
    const trajectory_pose *launch; /* the last pose on the ground */
    const trajectory_pose *last;   /* the last that is judged: the landing, or an earlier one */
    const trajectory_pose *end;    /* of the trajectory's poses */
    float rise;
} flight;

static vec3 travel(const trajectory_pose *from, const trajectory_pose *to) {
    return vec3_horizontal(position_offset(from->place, to->place));
}

/* Well below its launch, it may be sliding down something. */
static flight flight_from(const trajectory_pose *launch, const trajectory_pose *end) {
    flight found = {launch, launch, end, 0.0F};
    for (const trajectory_pose *pose = launch + 1; pose < end; pose++) {
        const float height = position_offset(launch->place, pose->place).z;
        if (pose->follows_break || pose->footing == FOOTING_STEEP || height < -TOLERANCE_NUDGE ||
            vec3_length(travel(pose - 1, pose)) > TELEPORT) {
            break;
        }
        found.last = pose;
        found.rise = pose->footing == FOOTING_AIR ? fmaxf(found.rise, height) : found.rise;
        if (pose->footing == FOOTING_GROUND) {
            break;
        }
    }
    return found;
}

static float approach_speed(const trajectory *body, const trajectory_pose *launch) {
    const trajectory_estimate before =
        trajectory_estimate_at(body, launch->when.t - TOLERANCE_TIMING);
    return vec3_length(vec3_horizontal(position_offset(before.place, launch->place))) /
           (float)TOLERANCE_TIMING;
}

/* The pose at which the body is back where it took off, having been away; or NULL. */
static const trajectory_pose *find_return(const flight *jump) {
    bool was_away = false;
    for (const trajectory_pose *pose = jump->launch + 1;
         pose < jump->end && pose->when.t <= jump->last->when.t + TOLERANCE_LINK; pose++) {
        const float distance = vec3_length(travel(jump->launch, pose));
        if (was_away && distance < DRIFT_TOLERANCE / 2.0F) {
            return pose;
        }
        was_away |= pose <= jump->last && distance > DRIFT_TOLERANCE;
    }
    return NULL;
}

static bool launch_by_own_inputs(const trajectory *body, const flight *jump, vec3 *velocity) {
    const trajectory_action *own = trajectory_jump_near(body, jump->launch->when.t, DIFF_SAME_JUMP);
    *velocity =
        own != NULL && own->has_velocity ? trajectory_launch_in_world(body, own) : VEC3_ZERO;
    return own != NULL && (own->has_velocity || motion_is_stationary(&own->state));
}

/* The reference's jump says nothing of a body that is somewhere else by now, or faces another way.
 */
static bool launch_by_reference(const judge_case *self, const flight *jump, vec3 *velocity) {
    const double t = lineup_time_in_a(self->lined, jump->launch->when.t);
    const trajectory_action *model = trajectory_jump_near(self->reference, t, DIFF_SAME_JUMP);
    if (model == NULL || !model->has_velocity || self->reference->pose_count == 0) {
        return false;
    }
    *velocity = trajectory_launch_in_world(self->reference, model);
    const position theirs = jump->launch->place;
    const position there = trajectory_estimate_at(self->reference, model->when.t).place;
    const float turned = heading_difference(position_heading(theirs), position_heading(there));
    const bool faces_alike = vec3_length(vec3_horizontal(*velocity)) < PHYSICS_REST_SPEED ||
                             (self->body->has_headings && fabsf(turned) < TOLERANCE_TURN_FRAME / 3);
    return faces_alike && vec3_length(position_offset(there, theirs)) < DIFF_TOGETHER;
}

/* Inputs come first, since an engine's own figures may be what is wrong. */
static bool launch_by_inputs(const judge_case *self, const flight *jump, vec3 *velocity) {
    if (self->body->has_keys) {
        return launch_by_own_inputs(self->body, jump, velocity);
    }
    return self->reference != NULL && launch_by_reference(self, jump, velocity);
}

static vec3 step_to(const trajectory_pose *pose) {
    return pose->has_aim ? vec3_horizontal(pose->aim) : travel(pose - 1, pose);
}

/* The most typical of the early steps: any one may hold the last of the ground's travel, a hit, or
 * the drift itself. */
static vec3 launch_by_poses(const flight *jump) {
    const trajectory_pose *first = jump->launch + 1;
    const ptrdiff_t step_count = jump->last - jump->launch;
    const trajectory_pose *end = first + (step_count < EARLY_STEPS ? step_count : EARLY_STEPS);
    vec3 typical = VEC3_ZERO;
    float least_spread = INFINITY;
    for (const trajectory_pose *pose = first; pose < end; pose++) {
        float spread = 0.0F;
        for (const trajectory_pose *other = first; other < end; other++) {
            spread += vec3_distance(step_to(pose), step_to(other));
        }
        typical = spread < least_spread ? step_to(pose) : typical;
        least_spread = fminf(spread, least_spread);
    }
    const double seconds = fmax(jump->last->when.t - jump->launch->when.t, PHYSICS_TICK);
    return vec3_scale(typical, (float)((double)step_count / seconds));
}

/* A body that jumps at a wall comes slowly off it, and may well run straight back. */
static bool may_be_rebound(const flight *jump, vec3 velocity) {
    const float speed = vec3_length(velocity);
    const vec3 facing = heading_direction(position_heading(jump->launch->place));
    return speed > PHYSICS_REST_SPEED / 2.0F && speed < FASTEST_REBOUND &&
           vec3_dot(velocity, facing) < -0.5F * speed;
}

static vec3 launch_velocity(const judge_case *self, const flight *jump) {
    vec3 velocity = VEC3_ZERO;
    if (!launch_by_inputs(self, jump, &velocity)) {
        velocity = launch_by_poses(jump);
        const bool stood = approach_speed(self->body, jump->launch) < PHYSICS_REST_SPEED &&
                           find_return(jump) != NULL && !may_be_rebound(jump, velocity);
        velocity = jump->launch[1].has_velocity ? jump->launch[1].velocity : velocity;
        velocity = stood ? VEC3_ZERO : velocity;
    }
    velocity.z = sqrtf(2.0F * PHYSICS_GRAVITY * jump->rise);
    return velocity;
}

/* The pose that is furthest outside its circle, if any is too far. */
static const trajectory_pose *find_drift(const trajectory *body, const flight *jump,
                                         vec3 velocity) {
    const float speed = vec3_length(vec3_horizontal(velocity));
    const float timing = (float)TOLERANCE_TIMING * fmaxf(speed, approach_speed(body, jump->launch));
    const trajectory_pose *worst = NULL;
    float worst_excess = DRIFT_TOLERANCE;
    for (const trajectory_pose *pose = jump->launch + 1; pose <= jump->last; pose++) {
        const float reach =
            speed * (1.0F + 2 * TOLERANCE_PACE) * (float)(pose->when.t - jump->launch->when.t);
        const float excess =
            flight_astray(travel(jump->launch, pose), velocity, reach + timing / 2.0F) -
            timing / 2.0F;
        if (excess > worst_excess) {
            worst = pose;
            worst_excess = excess;
        }
    }
    return worst;
}

/* The same holds for each step, which shows a small drift on a long jump: a leap aside at take-off,
 * or back at the landing. Returns the pose after the last such leap, and sets `jolt` to it. */
static const trajectory_pose *find_jolt(const trajectory *body, const flight *jump, vec3 velocity,
                                        vec3 *jolt) {
    const vec3 level = vec3_horizontal(velocity);
    const float speed = vec3_length(level);
    const trajectory_pose *found = NULL;
    for (const trajectory_pose *pose = jump->launch + 1; pose <= jump->last; pose++) {
        const float seconds = (float)(pose->when.t - pose[-1].when.t);
        const float on_foot = pose - 1 == jump->launch ? approach_speed(body, jump->launch) : 0.0F;
        const float reach = speed * ((1.0F + 2 * TOLERANCE_PACE) * seconds + PHYSICS_TICK);
        const vec3 step = travel(pose - 1, pose);
        if (flight_astray(step, velocity, reach) > JOLT_TOLERANCE + on_foot * seconds) {
            found = pose;
            *jolt = vec3_add_scaled(step, level, -seconds);
        }
    }
    return found;
}

/* A slanting roof turns a rising body aside, in retail too. */
static void consult_world(const judge_case *self, const flight *jump, drifted_jump *drifted) {
    sweep_request request;
    if (!judge_request_at(self, &self->mover, jump->launch->place, &request)) {
        return;
    }
    drifted->ground_normal = request.footing.contact ? request.footing.ground.normal : VEC3_ZERO;
    request.footing = (sweep_footing){0};
    request.velocity = VEC3_UP;
    request.target.origin.z += jump->rise;
    const sweep_result rising = sweep(&request);
    if (rising.hit && rising.normal.z > -DRIFT_LEVEL_Z) {
        drifted->excuse = "the game data has something over it, which may have turned it aside";
    }
}

/* The two pushes that engines have been seen to give a body at take-off. One that meets its own
 * shape is put beside it, a width away. One that is pushed out of a slope, or launched along the
 * slope's normal, goes downhill, and no further than that launch would take it. */
static void add_push(finding *found, const judge_case *self, const drifted_jump *drifted) {
    const float logged = self->body->sweep_count > 0 ? self->body->sweeps->radius : 0.0F;
    const float width = 2.0F * (logged > 0.0F ? logged : self->mover.spheres[0].radius);
    const float distance = vec3_length(vec3_horizontal(drifted->drift));
    const vec3 downhill = vec3_horizontal(drifted->ground_normal);
    const float launched = vec3_length(downhill) * drifted->velocity.z *
                           (float)flight_seconds(drifted->velocity.z, 0.0);
    const bool fits_shape = fabsf(distance - width) < TOLERANCE_FIT;
    const bool fits_slope =
        drifted->ground_normal.z > 0.0F && drifted->ground_normal.z < DRIFT_LEVEL_Z &&
        distance < fmaxf(launched, width) + TOLERANCE_FIT &&
        vec3_length(vec3_reject(vec3_horizontal(drifted->drift), vec3_normalize(downhill))) <
            DRIFT_TOLERANCE / 2 &&
        vec3_dot(drifted->drift, downhill) > 0.0F;
    field_open_list(&found->tree, "fits");
    if (fits_shape) {
        field_add_text(&found->tree, NULL, "own-shape");
        text_printf(&found->summary,
                    " Its size fits a push out of the body's own shape, which is %.2f m wide: "
                    "leave the mover out of its own sweep.",
                    (double)width);
    }
    if (fits_slope) {
        field_add_text(&found->tree, NULL, "slope");
        text_printf(&found->summary,
                    " Its size and direction fit a push out of the slope: it is straight downhill, "
                    "and a launch along the ground's normal would give %.2f m.",
                    (double)launched);
    }
    field_close(&found->tree);
}

static void judge_flight(const judge_case *self, const flight *jump, drift_history *history) {
    const vec3 velocity = launch_velocity(self, jump);
    const trajectory_pose *worst = find_drift(self->body, jump, velocity);
    vec3 jolt = VEC3_ZERO;
    const trajectory_pose *jolted = find_jolt(self->body, jump, velocity, &jolt);
    if (worst == NULL && jolted == NULL) {
        return;
    }
    drifted_jump drifted = {.launch = jump->launch->place,
                            .launch_time = jump->launch->when.t,
                            .velocity = velocity,
                            .ground_normal = jump->launch->ground_normal};
    const trajectory_pose *back = find_return(jump);
    if (worst != NULL) {
        const float flown = (float)(worst->when.t - jump->launch->when.t);
        drifted.drift =
            vec3_add_scaled(travel(jump->launch, worst), vec3_horizontal(velocity), -flown);
    } else if (jolted == jump->last) {
        drifted.drift = vec3_negate(jolt);
        worst = jolted - 1;
        back = jolted;
    } else {
        drifted.drift = jolt;
        worst = jolted;
    }
    consult_world(self, jump, &drifted);
    finding found = {0};
    drift_describe(&found, &drifted, history);
    field_add_bool(&found.tree, "snapped_back", back != NULL);
    if (back != NULL) {
        text_printf(&found.summary, " It snapped back %.2f s after take-off.",
                    back->when.t - jump->launch->when.t);
    }
    add_push(&found, self, &drifted);
    side_add_finding(self->file, self->body, worst->when, finding_details(&found));
    finding_free(&found);
}

/* A fixture may put the body somewhere in mid-air. */
static bool is_placed(const judge_case *self, const flight *jump) {
    return self->reference != NULL &&
           trajectory_is_placed(self->reference,
                                lineup_time_in_a(self->lined, jump->launch->when.t) -
                                    TOLERANCE_TIMING,
                                lineup_time_in_a(self->lined, jump->last->when.t));
}

size_t judge_flights(const judge_case *self) {
    const trajectory_pose *end = self->body->poses + self->body->pose_count;
    drift_history history = {0};
    size_t count = 0;
    for (size_t i = 1; i < self->body->pose_count; i++) {
        const trajectory_pose *pose = &self->body->poses[i];
        if (pose[-1].footing == FOOTING_GROUND && pose->footing == FOOTING_AIR) {
            const flight jump = flight_from(pose - 1, end);
            if (jump.rise > LEAST_RISE && !is_placed(self, &jump)) {
                count++;
                judge_flight(self, &jump, &history);
            }
        }
    }
    return count;
}
