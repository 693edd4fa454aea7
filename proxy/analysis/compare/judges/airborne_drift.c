#include "proxy/analysis/compare/judges/airborne_drift.h"

/* Metres across its path that a moving jump may end, if it could have hit something. */
#define GLANCE (TOLERANCE_COAST / 2.0F)
/* Of a skid, or of an error of timing, the share that may show across the path; and of a flight,
 * the share that a body comes back off a wall, with the skid after. */
#define STRAY_SHARE (2.0F * PHYSICS_ELASTICITY)

static const char MAY_BE_LATE[] = "a report that was late on the wire would look the same";

void airborne_drift_begin(airborne_drift_watch *self, double time, position launch, vec3 velocity) {
    self->is_open = true;
    self->flight = (jump_flight){
        .jump = {.launch = launch, .launch_time = time, .velocity = velocity},
        .speed = vec3_length(vec3_horizontal(velocity)),
        .in_world = true,
    };
}

/* In world axes. A body in the air has no drive, but its keys will move it once it lands. */
static vec3 keys_velocity(const span *seen) {
    vec3 own = span_speed(seen) > 0.0F ? seen->drive.velocity
                                       : motion_launch_velocity(&seen->motion, MOTION_FACTOR_LIMIT);
    return quaternion_rotate(seen->to.frame.rotation, own);
}

static bool holds_keys(const span *seen) {
    return !vec3_is_zero(keys_velocity(seen));
}

static bool veers(const jump_flight *flight, const span *seen) {
    vec3 launch = vec3_horizontal(flight->jump.velocity);
    vec3 keys = keys_velocity(seen);
    bool differs =
        !vec3_is_zero(launch) &&
        fabsf(heading_difference(heading_of(keys), heading_of(launch))) > TOLERANCE_TURN_FRAME;
    return holds_keys(seen) && (differs || fabsf(seen->turned) > TOLERANCE_TURN_FRAME);
}

static void add_span(jump_flight *flight, const span *seen) {
    flight->timing = fmaxf(flight->timing, (float)(TOLERANCE_TIMING + seen->noise));
    flight->moved = vec3_add(flight->moved, seen->moved);
    flight->expected = vec3_add(flight->expected, seen->expected);
    flight->predicted = vec3_add(flight->predicted, seen->predicted);
    flight->is_lost |=
        seen->left_ground ||
        (!seen->ends_on_ground &&
         (seen->skid > 0.0F || fabsf(seen->moved.z - seen->predicted.z) > HUMAN_STEP_UP));
    flight->path += seen->path;
    flight->speed = fmaxf(flight->speed, vec3_length(keys_velocity(seen)));
    flight->in_world &= seen->world != NULL;
    flight->is_obstructed |= span_is_obstructed(seen);
    flight->veers |= veers(flight, seen) && (seen->ends_on_ground || !seen->world);
    flight->jump.skid += seen->skid;
    flight->jump.ground_normal = seen->ground_normal;
    flight->jump.excuse = excuse_either(flight->jump.excuse, seen->excuse);
}

static double impact_speed(const jump_flight *flight, double flying) {
    return PHYSICS_GRAVITY * flying - flight->jump.velocity.z;
}

/* From the landing to the end of the span. */
static double seconds_sliding(const jump_flight *flight, const span *seen, double flying) {
    return fmax(seen->start + seen->seconds - flight->jump.launch_time - flying, 0.0);
}

/* Metres that a landing could have skidded in `sliding` seconds. A skid goes downhill, so the
 * height that a standing jump lost gives the slope. A moving one may have landed on any. */
static float possible_skid(const jump_flight *flight, double flying, double sliding) {
    vec3 moved = flight->moved;
    if (fabsf(moved.z) < PHYSICS_FOOT_CLEARANCE) {
        return 0.0F;
    }
    float run = vec3_length(vec3_horizontal(moved));
    /* So steep a way down may have given no footing. */
    if (-moved.z > PHYSICS_WALKABLE_Z * run) {
        return run + flight->path;
    }
    float sine_cosine = 0.5F;
    if (flight->path < DRIFT_TOLERANCE) {
        sine_cosine = fmaxf(-moved.z, 0.0F) * run / vec3_length_squared(moved);
    }
    double finished = 1.0 - flight_skid_left(sliding + flight->timing);
    return FLIGHT_SLOPE_SKID * sine_cosine * (float)(impact_speed(flight, flying) * finished);
}

/* Metres a second at which a standing jump is still skidding at the end of the span. */
static float skid_speed(const jump_flight *flight, const span *seen, double flying) {
    if (flight->jump.skid == 0.0F) {
        return 0.0F;
    }
    vec3 normal = flight->jump.ground_normal;
    double left = flight_skid_left(seconds_sliding(flight, seen, flying));
    return normal.z * vec3_length(vec3_horizontal(normal)) *
           (float)(impact_speed(flight, flying) * left);
}

static bool is_straight(const jump_flight *flight) {
    return vec3_length(flight->expected) >= (1.0F - TOLERANCE_PACE) * flight->path;
}

/* Why a drift of these `parts`, across and along the path, may not be the client's doing. */
static const char *excuse_in_world(const jump_flight *flight, const span *seen, vec3 parts,
                                   bool is_across) {
    if (flight->is_obstructed) {
        return "it hit something, where a small difference grows large";
    }
    if (flight->speed == 0.0F) {
        return NULL;
    }
    if (seen->noise > TOLERANCE_TIMING) {
        return "over so noisy a link it may have hit something that our body did not reach";
    }
    if (flight->is_lost) {
        return "it may have touched down and taken off again, where a small difference grows large";
    }
    if (holds_keys(seen) && -parts.y > 2.0F * fabsf(parts.x)) {
        return "it may have been held up after it landed";
    }
    if ((!is_across || flight->veers) &&
        vec3_length(parts) < (flight->timing + TOLERANCE_ANSWER) * flight->speed) {
        return MAY_BE_LATE;
    }
    return seen->obstacle_excuse;
}

/* The prediction has met the real ground, so all that is left is timing along the path, and a skid
 * that the least thing cuts short. */
static bool drifted_in_world(jump_flight *flight, const span *seen, double flying) {
    vec3 drift = vec3_horizontal(vec3_sub(flight->moved, flight->predicted));
    vec3 way = vec3_horizontal(flight->predicted);
    float timing = flight->timing * flight->speed;
    float tolerance = DRIFT_TOLERANCE + flight->slack + STRAY_SHARE * flight->jump.skid +
                      (flight->is_obstructed ? GLANCE : 0.0F);
    /* A body whose landing we have mistimed may be further down its skid than ours. */
    bool is_mistimed = seen->noise > 0.0 || (flight->jump.skid == 0.0F &&
                                             flight->predicted.z > flight->moved.z + TOLERANCE_FIT);
    tolerance += is_mistimed ? possible_skid(flight, flying, TOLERANCE_ANIMATION) : 0.0F;
    float reach = vec3_length(way) + (float)TOLERANCE_TICK * skid_speed(flight, seen, flying);
    if (flight->speed == 0.0F && flight_astray(flight->moved, way, reach) <= tolerance) {
        return false;
    }
    vec3 parts = along_and_across(
        drift, vec3_normalize(flight->path < DRIFT_TOLERANCE ? keys_velocity(seen) : way));
    /* One that went much further or less far may have met what ours did not. */
    bool is_across = is_straight(flight) &&
                     fabsf(parts.y) < tolerance + (float)TOLERANCE_TIMING * flight->speed &&
                     fabsf(parts.x) > tolerance + STRAY_SHARE * timing;
    flight->jump.drift = drift;
    flight->jump.excuse =
        excuse_either(flight->jump.excuse, excuse_in_world(flight, seen, parts, is_across));
    return is_across || vec3_length(drift) > tolerance + timing;
}

/* The prediction landed on level ground, with nothing in its way. */
static bool drifted_in_the_open(jump_flight *flight, const span *seen, double flying) {
    double level_flight = flight_seconds(flight->jump.velocity.z, 0.0);
    float reach = vec3_length(flight->expected);
    float timing =
        (float)(flight->timing + TOLERANCE_HITCH + fabs(flying - level_flight)) * flight->speed;
    if (holds_keys(seen)) {
        /* A ceiling may have brought it down early, to run and skid for longer. */
        float launch = vec3_length(vec3_horizontal(flight->jump.velocity));
        timing += FLIGHT_SKID_SECONDS * launch + (flight->speed - launch) * (float)flying;
    }
    flight->jump.skid = possible_skid(flight, flying, seconds_sliding(flight, seen, flying));
    flight->jump.drift = vec3_horizontal(vec3_sub(flight->moved, flight->expected));
    float tolerance = DRIFT_TOLERANCE + flight->slack + flight->jump.skid;
    if (flight->path < DRIFT_TOLERANCE) {
        return vec3_length(flight->jump.drift) >
               tolerance + timing + (float)TOLERANCE_ANSWER * flight->speed;
    }
    if (flight->veers || !is_straight(flight)) {
        return false;
    }
    vec3 progress = along_and_across(flight->moved, vec3_normalize(flight->expected));
    float margin = flight_astray(flight->moved, flight->expected, reach + timing) -
                   (flight->path - reach) / 2.0F;
    if (margin > tolerance + (progress.y < reach / 2.0F ? STRAY_SHARE * reach : 0.0F)) {
        float if_late = flight_astray(flight->moved, flight->expected,
                                      reach + timing + (float)TOLERANCE_ANSWER * flight->speed);
        if (if_late <= tolerance) {
            flight->jump.excuse = excuse_either(flight->jump.excuse, MAY_BE_LATE);
        }
        return true;
    }
    flight->jump.excuse =
        excuse_either(flight->jump.excuse, "without --dat it cannot be told from a glancing hit");
    return fabsf(progress.x) > tolerance + GLANCE - DRIFT_TOLERANCE &&
           progress.y > reach - flight->timing * flight->speed;
}

bool airborne_drift_judge(airborne_drift_watch *self, const span *seen, finding *out) {
    jump_flight *flight = &self->flight;
    add_span(flight, seen);
    /* A jump on the spot that is off the vertical need not be waited for. */
    bool is_aside = flight->speed == 0.0F && flight->jump.skid == 0.0F &&
                    flight->moved.z > -PHYSICS_FOOT_CLEARANCE &&
                    vec3_length(vec3_horizontal(flight->moved)) > DRIFT_TOLERANCE + flight->slack;
    if (!seen->ends_on_ground && !is_aside) {
        return false;
    }
    double flying = flight_seconds(flight->jump.velocity.z, flight->moved.z);
    self->is_open = false;
    self->landed = fmin(flight->jump.launch_time + flying, seen->start + seen->seconds);
    if (!(flight->in_world ? drifted_in_world(flight, seen, flying)
                           : drifted_in_the_open(flight, seen, flying))) {
        return false;
    }
    if (!flight->in_world && fabsf(flight->moved.z) < PHYSICS_FOOT_CLEARANCE) {
        flight->jump.ground_normal = VEC3_UP;
    }
    drift_describe(out, &flight->jump, &self->history);
    return true;
}
