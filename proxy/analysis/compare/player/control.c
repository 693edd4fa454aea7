#include "proxy/analysis/compare/player/control.h"

#include "proxy/analysis/compare/player/keys.h"

/* Metres: two people's radii. A target's own is not on the wire, and most come near this.
 */
#define USUAL_RADII 1.36F

static void obey_motion(course *runner, const void *argument) {
    const motion_state *state = argument;
    body *mover = &runner->body;
    runner->steering = (steering){0};
    body_set_long_jump(mover, false);
    if (motion_is_action(state->forward.command)) {
        /* ACE puts a swing in the forward slot, where it would not end a run. */
        body_set_motion(mover, &(motion_state){.style = state->style});
    }
    body_set_motion(mover, state);
}

static void begin_order(course *runner, const void *order) {
    runner->steering = steering_begin(&runner->body, order);
}

static void aim_at(course *runner, const void *target) {
    runner->steering.order.target = *(const position *)target;
}

static void hold(course *runner, const void *keys) {
    runner->held = *(const motion_raw *)keys;
    runner->resumes = keys_are_down(&runner->held);
}

static void let_go(course *runner, const void *unused) {
    (void)unused;
    runner->steering = (steering){0};
    runner->resumes = false;
    body_set_keys(&runner->body, &(motion_raw){.style = runner->body.motion.style});
}

static void halt(course *runner, const void *unused) {
    let_go(runner, unused);
    gait_drop_links(&runner->body.gait);
}

/* NULL unless the order is about an object whose place is known. */
static const position *target_place(const player *self) {
    const scene_object *target = scene_find(self->follower.scene, self->control.target);
    return self->control.target != 0 && target && target->place.cell != CELL_NONE ? &target->place
                                                                                  : NULL;
}

static void steer(player *self, const server_motion *update) {
    steering_order order = update->order;
    const position *target = target_place(self);
    if (order.kind == STEERING_TURN_TO_OBJECT && !target) {
        if (update->target_heading == 0.0F) {
            return; /* ACE gives none, so it turns on the spot to a heading that cannot be known */
        }
        order.kind = STEERING_TURN_TO_HEADING;
        order.heading = update->target_heading;
    }
    order.target = target ? *target : order.target;
    order.radii = order.kind == STEERING_MOVE_TO_OBJECT ? USUAL_RADII : 0.0F;
    order.hold = self->has_keys ? self->keys.hold : MOTION_HOLD_RUN;
    predictor_apply(&self->follower.predictor, begin_order, &order);
}

void control_hold_keys(player *self) {
    motion_raw held = self->keys;
    held.style = player_body(self)->motion.style;
    if (held.forward.hold == MOTION_HOLD_RUN || keys_hold_posture(&held)) {
        held.forward = (motion_raw_slot){0}; /* autorun and postures do not come back */
    }
    predictor_apply(&self->follower.predictor, hold, &held);
}

void control_begin(player *self, const server_motion *update) {
    server_control *control = &self->control;
    predictor *ahead = &self->follower.predictor;
    double now = follower_now(&self->follower);
    bool moves = update->is_order || update->is_sticky || !motion_is_stationary(&update->state);
    bool is_unseen = control->is_active && self->timer_start <= control->since;
    *control = (server_control){
        .is_active = true,
        .has_moved = moves || (is_unseen && control->has_moved),
        .is_idle = update->state.forward.command == MOTION_READY,
        .is_sticky = update->is_sticky,
        .has_stuck = control->has_stuck || (update->is_sticky && !update->is_order),
        .keys_let_go = control->is_active && control->keys_let_go,
        .since = now,
        .stamp = update->stamps.server_control,
        .target = update->target,
    };
    player_extend_way(self);
    predictor_advance(ahead, now);
    run_rate_hear(&self->rate, update->run_rate);
    follower_set_run_rate(&self->follower, run_rate_value(&self->rate));
    predictor_apply(ahead, obey_motion, &update->state);
    follower_expect_delay(&self->follower, now);
    follower_act(&self->follower, now, &update->actions);
    if (update->is_order && ahead->has_fix) {
        steer(self, update);
    }
    if (!control->keys_let_go) {
        control_hold_keys(self);
    }
}

bool control_is_crossed(const player *self, const client_report *report) {
    const server_control *control = &self->control;
    return control->is_active &&
           follower_now(&self->follower) - control->since < TOLERANCE_ANSWER &&
           wire_stamp_is_newer(control->stamp, report->stamps.server_control);
}

/* Retail ends the server's order with a stop before it obeys the key. */
void control_end(player *self) {
    const course *runner = &self->follower.predictor.course;
    if (self->control.is_active && (runner->resumes || runner->steering.stage != STEERING_DONE)) {
        predictor_apply(&self->follower.predictor, let_go, NULL);
    }
    self->control.is_active = self->control.is_sticky = self->control.is_blind = false;
}

/* A key that is released while the server has control sends nothing, so only the body's pace shows
 * whether one is still down. */
static void follow_keys(player *self, float moved, float expected, double seconds) {
    server_control *control = &self->control;
    predictor *ahead = &self->follower.predictor;
    float pace = keys_speed(self, &self->keys);
    float slack = pace * (float)TOLERANCE_TIMING;
    if (pace > 0.0F && seconds > KEYS_STEADY_SPAN && fabsf(moved - pace * (float)seconds) < slack &&
        ahead->last.time - seconds >= control->since &&
        ahead->course.steering.stage == STEERING_DONE) {
        motion_raw held = self->keys;
        held.style = player_body(self)->motion.style;
        predictor_apply(ahead, let_go, NULL);
        keys_press_long_ago(self, &held);
        control->is_active = false;
    } else if (!ahead->course.resumes && !course_is_idle(&ahead->course) &&
               moved < expected - TOLERANCE_COAST) {
        control->keys_let_go = true;
        predictor_apply(ahead, halt, NULL);
    }
}

void control_follow(player *self, vec3 moved, float expected, double seconds) {
    server_control *control = &self->control;
    predictor *ahead = &self->follower.predictor;
    control->has_stuck = control->is_sticky && ahead->course.steering.stage == STEERING_DONE;
    if (!control->is_active) {
        return;
    }
    const position *target = target_place(self);
    if (target) {
        predictor_apply(ahead, aim_at, target);
    }
    float distance = vec3_length(vec3_horizontal(moved));
    follow_keys(self, distance, expected, seconds);
    if (control->is_idle && !control->is_sticky && course_is_idle(&ahead->course) &&
        !keys_are_down(&self->keys) && distance < TOLERANCE_ROUNDING &&
        follower_now(&self->follower) - control->since > TOLERANCE_ANIMATION) {
        control->is_active = false; /* it is all over, and what follows is the client's doing */
    }
}
