/* Where the server says that another body is, and what that teaches of it. */
#include "physics/math/trig.h"
#include "proxy/analysis/compare/remote/parts.h"

#define HALTED 0.02F      /* metres between two reports, below which a body is not travelling */
#define NEAR_GOAL 2.5F    /* metres beyond an order's distance, within which a halt is arrival */
#define LEAST_TURN 1.0F   /* degrees */
#define WALKING_TURN 1.0F /* the speed that ACE relays for a turn key without the run key */

static bool is_move_to(const server_motion *motion) {
    return motion->is_order && motion->order.kind <= STEERING_MOVE_TO_POSITION;
}

static void repeat_motion(course *runner, const void *unused) {
    (void)unused;
    body *mover = &runner->body;
    if (mover->is_keyed) {
        body_set_keys(mover, &mover->keys);
    } else {
        body_set_motion(mover, &mover->motion);
    }
}

/* What a span shows of a creature's pace. It is learned only once the span has been scored. */
typedef struct pace_lesson {
    motion_command command; /* MOTION_NONE for nothing */
    double amount, seconds;
} pace_lesson;

/* The pace is read from spans that began and ended under way, which leaves out starts and stops. */
static pace_lesson find_lesson(const remote *self, const reported_pose *seen, vec3 moved,
                               float turned) {
    const predictor *ahead = &self->follower.predictor;
    const motion_state *state = &ahead->course.body.motion;
    double seconds = seen->time - ahead->last.time;
    if (!ahead->is_steady || !self->was_moving) {
        return (pace_lesson){0};
    }
    if (!motion_is_stationary(state) && vec3_length(moved) > HALTED) {
        return (pace_lesson){state->forward.command, vec3_length(moved),
                             seconds * fabsf(state->forward.speed)};
    }
    return (pace_lesson){turned > LEAST_TURN ? state->turn.command : MOTION_NONE,
                         trig_radians(turned), seconds * fabsf(state->turn.speed)};
}

/* Brings the steering back in step with what the creature was just seen to be doing. */
static void follow_order(remote *self, vec3 moved, bool was_placed) {
    const course *runner = &self->follower.predictor.course;
    steering_order *order = &self->motion.order;
    remote_find_target(self);
    if (!was_placed) {
        remote_steer(self);
    }
    if (!was_placed || !is_move_to(&self->motion)) {
        return;
    }
    float gap = vec3_length(position_offset(runner->body.place, order->target)) - order->distance;
    bool has_halted = vec3_length(moved) < HALTED;
    steering_stage stage = runner->steering.stage;
    if (stage == STEERING_TRAVELLING && runner->body.motion.forward.command == MOTION_RUN_FORWARD) {
        order->flags &= ~(uint32_t)STEERING_MAY_WALK;
    }
    if (has_halted && gap < NEAR_GOAL && self->has_travelled) {
        self->has_halt = true;
        self->halts_at = fmaxf(gap, 0.0F) + HALTED;
        if (stage == STEERING_TRAVELLING) {
            remote_steer(self);
        }
    } else if (gap >= NEAR_GOAL && has_halted == (stage == STEERING_TRAVELLING)) {
        remote_steer(self);
    }
    self->has_travelled |= !has_halted;
}

/* One that is still turning to face its goal may set off before its next position. */
static bool knows_pace(const remote *self) {
    const predictor *ahead = &self->follower.predictor;
    motion_command forward = ahead->course.body.motion.forward.command;
    if (ahead->course.steering.stage == STEERING_FACING) {
        forward = predictor_peek(ahead, follower_now(&self->follower)).body.motion.forward.command;
    }
    return learned_gait_knows(&self->gait, forward);
}

static unscored_reason find_reason(const remote *self, report_cause cause) {
    const course *runner = &self->follower.predictor.course;
    if (cause != CAUSE_UPDATE) {
        return cause == CAUSE_TELEPORT ? UNSCORED_TELEPORT : UNSCORED_FORCED;
    }
    if (!self->has_motion) {
        return UNSCORED_MOTION_UNKNOWN;
    }
    if (self->is_controlled) {
        return UNSCORED_SERVER_CONTROL;
    }
    if (self->motion.is_sticky && runner->steering.stage == STEERING_DONE) {
        return UNSCORED_STICKY;
    }
    return self->learns_gait && !knows_pace(self) ? UNSCORED_SPEED_UNKNOWN : SCORED;
}

static report_cause find_cause(const remote *self, const server_position *update) {
    if (self->has_position_stamps && update->stamps.teleport != self->stamps.teleport) {
        return CAUSE_TELEPORT;
    }
    bool is_forced = update->stamps.force_position != self->stamps.force_position;
    return self->has_position_stamps && is_forced ? CAUSE_FORCED : CAUSE_UPDATE;
}

static bool is_reliable(const remote *self, double since) {
    return self->follower.scene->unreliable_until < since ||
           self->follower.scene->unreliable_until == 0.0;
}

static follower_report sight(const remote *self, const server_position *update, double time) {
    const motion_state *state = &self->motion.state;
    const course *runner = &self->follower.predictor.course;
    float turn_speed = fabsf(state->turn.speed);
    report_cause cause = find_cause(self, update);
    bool is_still = motion_is_stationary(state) && runner->travelled == 0.0F &&
                    vec3_is_zero(vec3_horizontal(runner->body.velocity));
    return (follower_report){
        .fix = {.time = time, .place = update->place, .on_ground = update->on_ground},
        .cause = cause,
        .reason = find_reason(self, cause),
        .is_controlled = !self->motion.is_autonomous && is_still,
        .is_mouse_turn = state->turn.command != MOTION_NONE && turn_speed != WALKING_TURN &&
                         turn_speed != MOTION_RUNNING_TURN_FACTOR,
        .starts_turn = self->has_held && self->held.state.turn.command != MOTION_NONE,
        .ignores_heading = !remote_is_player(self),
        .excuse = is_still && self->follower.jump.is_open && self->is_launch_sure &&
                          is_reliable(self, self->follower.predictor.last.time)
                      ? NULL
                      : "another player's keys and timing are known only as the server relays them",
    };
}

void remote_hear_position(remote *self, const server_position *update, bool is_late) {
    line_writer *out = follower_lines(&self->follower);
    const predictor *ahead = &self->follower.predictor;
    remote_note_instance(self, update->stamps.instance);
    if (!self->has_position_stamps) {
        self->position_sequence = update->sequence;
    }
    if (remote_is_stale(&self->position_sequence, update->sequence, is_late)) {
        line_writer_add_unscored(out, self->follower.id, CAUSE_UPDATE, UNSCORED_STALE_SEQUENCE,
                                 &update->place);
        return;
    }
    if (self->has_held && line_writer_now(out) - self->held_time > SAME_INSTANT) {
        remote_release_held(self);
    }
    follower_report seen =
        sight(self, update, self->has_held ? self->held_time : line_writer_now(out));
    bool was_placed = ahead->has_fix && seen.cause == CAUSE_UPDATE;
    vec3 moved = vec3_horizontal(position_offset(ahead->last.place, update->place));
    float turned = course_angle_between(ahead->last.place, update->place);
    pace_lesson lesson = was_placed && self->learns_gait
                             ? find_lesson(self, &seen.fix, moved, turned)
                             : (pace_lesson){0};
    self->was_scored = follower_see(&self->follower, &seen).reason == SCORED;
    if (learned_gait_learn(&self->gait, lesson.command, lesson.amount, lesson.seconds)) {
        predictor_apply(&self->follower.predictor, repeat_motion, NULL);
    }

    self->stamps = update->stamps;
    self->has_position_stamps = true;
    self->was_moving = was_placed && (vec3_length(moved) > HALTED || turned > LEAST_TURN);
    if (self->has_held) {
        self->has_held = false;
        remote_obey(self, &self->held, self->held_time);
    }
    if (self->motion.is_autonomous || (!self->motion.is_order && !self->was_moving)) {
        self->is_controlled = false;
    } else if (self->motion.is_order && !remote_is_player(self)) {
        follow_order(self, moved, was_placed);
    }
}
