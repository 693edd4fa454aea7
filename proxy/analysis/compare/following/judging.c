#include "proxy/analysis/compare/following/judging.h"

#define HOP_SECONDS 10.0  /* seconds for which a landing may lead to others on rolling ground */
#define CYCLE_TRAVEL 1.0F /* metres; more than any start or stop */
#define FULL_PACE 0.7F    /* of the commanded travel, which only a body in its cycle reaches */

/* Seconds that a hitch can leave a body to make up, and how fast that is forgiven. One that began
 * at rest cannot be seen. */
#define MOST_BACKLOG 0.4
#define BACKLOG_AT_REST 0.2
#define FORGIVEN_A_SECOND 0.1

/* Whether the prediction met nothing that the judges must not take for granted: an obstacle, or a
 * slope that was only inferred. */
static bool was_unhindered(const predictor *ahead, const course *fitted) {
    if (ahead->around.world) {
        return fitted->wall.shape.kind == SWEEP_SHAPE_NONE;
    }
    return ahead->around.ground.normal.z == 1.0F;
}

span judging_measure(const follower *self, const follower_report *seen, const forecast *told) {
    const predictor *ahead = &self->predictor;
    position from = ahead->last.place;
    course unhindered = told->fitted;
    if (ahead->is_steady && !was_unhindered(ahead, &told->fitted)) {
        unhindered = predictor_unhindered(ahead, told->fitted.lived);
    }
    double seconds = seen->fix.time - ahead->last.time;
    span last = {
        .start = ahead->last.time,
        .seconds = seconds,
        .slip = told->fitted.lived - seconds,
        .backlog = self->backlog,
        .from = from,
        .to = seen->fix.place,
        .ends_on_ground = seen->fix.on_ground,
        .motion = told->fitted.body.motion,
        .drive = course_drive(&told->fitted),
        .moved = position_offset(from, seen->fix.place),
        .expected = vec3_horizontal(position_offset(from, unhindered.body.place)),
        .path = unhindered.travelled,
        .turned = told->fitted.turned,
        .turn_error = course_heading_error(&told->fitted, seen->fix.place),
        .is_held = ahead->last.time < self->playing_until &&
                   !(told->fit.matched && fabs(told->fit.shift) < SPAN_TIMING / 2.0),
        .matched = told->fit.matched,
        .world = ahead->around.world,
        .predicted = position_offset(from, told->fitted.body.place),
        .obstacle = told->fitted.wall,
        .skid = told->fitted.skid,
        .left_ground = told->fitted.left_ground,
        .leash_loss = seen->leash_loss,
        .toggled_speed = seen->toggled_speed,
        .toggled_turn = seen->toggled_turn,
        .excuse = excuse_either(
            seen->excuse,
            seen->may_slide ? "retail goes on sliding after a sidestep and a turn are held together"
                            : NULL),
        .gait_excuse = seen->gait_excuse,
        .rate_excuse = seen->rate_excuse,
    };
    if (last.world && span_is_stalled(&last)) {
        float headway = vec3_dot(last.predicted, vec3_normalize(last.expected));
        last.stopper = headway < COURSE_HELD_BACK * vec3_length(last.expected)
                           ? last.obstacle
                           : predictor_probe(ahead, &ahead->at_fix);
    }
    return last;
}

/* Adds what can be seen from the report itself, where the body now stands. */
static void look_around(const follower *self, span *last) {
    const predictor *ahead = &self->predictor;
    if (ahead->knows_ground) {
        last->ground_normal = ahead->course.body.footing.ground.normal;
    }
    if (last->world && span_is_stalled(last) && last->stopper.shape.kind == SWEEP_SHAPE_NONE) {
        last->stopper = predictor_probe(ahead, &ahead->course);
    }
    if (last->matched || last->excuse) {
        return;
    }
    if (scene_is_crowded(self->scene, self->id, last->from, last->to)) {
        last->obstacle_excuse = "a creature or another player was close enough to be in the way";
    } else if (last->world && !self->scene->is_complete) {
        last->obstacle_excuse = "the capture began after doors and other objects were created";
    }
}

static void note_backlog(follower *self, const span *last) {
    float speed = span_speed(last);
    if (speed == 0.0F) {
        self->backlog = BACKLOG_AT_REST;
        return;
    }
    double short_by = (span_commanded(last) - span_progress(last).y) / speed;
    self->behind =
        fmin(fmax(self->behind - FORGIVEN_A_SECOND * last->seconds + short_by, 0.0), MOST_BACKLOG);
    self->backlog = self->behind;
}

void follower_send_if(const follower *self, bool found) {
    if (found) {
        line_writer_add_finding(self->scene->out, self->id);
    }
}

static void judge_on_ground(follower *self, const span *last) {
    finding *found = &self->scene->out->finding;
    follower_send_if(self, undeclared_sidestep_judge(&self->sidestep, last, found));
    follower_send_if(self, blocked_judge(&self->stall, last, found));
    for (pace_slot slot = 0; slot < PACE_SLOT_COUNT; slot++) {
        follower_send_if(self, speed_mismatch_judge(&self->pace, slot, last, found));
    }
}

void judging_interrupt(follower *self) {
    undeclared_sidestep_interrupt(&self->sidestep);
    blocked_interrupt(&self->stall);
    self->backlog = BACKLOG_AT_REST;
}

/* A body that is well under way is evidently playing nothing else. One that keeps some velocity
 * from a landing can leave the ground at a crest and land again, so off the level it is given
 * longer. */
static bool is_settled(follower *self, const span *last) {
    bool runs_true =
        last->matched && !last->is_held && span_speed(last) > 0.0F && last->path > SPAN_NUDGE;
    if (span_speed(last) > 0.0F && last->path > CYCLE_TRAVEL &&
        span_progress(last).y > FULL_PACE * span_commanded(last)) {
        self->playing_until = 0.0;
    }
    if (last->left_ground) {
        self->jump.landed = last->start + last->seconds;
    }
    bool is_level = fabsf(last->moved.z) < MOVEMENT && last->seconds > 2.0 * SPAN_TIMING;
    double since_landing = last->start - self->jump.landed;
    self->may_hop = since_landing < SKID_SECONDS ||
                    (self->may_hop && since_landing < HOP_SECONDS && !runs_true && !is_level);
    return !self->may_hop && last->skid < MOVEMENT;
}

void judging_run(follower *self, const follower_report *seen, span *last, bool is_steady) {
    look_around(self, last);
    if (self->jump.is_open) {
        if (last->is_held || seen->is_controlled) {
            self->jump.flight.slack = SPAN_NUDGE;
        }
        follower_send_if(self, airborne_drift_judge(&self->jump, last, &self->scene->out->finding));
        judging_interrupt(self);
    } else if (is_steady && last->ends_on_ground && !seen->is_controlled &&
               is_settled(self, last) && (last->matched || !seen->is_mouse_turn)) {
        judge_on_ground(self, last);
        note_backlog(self, last);
    } else {
        judging_interrupt(self);
    }
}

void follower_expire(follower *self, double time) {
    if (time - self->predictor.last.time > PREDICTOR_LONGEST_RUN) {
        judging_interrupt(self);
    }
}
