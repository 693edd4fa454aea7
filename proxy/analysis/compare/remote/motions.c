/* What the server says that another body is doing. */
#include "proxy/analysis/compare/remote/parts.h"

/* Metres. Only a first guess: how far short of its goal a creature stops is then learned. */
#define GUESSED_RADII 1.0F

static void set_motion(course *runner, const void *state) {
    runner->steering = (steering){0};
    body_set_motion(&runner->body, state);
}

/* The stance in a body's first motion is taken to be the one that it was already in. */
static void skip_stance(course *runner, const void *unused) {
    (void)unused;
    const gait_sequence *sequence = &runner->body.gait.sequence;
    if (sequence->link_count > 0 && motion_is_style(sequence->links[0].goal)) {
        gait_drop_links(&runner->body.gait);
    }
}

static void begin_order(course *runner, const void *order) {
    runner->steering = steering_begin(&runner->body, order);
}

static void aim_at(course *runner, const void *target) {
    runner->steering.order.target = *(const position *)target;
}

/* Follows the object that the order names, as far as its place is known. */
void remote_find_target(remote *self) {
    const scene_object *target = scene_find(self->follower.scene, self->motion.target);
    if (self->motion.target != 0 && target && target->place.cell != CELL_NONE) {
        self->motion.order.target = target->place;
        predictor_apply(&self->follower.predictor, aim_at, &target->place);
    }
}

/* A creature stops short of its goal by its own size, which its last arrival gives away. */
void remote_steer(remote *self) {
    remote_find_target(self);
    steering_order order = self->motion.order;
    if (order.kind == STEERING_TURN_TO_OBJECT && order.target.cell == CELL_NONE) {
        return;
    }
    order.radii = order.kind == STEERING_MOVE_TO_OBJECT ? GUESSED_RADII : 0.0F;
    if (self->has_halt && self->learns_gait) {
        order.radii = self->halts_at;
        order.flags |= STEERING_USE_SPHERES;
    }
    predictor_apply(&self->follower.predictor, begin_order, &order);
}

void remote_obey(remote *self, const server_motion *update, double time) {
    follower *body = &self->follower;
    bool was_under_way = self->has_motion && self->motion.is_autonomous &&
                         !motion_is_stationary(&self->motion.state);
    bool is_taken_over = remote_is_player(self) && !update->is_autonomous;
    if (is_taken_over || (self->has_motion && !self->motion.is_autonomous)) {
        follower_expect_delay(body, time);
    }
    self->is_controlled |= is_taken_over && (update->is_order || was_under_way);
    bool is_first = !self->has_motion;
    self->has_motion = true;
    self->motion = *update;
    self->has_travelled = self->was_moving = false;
    follower_set_long_jump(body, update->long_jump);
    predictor_apply(&body->predictor, set_motion, &update->state);
    if (is_first) {
        predictor_apply(&body->predictor, skip_stance, NULL);
    }
    follower_act(body, time, &update->actions);
    if (update->is_order && !remote_is_player(self)) {
        follower_set_run_rate(body, update->run_rate > 0.0F ? update->run_rate : 1.0F);
        if (body->predictor.has_fix) {
            remote_steer(self);
        }
    }
}

void remote_release_held(remote *self) {
    if (self->has_held) {
        self->has_held = false;
        predictor_advance(&self->follower.predictor, self->held_time);
        remote_obey(self, &self->held, self->held_time);
    }
}

/* ACE sends one before every jump, whatever keys are held. */
static bool is_blank(const server_motion *update) {
    return update->is_autonomous && motion_is_stationary(&update->state) &&
           update->state.turn.command == MOTION_NONE && !update->long_jump;
}

void remote_hear_motion(remote *self, const server_motion *update, bool is_late) {
    double now = follower_now(&self->follower);
    remote_note_instance(self, update->stamps.instance);
    if (!self->has_motion_stamps) {
        self->motion_sequence = update->sequence;
        self->has_motion_stamps = true;
    }
    if (remote_is_stale(&self->motion_sequence, update->sequence, is_late) ||
        (is_blank(update) && now - self->jump_time < SAME_INSTANT)) {
        return;
    }
    remote_release_held(self);
    self->has_held = true;
    self->held = *update;
    self->held_time = now;
    if (!update->is_autonomous) {
        remote_release_held(self);
    }
}

void remote_hear_velocity(remote *self, vec3 velocity) {
    double now = follower_now(&self->follower);
    if (self->has_held && is_blank(&self->held) && now - self->held_time < SAME_INSTANT) {
        self->has_held = false;
    }
    remote_release_held(self);
    predictor_advance(&self->follower.predictor, now);
    bool was_at_rest =
        self->was_scored && self->follower.predictor.is_steady && !self->follower.jump.is_open;
    if (!remote_is_player(self)) {
        self->follower.is_falling |= !vec3_is_zero(velocity);
    } else if (!vec3_is_zero(velocity)) {
        self->jump_time = now;
        self->is_launch_sure = was_at_rest;
        self->motion.long_jump = false;
        follower_launch(&self->follower, now, velocity);
    }
}
