#include "proxy/analysis/compare/following/probe.h"

#include <stddef.h>

#include "proxy/analysis/tolerances.h"

/* The share of the way below which what a body touched has held it back. */
#define HELD_BACK (1.0F - SPAN_STALLED_SHARE)

/* How a healthy body may have come at what is ahead. */
typedef struct probe_way {
    float tick;   /* seconds */
    float swerve; /* degrees to the right of its heading */
    float slide;  /* degrees to the right of its way that a wall it has met runs; 0 for none */
} probe_way;

enum {
    /* A step higher than the middle of the lower sphere stops a stride that only just touches it:
     * by under 6 mm, for a step of 0.55 m. That is 2% of a run's stride, so ticks go that close. */
    TICK_LENGTHS = 12,
    SLIDES_EACH_SIDE = 8,
};

static course_obstacle try_way(course trial, const body_surroundings *around, probe_way way) {
    body *mover = &trial.body;
    position start = mover->place;
    gait_drop_links(&mover->gait);
    mover->place.frame.rotation = quaternion_from_heading(position_heading(start) + way.swerve);
    vec3 velocity = quaternion_rotate(mover->place.frame.rotation, course_drive(&trial).velocity);
    float speed = fmaxf(vec3_length(velocity), PHYSICS_REST_SPEED);
    course_restart(&trial);
    if (way.slide != 0.0F) {
        mover->footing.sliding = true;
        mover->footing.sliding_normal =
            heading_direction(heading_of(velocity) + way.slide + copysignf(90.0F, way.slide));
    }
    /* A body that slides away is no longer at the place in question. */
    float furthest = way.slide != 0.0F ? TOLERANCE_ROUNDING : INFINITY;
    while (trial.lived * speed < TOLERANCE_COAST + TOLERANCE_NUDGE) {
        course_tick(&trial, around, way.tick);
        if (trial.travelled > furthest) {
            return (course_obstacle){0};
        }
    }
    float headway = vec3_dot(position_offset(start, mover->place), vec3_normalize(velocity));
    return headway < HELD_BACK * speed * trial.lived ? trial.wall : (course_obstacle){0};
}

/* Whether a body clears a post or climbs a step can turn on a few centimetres, so it tries several
 * courses and lengths of stride. And a body that is pressed against a wall can only go along it, so
 * it may be wedged where one that came afresh would pass. */
course_obstacle probe_ahead(const course *from, body_surroundings around) {
    probe_way ways[4 + TICK_LENGTHS + 2 * SLIDES_EACH_SIDE] = {
        {.tick = PHYSICS_TICK},
        {.tick = 0.3F * PHYSICS_TICK},
        {.tick = PHYSICS_TICK, .swerve = 2.0F * TOLERANCE_TURN_FRAME},
        {.tick = PHYSICS_TICK, .swerve = -2.0F * TOLERANCE_TURN_FRAME},
    };
    size_t count = 4;
    for (int i = 1; i <= TICK_LENGTHS; i++) {
        float longer = ((float)TOLERANCE_TICK - PHYSICS_TICK) * (float)i / TICK_LENGTHS;
        ways[count++] = (probe_way){.tick = PHYSICS_TICK + longer};
    }
    for (int i = 1; i <= SLIDES_EACH_SIDE; i++) {
        float slide = 90.0F * (float)i / (SLIDES_EACH_SIDE + 1);
        ways[count++] = (probe_way){.tick = PHYSICS_TICK, .slide = slide};
        ways[count++] = (probe_way){.tick = PHYSICS_TICK, .slide = -slide};
    }
    course_obstacle found = {0};
    around.observer = NULL;
    for (size_t i = 0; i < count && found.shape.kind == SWEEP_SHAPE_NONE; i++) {
        found = try_way(*from, &around, ways[i]);
    }
    return found;
}
