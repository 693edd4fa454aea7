#include "proxy/analysis/compare/following/probe.h"

#include <stddef.h>

#include "proxy/analysis/tolerances.h"

/* The share of the way below which what a body touched has held it back. */
#define HELD_BACK (1.0F - SPAN_STALLED_SHARE)

/* How a healthy body may have come at what is ahead. */
typedef struct probe_way {
    float swerve; /* degrees to the right of its heading */
    float tick;   /* seconds */
    float lean;   /* degrees to the right that it faced a tick before, if it stood held so */
} probe_way;

/* A step higher than the middle of the lower sphere stops a stride that only just touches it: by
 * under 6 mm, for a step of 0.55 m. That is 2% of a run's stride, so ticks are tried that close. */
enum { TICK_LENGTHS = 12 };

static void face(body *mover, float heading) {
    mover->place.frame.rotation = quaternion_from_heading(heading);
}

static course_obstacle try_way(course trial, const body_surroundings *around, probe_way way) {
    body *mover = &trial.body;
    position start = mover->place;
    gait_drop_links(&mover->gait);
    course_restart(&trial);
    if (way.lean != 0.0F) {
        face(mover, position_heading(start) + way.lean);
        course_tick(&trial, around, way.tick);
        if (trial.travelled > TOLERANCE_ROUNDING) {
            return (course_obstacle){0};
        }
    }
    face(mover, position_heading(start) + way.swerve);
    vec3 velocity = quaternion_rotate(mover->place.frame.rotation, course_drive(&trial).velocity);
    float speed = fmaxf(vec3_length(velocity), PHYSICS_REST_SPEED);
    while (trial.lived * speed < TOLERANCE_COAST + TOLERANCE_NUDGE) {
        course_tick(&trial, around, way.tick);
    }
    float headway = vec3_dot(position_offset(start, mover->place), vec3_normalize(velocity));
    return headway < HELD_BACK * speed * trial.lived ? trial.wall : (course_obstacle){0};
}

/* Whether a body clears a post or climbs a step can turn on a few centimetres, so it tries several
 * courses and lengths of stride. One that was stopped as it turned stays pressed against that. */
course_obstacle probe_ahead(const course *from, body_surroundings around) {
    static const probe_way ways[] = {
        {.tick = PHYSICS_TICK},
        {.tick = 0.3F * PHYSICS_TICK},
        {.tick = PHYSICS_TICK, .swerve = 2.0F * TOLERANCE_TURN_FRAME},
        {.tick = PHYSICS_TICK, .swerve = -2.0F * TOLERANCE_TURN_FRAME},
        {.tick = PHYSICS_TICK, .lean = 25.0F},
        {.tick = PHYSICS_TICK, .lean = -25.0F},
        {.tick = PHYSICS_TICK, .lean = 55.0F},
        {.tick = PHYSICS_TICK, .lean = -55.0F},
    };
    course_obstacle found = {0};
    around.observer = NULL;
    for (size_t i = 0; i < sizeof ways / sizeof *ways && found.shape.kind == SWEEP_SHAPE_NONE;
         i++) {
        found = try_way(*from, &around, ways[i]);
    }
    for (int i = 1; i <= TICK_LENGTHS && found.shape.kind == SWEEP_SHAPE_NONE; i++) {
        float longer = ((float)TOLERANCE_TICK - PHYSICS_TICK) * (float)i / TICK_LENGTHS;
        found = try_way(*from, &around, (probe_way){.tick = PHYSICS_TICK + longer});
    }
    return found;
}
