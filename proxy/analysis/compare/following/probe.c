#include "proxy/analysis/compare/following/probe.h"

#include <stddef.h>

#include "proxy/analysis/tolerances.h"

/* The share of the way below which what a body touched has held it back. */
#define HELD_BACK (1.0F - SPAN_STALLED_SHARE)

static course_obstacle try_way(course trial, const body_surroundings *around, float swerve,
                               float stride) {
    body *mover = &trial.body;
    position start = mover->place;
    gait_drop_links(&mover->gait);
    mover->place.frame.rotation = quaternion_from_heading(position_heading(start) + swerve);
    vec3 velocity = quaternion_rotate(mover->place.frame.rotation, course_drive(&trial).velocity);
    float speed = fmaxf(vec3_length(velocity), PHYSICS_REST_SPEED);
    course_restart(&trial);
    while (trial.lived * speed < TOLERANCE_COAST + TOLERANCE_NUDGE) {
        course_run(&trial, around, stride * PHYSICS_TICK);
    }
    float headway = vec3_dot(position_offset(start, mover->place), vec3_normalize(velocity));
    return headway < HELD_BACK * speed * trial.lived ? trial.wall : (course_obstacle){0};
}

/* Whether a body clears a post or climbs a step can turn on a few centimetres, so it tries several
 * courses and lengths of stride. */
course_obstacle probe_ahead(const course *from, body_surroundings around) {
    static const struct {
        float swerve, stride; /* degrees and ticks */
    } ways[] = {{0.0F, 1.0F},
                {0.0F, 0.3F},
                {2.0F * TOLERANCE_TURN_FRAME, 1.0F},
                {-2.0F * TOLERANCE_TURN_FRAME, 1.0F}};
    course_obstacle found = {0};
    around.observer = NULL;
    for (size_t i = 0; i < sizeof ways / sizeof *ways && found.shape.kind == SWEEP_SHAPE_NONE;
         i++) {
        found = try_way(*from, &around, ways[i].swerve, ways[i].stride);
    }
    return found;
}
