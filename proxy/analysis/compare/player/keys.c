#include "proxy/analysis/compare/player/keys.h"

#include "physics/motion/rates.h"

#define SAME_JUMP 0.05 /* as a ratio of launch speeds */

static void press(course *runner, const void *keys) {
    body_set_keys(&runner->body, keys);
}

static void press_long_ago(course *runner, const void *keys) {
    body_set_keys(&runner->body, keys);
    gait_drop_links(&runner->body.gait);
}

void keys_press(player *self, const motion_raw *keys) {
    predictor_apply(&self->follower.predictor, press, keys);
}

void keys_press_long_ago(player *self, const motion_raw *keys) {
    predictor_apply(&self->follower.predictor, press_long_ago, keys);
}

bool keys_are_down(const motion_raw *keys) {
    return (keys->forward.command != MOTION_NONE && keys->forward.command != MOTION_READY) ||
           keys->sidestep.command != MOTION_NONE || keys->turn.command != MOTION_NONE;
}

bool keys_turn_by_mouse(const motion_raw *keys) {
    const motion_raw_slot *turn = &keys->turn;
    return turn->command != MOTION_NONE && (turn->hold != MOTION_HOLD_UNSET || turn->speed != 1.0F);
}

gait_drive keys_drive(const player *self, const motion_raw *keys) {
    course trial = {.body = *player_body(self)};
    body_set_keys(&trial.body, keys);
    return course_drive(&trial);
}

float keys_speed(const player *self, const motion_raw *keys) {
    return vec3_length(keys_drive(self, keys).velocity);
}

motion_raw keys_running_ahead(const player *self) {
    return (motion_raw){
        .hold = MOTION_HOLD_RUN, .style = self->keys.style, .forward.command = MOTION_WALK_FORWARD};
}

bool keys_hold_posture(const motion_raw *keys) {
    motion_command forward = keys->forward.command;
    return forward != MOTION_NONE && forward != MOTION_READY && forward != MOTION_WALK_FORWARD &&
           forward != MOTION_WALK_BACKWARDS && forward != MOTION_RUN_FORWARD;
}

void keys_leave_portal(player *self) {
    const scene_object *thing = scene_find(self->follower.scene, self->follower.id);
    if (self->in_portal && thing && isfinite(thing->hidden_until)) {
        self->in_portal = false;
        predictor_advance(&self->follower.predictor, thing->hidden_until);
        keys_press(self, &self->keys);
    }
}

/* ---- Jumps ---- */

/* Only a note: the formula for the Jump skill is in the game's files, and is assumed here. */
static void check_jump_speed(player *self, const client_report *report) {
    character_totals able = character_abilities(&self->sheet);
    double expected = rates_jump_speed(able.jump, able.burden, report->extent);
    if (!self->sheet.is_known || !(expected > 0.0)) {
        return;
    }
    double ratio = report->velocity.z / expected;
    bool was_noted = self->jump_was_noted;
    self->jump_was_noted = fabs(ratio - 1.0) > SAME_JUMP;
    if (was_noted || !self->jump_was_noted) {
        return;
    }
    finding *out = &follower_lines(&self->follower)->finding;
    finding_start(out, FINDING_SPEED_MISMATCH, FINDING_NOTE, player_body(self)->place);
    finding_add_seconds(out, "since", follower_now(&self->follower));
    field_add_text(&out->tree, "slot", "jump");
    finding_add_ratio(out, "ratio", ratio);
    finding_add_ratio(out, "commanded_speed", expected);
    finding_add_ratio(out, "reported_speed", report->velocity.z);
    field_add_integer(&out->tree, "skill", able.jump);
    finding_add_ratio(out, "burden", able.burden);
    text_printf(&out->summary,
                "The jump left the ground at %.2f m/s, where a Jump skill of %u and a burden of "
                "%.2f give %.2f. Check how the client works out the skill and the jump's height.",
                (double)report->velocity.z, able.jump, (double)able.burden, expected);
    follower_send_if(&self->follower, true);
}

void keys_jump(player *self, const client_report *report, double now) {
    self->long_jump = false;
    if (vec3_is_zero(report->velocity)) {
        follower_set_long_jump(&self->follower, false);
        return;
    }
    /* A jump on the spot shows that no key is held, if nothing else has. */
    self->has_keys |= vec3_is_zero(vec3_horizontal(report->velocity));
    check_jump_speed(self, report);
    if (self->has_keys && player_body(self)->motion.forward.command == MOTION_RUN_FORWARD) {
        run_rate_see_launch(&self->rate, vec3_length(vec3_horizontal(report->velocity)));
        follower_set_run_rate(&self->follower, run_rate_value(&self->rate));
    }
    quaternion facing = player_body(self)->place.frame.rotation;
    follower_launch(&self->follower, now, quaternion_rotate(facing, report->velocity));
}
