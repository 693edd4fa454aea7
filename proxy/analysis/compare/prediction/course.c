#include "proxy/analysis/compare/prediction/course.h"

#include <stddef.h>
#include <string.h>

#include "physics/math/trig.h"

#define TICK (1.0 / PHYSICS_TICK_RATE)
#define WIDEST_GLIDE 0.7    /* radians, within which small_turn holds */
#define TIME_EPSILON 0.0002 /* seconds; captures are stamped to the microsecond */

void course_restart(course *self) {
    memset(&self->lived, 0, sizeof *self - offsetof(course, lived));
}

void course_reshape(course *self, body_def def) {
    body *mover = &self->body;
    def.run_rate = mover->def.run_rate;
    if (def.gait == mover->def.gait) {
        mover->def = def;
        return;
    }
    body fresh = body_make(&def, mover->place);
    fresh.footing = mover->footing;
    fresh.velocity = mover->velocity;
    if (mover->is_keyed) {
        body_set_keys(&fresh, &mover->keys);
    } else {
        body_set_motion(&fresh, &mover->motion);
    }
    gait_drop_links(&fresh.gait);
    *mover = fresh;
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

float course_angle_between(position a, position b) {
    return fabsf(small_turn(a.frame.rotation, b.frame.rotation));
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

void course_tick(course *self, const body_surroundings *around, float seconds) {
    self->lived += seconds;
    step(self, around, seconds);
}

/* Whether it goes straight or turns on the spot, at an even pace, on open ground: as a creature
 * mostly does. */
static bool is_gliding(const course *self, const body_surroundings *around) {
    const body *mover = &self->body;
    const gait_sequence *sequence = &mover->gait.sequence;
    return sequence->cycle.clip == NULL && sequence->link_count == 0 &&
           (sequence->drive.omega == 0.0F || vec3_is_zero(sequence->drive.velocity)) &&
           around->world == NULL && around->observer == NULL && body_is_on_ground(mover) &&
           vec3_is_zero(mover->velocity) && !self->resumes;
}

/* One long step then ends where many ticks would, unless the steering would have acted on the way.
 * Returns the seconds taken: at most `seconds`, and 0 if it can only go by ticks. */
static double glide(course *self, const body_surroundings *around, double seconds) {
    body_surroundings empty = *around;
    empty.switches.no_sweep = true;
    const course before = *self;
    double omega = fabsf(self->body.gait.sequence.drive.omega);
    double longest = omega * PHYSICS_STALL > WIDEST_GLIDE ? course_whole_ticks(WIDEST_GLIDE / omega)
                                                          : PHYSICS_STALL;
    double span = fmin(seconds, longest);
    while (span > TICK) {
        step(self, &empty, (float)span);
        if (self->steering.stage == before.steering.stage && is_gliding(self, around)) {
            return span;
        }
        *self = before;
        span = course_whole_ticks(span / 2.0);
    }
    return 0.0;
}

void course_run(course *self, const body_surroundings *around, double seconds) {
    self->lived += fmax(seconds, 0.0);
    while (seconds > TIME_EPSILON && !course_is_idle(self)) {
        double glided = is_gliding(self, around) ? glide(self, around, seconds) : 0.0;
        if (glided == 0.0) {
            step(self, around, seconds > TICK - TIME_EPSILON ? PHYSICS_TICK : (float)seconds);
        }
        seconds -= fmax(glided, TICK);
    }
}
