#include "proxy/analysis/compare/judges/airborne_drift.h"

#include "physics/math/trig.h"

#define NOTE_TOLERANCE 0.5F /* metres across its path, for a moving jump that could have hit */
#define LEVEL_RISE 0.005F   /* metres between two points of one level floor */
#define LEAST_DIRECTNESS 0.95F
#define STRAY_SHARE 0.1F /* of a skid, or of an error of timing, that may show across the path */
#define REBOUND 0.08F    /* of its flight that a body comes back off a wall, with the skid after */
/* Seconds' worth of travel that a stalled link, and a skid, can account for. */
#define LATE_REPORT 1.0F
#define SAME_ARC 0.5F   /* metres of height: two ticks of the fastest jump */
#define SAME_WAY 5.0F   /* degrees */
#define STEEP_FALL 0.8F /* drop over run, from which a body may have slid with no footing */
#define RUN_OUT 0.34F   /* seconds' worth of its launch speed that a body skids on the level */

/* A landing at v m/s on a slope of a skids this times v sin(a) cos(a) metres. In ACE's runs on
 * slopes of 10 to 30 degrees it is 0.50 to 0.54; the rest is for ground that is not one plane. */
#define SKID_SECONDS 0.75F
#define WORST_SINE_COSINE 0.5F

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
    bool differs = !vec3_is_zero(launch) &&
                   fabsf(heading_difference(heading_of(keys), heading_of(launch))) > SAME_WAY;
    return holds_keys(seen) && (differs || fabsf(seen->turned) > SAME_WAY);
}

static void add_span(jump_flight *flight, const span *seen) {
    flight->is_mistimed |= seen->start <= flight->jump.launch_time && seen->backlog > SPAN_TIMING;
    flight->moved = vec3_add(flight->moved, seen->moved);
    flight->expected = vec3_add(flight->expected, seen->expected);
    flight->predicted = vec3_add(flight->predicted, seen->predicted);
    flight->is_lost |= seen->left_ground ||
                       (!seen->ends_on_ground &&
                        (seen->skid > 0.0F || fabsf(seen->moved.z - seen->predicted.z) > SAME_ARC));
    flight->path += seen->path;
    flight->speed = fmaxf(flight->speed, vec3_length(keys_velocity(seen)));
    flight->in_world &= seen->world != NULL;
    flight->is_obstructed |= span_is_obstructed(seen);
    flight->veers |= veers(flight, seen);
    flight->jump.skid += seen->skid;
    flight->jump.ground_normal = seen->ground_normal;
    flight->jump.excuse = excuse_either(flight->jump.excuse, seen->excuse);
}

/* Metres that a landing could have skidded in `sliding` seconds. A skid goes downhill, so the
 * height that a standing jump lost gives the slope. A moving one may have landed on any. */
static float possible_skid(const jump_flight *flight, double flying, double sliding) {
    vec3 moved = flight->moved;
    if (fabsf(moved.z) < LEVEL_RISE) {
        return 0.0F;
    }
    float run = vec3_length(vec3_horizontal(moved));
    if (-moved.z > STEEP_FALL * run) {
        return run + flight->path;
    }
    float sine_cosine = WORST_SINE_COSINE;
    if (flight->path < DRIFT_TOLERANCE) {
        sine_cosine = fmaxf(-moved.z, 0.0F) * run / vec3_length_squared(moved);
    }
    double impact = PHYSICS_GRAVITY * flying - flight->jump.velocity.z;
    double finished = 1.0 - trig_pow(1.0 - PHYSICS_FRICTION, sliding + SPAN_TIMING);
    return SKID_SECONDS * sine_cosine * (float)(impact * finished);
}

/* Why a drift of these `parts`, across and along the path, may not be the client's doing. */
static const char *excuse_in_world(const jump_flight *flight, const span *seen, vec3 parts,
                                   bool is_across) {
    bool ran_on = holds_keys(seen) && flight->jump.skid > NOTE_TOLERANCE;
    if (flight->is_obstructed) {
        return "it hit something, where a small difference grows large";
    }
    if (flight->speed == 0.0F) {
        return NULL;
    }
    if (flight->is_lost) {
        return "it may have touched down and taken off again, where a small difference grows large";
    }
    if (ran_on && -parts.y > 2.0F * fabsf(parts.x)) {
        return "it may have been held up after it landed";
    }
    bool follows_keys = flight->path < DRIFT_TOLERANCE && parts.y > fabsf(parts.x);
    bool hangs_on_timing =
        !is_across || follows_keys || (flight->veers && (ran_on || flight->is_mistimed));
    if (hangs_on_timing && vec3_length(parts) < LATE_REPORT * flight->speed) {
        return "a report that was late on the wire would look the same";
    }
    return seen->obstacle_excuse;
}

/* The prediction has met the real ground, so all that is left is timing along the path. */
static bool drifted_in_world(jump_flight *flight, const span *seen) {
    vec3 drift = vec3_horizontal(vec3_sub(flight->moved, flight->predicted));
    vec3 way = vec3_horizontal(flight->predicted);
    if (flight->path < DRIFT_TOLERANCE) {
        way = keys_velocity(seen);
    }
    vec3 parts = along_and_across(drift, vec3_normalize(way));
    float timing = (float)(SPAN_TIMING + seen->backlog) * flight->speed;
    float tolerance = DRIFT_TOLERANCE + flight->slack + STRAY_SHARE * flight->jump.skid +
                      (flight->is_obstructed ? NOTE_TOLERANCE : 0.0F);
    bool is_across = vec3_length(flight->expected) >= LEAST_DIRECTNESS * flight->path &&
                     fabsf(parts.x) > tolerance + STRAY_SHARE * timing;
    flight->jump.drift = drift;
    flight->jump.excuse =
        excuse_either(flight->jump.excuse, excuse_in_world(flight, seen, parts, is_across));
    return is_across || vec3_length(drift) > tolerance + timing;
}

/* The prediction landed on level ground, with nothing in its way. */
static bool drifted_in_the_open(jump_flight *flight, const span *seen, double flying) {
    double level_flight = flight_seconds(flight->jump.velocity.z, 0.0);
    double sliding = seen->start + seen->seconds - flight->jump.launch_time - flying;
    float reach = vec3_length(flight->expected);
    float timing =
        (float)(SPAN_TIMING + seen->backlog + fabs(flying - level_flight)) * flight->speed;
    if (holds_keys(seen)) {
        /* A ceiling may have brought it down early, to run and skid for longer. */
        float launch = vec3_length(vec3_horizontal(flight->jump.velocity));
        timing += RUN_OUT * launch + (flight->speed - launch) * (float)flying;
    }
    flight->jump.skid = possible_skid(flight, flying, fmax(sliding, 0.0));
    flight->jump.drift = vec3_horizontal(vec3_sub(flight->moved, flight->expected));
    float tolerance = DRIFT_TOLERANCE + flight->slack + flight->jump.skid;
    if (flight->path < DRIFT_TOLERANCE) {
        return vec3_length(flight->jump.drift) > tolerance + timing;
    }
    if (flight->veers || flight->is_obstructed || reach < LEAST_DIRECTNESS * flight->path) {
        return false;
    }
    vec3 progress = along_and_across(flight->moved, vec3_normalize(flight->expected));
    float margin = flight_astray(flight->moved, flight->expected, reach + timing) -
                   (flight->path - reach) / 2.0F;
    if (margin > tolerance + (progress.y < reach / 2.0F ? REBOUND * reach : 0.0F)) {
        return true;
    }
    flight->jump.excuse =
        excuse_either(flight->jump.excuse, "without --dat it cannot be told from a glancing hit");
    return fabsf(progress.x) > tolerance + NOTE_TOLERANCE - DRIFT_TOLERANCE &&
           progress.y > reach - (float)SPAN_TIMING * flight->speed;
}

bool airborne_drift_judge(airborne_drift_watch *self, const span *seen, finding *out) {
    jump_flight *flight = &self->flight;
    add_span(flight, seen);
    /* A jump on the spot that is off the vertical need not be waited for. */
    bool is_aside = flight->speed == 0.0F && flight->jump.skid == 0.0F &&
                    flight->moved.z > -LEVEL_RISE &&
                    vec3_length(vec3_horizontal(flight->moved)) > DRIFT_TOLERANCE + flight->slack;
    if (!seen->ends_on_ground && !is_aside) {
        return false;
    }
    double flying = flight_seconds(flight->jump.velocity.z, flight->moved.z);
    self->is_open = false;
    self->landed = fmin(flight->jump.launch_time + flying, seen->start + seen->seconds);
    if (!(flight->in_world ? drifted_in_world(flight, seen)
                           : drifted_in_the_open(flight, seen, flying))) {
        return false;
    }
    if (!flight->in_world && fabsf(flight->moved.z) < LEVEL_RISE) {
        flight->jump.ground_normal = VEC3_UP;
    }
    drift_describe(out, &flight->jump, &self->history);
    return true;
}
