#include "proxy/analysis/compare/prediction/fit.h"

#include "physics/math/trig.h"

/* Durations are tried closely near the prediction, and then more widely for a hitch. */
enum { EACH_SIDE = 16, TRIALS = 2 * EACH_SIDE + 1 };
#define FAR_STEP (FIT_REACH / EACH_SIDE) /* seconds */
#define NEAR_STEP (FAR_STEP / 4.0)

/* A frame of turning weighs as much as a frame of running. The z of a small turn's quaternion is
 * half of its angle. */
static float heading_miss(position place, position seen) {
    quaternion turn =
        quaternion_multiply(place.frame.rotation, quaternion_inverse(seen.frame.rotation));
    float frames = (float)trig_degrees(2.0 * fabsf(turn.z)) / TOLERANCE_TURN_FRAME;
    return frames * MOTION_RUN_SPEED * PHYSICS_TICK;
}

float fit_miss(position place, position seen) {
    return vec3_length(vec3_horizontal(position_offset(place, seen))) + heading_miss(place, seen);
}

typedef struct trials {
    double step;
    float pose_miss[TRIALS]; /* metres, with the heading counted in */
    float heading_miss[TRIALS];
} trials;

static double shift_of(const trials *tried, int index) {
    return (index - EACH_SIDE) * tried->step;
}

/* Each trial is whole ticks and one short step, as the prediction itself is. */
static void try_durations(trials *tried, const course *start, const body_surroundings *around,
                          double seconds, position seen) {
    course ticked = *start;
    double done = 0.0;
    for (int i = 0; i < TRIALS; i++) {
        double wanted = seconds + shift_of(tried, i);
        double ticks = course_whole_ticks(wanted - done);
        course_run(&ticked, around, ticks);
        done += ticks;
        course trial = ticked;
        course_run(&trial, around, wanted - done);
        tried->heading_miss[i] = heading_miss(trial.body.place, seen);
        tried->pose_miss[i] = fit_miss(trial.body.place, seen);
    }
}

static float least_of(const float *misses) {
    float least = misses[0];
    for (int i = 1; i < TRIALS; i++) {
        least = fminf(least, misses[i]);
    }
    return least;
}

/* Of the durations that fit best, the one nearest their mean, with small shifts the likelier. */
static double likeliest_shift(const trials *tried, const float *misses) {
    float good = least_of(misses) + TOLERANCE_ROUNDING / 2.0F;
    double total = 0.0;
    double mean = 0.0;
    for (int i = 0; i < TRIALS; i++) {
        double spread = shift_of(tried, i) / PHYSICS_TICK;
        double rarity = 1.0 + spread * spread;
        double weight = misses[i] <= good ? 1.0 / (rarity * rarity * rarity) : 0.0;
        total += weight;
        mean += weight * shift_of(tried, i);
    }
    mean = total > 0.0 ? mean / total : 0.0;
    double best = INFINITY;
    for (int i = 0; i < TRIALS; i++) {
        if (misses[i] <= good && fabs(shift_of(tried, i) - mean) < fabs(best - mean)) {
            best = shift_of(tried, i);
        }
    }
    return isfinite(best) ? best : 0.0;
}

fit fit_duration(const course *start, const body_surroundings *around, double seconds,
                 position seen) {
    trials near = {.step = NEAR_STEP};
    try_durations(&near, start, around, seconds, seen);
    if (least_of(near.pose_miss) <= FIT_MATCH) {
        return (fit){likeliest_shift(&near, near.pose_miss), true};
    }
    if (least_of(near.heading_miss) <= FIT_MATCH && start->body.gait.sequence.drive.omega != 0.0F) {
        return (fit){likeliest_shift(&near, near.heading_miss), false};
    }
    trials far = {.step = FAR_STEP};
    try_durations(&far, start, around, seconds, seen);
    if (least_of(far.pose_miss) <= FIT_MATCH) {
        return (fit){likeliest_shift(&far, far.pose_miss), true};
    }
    return (fit){likeliest_shift(&far, far.heading_miss), false};
}
