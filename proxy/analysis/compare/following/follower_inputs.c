/* What a body is told between its reports. */
#include "proxy/analysis/compare/following/follower.h"

static void launch(course *runner, const void *velocity) {
    body *mover = &runner->body;
    body_launch(mover, quaternion_unrotate(mover->place.frame.rotation, *(const vec3 *)velocity));
}

void follower_launch(follower *self, double time, vec3 velocity) {
    predictor_apply(&self->predictor, launch, &velocity);
    if (self->predictor.has_fix) {
        airborne_drift_begin(&self->jump, time, self->predictor.course.body.place, velocity);
    }
    self->is_falling = false;
    self->may_hop = true;
}

static void act(course *runner, const void *argument) {
    const action_list *list = argument;
    for (size_t i = 0; i < list->count; i++) {
        body_do_action(&runner->body, list->actions[i].command, list->actions[i].speed);
    }
}

void follower_act(follower *self, double time, const action_list *actions) {
    if (actions->count > 0) {
        predictor_apply(&self->predictor, act, actions);
        follower_expect_delay(self, time + (double)(actions->count - 1) * TOLERANCE_ANIMATION);
    }
}

void follower_expect_delay(follower *self, double time) {
    self->playing_until = fmax(self->playing_until, time + TOLERANCE_ANIMATION);
}

static void reshape(course *runner, const void *def) {
    course_reshape(runner, *(const body_def *)def);
}

void follower_reshape(follower *self, const body_def *def) {
    predictor_apply(&self->predictor, reshape, def);
}

static void set_run_rate(course *runner, const void *run_rate) {
    body_set_run_rate(&runner->body, *(const float *)run_rate);
}

void follower_set_run_rate(follower *self, float run_rate) {
    predictor_apply(&self->predictor, set_run_rate, &run_rate);
}

static void set_long_jump(course *runner, const void *charging) {
    body_set_long_jump(&runner->body, *(const bool *)charging);
}

void follower_set_long_jump(follower *self, bool charging) {
    predictor_apply(&self->predictor, set_long_jump, &charging);
}
