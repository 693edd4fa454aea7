#include "proxy/analysis/compare/prediction/course.h"

#include <stddef.h>

#include "physics/math/trig.h"

#define TICK (1.0 / PHYSICS_TICK_RATE)
#define PROBE_SECONDS 0.4
#define PROBE_SWERVE 5.0F   /* degrees */
#define TIME_EPSILON 0.0002 /* seconds; captures are stamped to the microsecond */

void course_restart(course *self) {
    *self = (course){.body = self->body,
                     .steering = self->steering,
                     .resumes = self->resumes,
                     .held = self->held};
}

bool course_is_idle(const course *self) {
    return self->steering.stage == STEERING_DONE && !self->resumes && body_is_idle(&self->body);
}

gait_drive course_drive(const course *self) {
    gait_drive drive = gait_steady_drive(&self->body.gait);
    drive.velocity = vec3_scale(drive.velocity, self->body.def.scale);
    return drive;
}

position course_between_frames(const course *self) {
    const body *mover = &self->body;
    vec3 offset = gait_sequence_part_frame(&mover->gait.sequence);
    offset = vec3_scale(offset, body_is_on_ground(mover) ? mover->def.scale : 0.0F);
    return position_moved(mover->place, quaternion_rotate(mover->place.frame.rotation, offset));
}

double course_whole_ticks(double seconds) {
    return fmax(floor((seconds + TIME_EPSILON) / TICK), 0.0) * TICK;
}

/* Degrees to the right between two upright rotations, by the first terms of the arc sine. */
static float small_turn(quaternion from, quaternion to) {
    float sine = from.z * to.w - from.w * to.z;
    sine = from.w * to.w + from.z * to.z < 0.0F ? -sine : sine;
    return (float)trig_degrees(2.0 * (sine + sine * sine * sine / 6.0));
}

static void step(course *self, const body_surroundings *around, float seconds) {
    body *mover = &self->body;
    position before = mover->place;
    if (body_is_on_ground(mover) || self->has_landed) {
        self->skid += vec3_length(vec3_horizontal(mover->velocity)) * seconds;
    }
    body_report report = body_step(mover, around, seconds);
    steering_update(&self->steering, mover);
    if (self->resumes && self->steering.stage == STEERING_DONE && !gait_is_linking(&mover->gait)) {
        self->resumes = false;
        body_set_keys(mover, &self->held);
    }

    self->travelled += report.travelled;
    self->left_ground |= report.left_ground;
    self->has_landed |= report.landed;
    if (report.travelled > PHYSICS_EPSILON) {
        self->direction = vec3_normalize(vec3_horizontal(position_offset(before, mover->place)));
    }
    self->turned += small_turn(before.frame.rotation, mover->place.frame.rotation);
    if (report.obstructed && (report.normal.z < PHYSICS_WALKABLE_Z || !body_is_on_ground(mover))) {
        self->wall = (course_obstacle){mover->struck, report.normal};
    }
}

void course_run(course *self, const body_surroundings *around, double seconds) {
    self->lived += fmax(seconds, 0.0);
    while (seconds > TIME_EPSILON && !course_is_idle(self)) {
        step(self, around, seconds > TICK - TIME_EPSILON ? PHYSICS_TICK : (float)seconds);
        seconds -= TICK;
    }
}

static course_obstacle try_way(course trial, const body_surroundings *around, float swerve,
                               float seconds) {
    body *mover = &trial.body;
    position start = mover->place;
    float asked = vec3_length(course_drive(&trial).velocity) * (float)PROBE_SECONDS;
    gait_drop_links(&mover->gait);
    mover->place.frame.rotation = quaternion_from_heading(position_heading(start) + swerve);
    course_restart(&trial);
    for (int steps = (int)ceil(PROBE_SECONDS / seconds); steps > 0; steps--) {
        step(&trial, around, seconds);
    }
    return trial.travelled < COURSE_HELD_BACK * asked ? trial.wall : (course_obstacle){0};
}

course_obstacle course_probe(const course *self, const body_surroundings *around) {
    static const struct {
        float swerve, ticks;
    } ways[] = {
        {0.0F, 1.0F}, {0.0F, 0.3F}, {0.0F, 1.15F}, {PROBE_SWERVE, 1.0F}, {-PROBE_SWERVE, 1.0F}};
    course_obstacle found = {0};
    for (size_t i = 0; i < sizeof ways / sizeof *ways && found.shape.kind == SWEEP_SHAPE_NONE;
         i++) {
        found = try_way(*self, around, ways[i].swerve, ways[i].ticks * PHYSICS_TICK);
    }
    return found;
}
