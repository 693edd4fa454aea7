/* What the server says of the player: echoes, corrections, motions of its own, and skills. */
#include "proxy/analysis/compare/player/player.h"

#include "proxy/analysis/compare/player/control.h"

static float distance_between(position a, position b) {
    return vec3_length(position_offset(a, b));
}

static bool was_reported(const player *self, position place) {
    return report_log_has(&self->reports, place) ||
           (self->follower.predictor.has_fix &&
            distance_between(player_last_place(self), place) < TOLERANCE_ROUNDING);
}

/* ---- Motions ---- */

bool player_is_answered_by_motion(const player *self, const server_motion *update) {
    motion_state expected = motion_relayed_by_ace(&self->keys, 1.0F);
    const motion_state *state = &update->state;
    return self->has_keys && update->is_autonomous &&
           follower_now(&self->follower) - self->keys_time < TOLERANCE_ANSWER &&
           update->stamps.instance == self->stamps.instance &&
           update->stamps.server_control == self->stamps.server_control &&
           state->forward.command == expected.forward.command &&
           state->sidestep.command == expected.sidestep.command &&
           state->turn.command == expected.turn.command &&
           state->turn.speed * expected.turn.speed >= 0.0F;
}

/* A start that is already queued was asked for at the old rate, and has yet to play. */
static void correct_run_rate(course *runner, const void *argument) {
    float rate = *(const float *)argument;
    body *mover = &runner->body;
    float before = mover->motion.forward.speed;
    body_set_run_rate(mover, rate);
    if (before != 0.0F) {
        gait_sequence_hasten_links(&mover->gait.sequence, mover->motion.forward.command,
                                   mover->motion.forward.speed / before);
    }
}

void player_hear_motion(player *self, const server_motion *update) {
    /* No client's keys give an order, however it is marked. */
    if (!update->is_autonomous || update->is_order) {
        control_begin(self, update);
        return;
    }
    if (self->keys.forward.command == MOTION_RUN_FORWARD) {
        return; /* ACE relays a raw RunForward at speed 1, whatever the rate */
    }
    run_rate_hear(&self->rate, run_rate_in(update));
    float rate = run_rate_value(&self->rate);
    predictor_apply(&self->follower.predictor, correct_run_rate, &rate);
}

void player_hear_other(player *self, const message *received) {
    if (!character_accept(&self->sheet, received)) {
        return;
    }
    float before = run_rate_value(&self->rate);
    run_rate_recompute(&self->rate, &self->sheet);
    if (run_rate_value(&self->rate) != before) {
        predictor_advance(&self->follower.predictor, follower_now(&self->follower));
        follower_set_run_rate(&self->follower, run_rate_value(&self->rate));
    }
}

/* ---- Positions ---- */

bool player_is_answered_by_position(const player *self, const server_position *update) {
    return self->has_report &&
           follower_now(&self->follower) - self->timer_start < TOLERANCE_ANSWER &&
           update->stamps.instance == self->stamps.instance &&
           update->stamps.teleport == self->stamps.teleport && was_reported(self, update->place);
}

void player_hear_teleport(player *self, uint16_t stamp) {
    if (self->relocation.reason != UNSCORED_TELEPORT && stamp != self->stamps.teleport) {
        self->relocation = (player_relocation){.reason = UNSCORED_TELEPORT};
    }
}

static report_cause find_cause(const player *self, const server_position *update) {
    const body_stamps *known = self->has_server_stamps ? &self->server_stamps : &self->stamps;
    bool has_stamps = self->has_server_stamps || self->has_report;
    const player_relocation *moved = &self->relocation;
    bool is_arrival =
        moved->reason == UNSCORED_TELEPORT &&
        (!moved->has_place || distance_between(moved->place, update->place) < TOLERANCE_NUDGE);
    if (has_stamps && wire_stamp_is_newer(update->stamps.teleport, known->teleport)) {
        return CAUSE_TELEPORT;
    }
    if (has_stamps && wire_stamp_is_newer(update->stamps.force_position, known->force_position)) {
        return CAUSE_FORCED;
    }
    if (was_reported(self, update->place)) {
        return CAUSE_ECHO;
    }
    return is_arrival ? CAUSE_TELEPORT : CAUSE_UPDATE;
}

static void learn_from_computed(player *self, position place, report_cause cause) {
    line_writer *out = follower_lines(&self->follower);
    server_view_learn(&self->view, line_writer_now(out), place, cause == CAUSE_ECHO);
    text sentence = {0};
    server_view_describe(&self->view, &sentence);
    if (sentence.size > 0 && line_writer_is_in_span(out)) {
        line_writer_remark(out, "server-position", text_string(&sentence));
    }
    text_free(&sentence);
}

/* ACE only sends back what it was told, so for any but a computing server that is the prediction.
 */
static void write_line(player *self, const server_position *update, report_cause cause) {
    line_writer *out = follower_lines(&self->follower);
    const predictor *ahead = &self->follower.predictor;
    unscored_reason reason = SCORED;
    if (cause == CAUSE_TELEPORT) {
        reason = UNSCORED_TELEPORT;
    } else if (!ahead->has_fix) {
        reason = UNSCORED_FIRST_REPORT;
    } else if (cause == CAUSE_UPDATE && self->control.is_active && !player_is_computed(self)) {
        reason = UNSCORED_SERVER_CONTROL;
    }
    if (reason != SCORED) {
        line_writer_add_unscored(out, self->follower.id, cause, reason, &update->place);
        return;
    }
    course predicted = {.body.place = player_last_place(self)};
    scored_sample scored = {.reported = update->place, .predicted = &predicted};
    double now = line_writer_now(out);
    if (player_is_computed(self)) {
        player_extend_way(self);
        predicted.body.place = server_view_predict(&self->view, now);
        scored.is_moving = server_view_is_moving(&self->view, now);
    } else {
        report_log_expect(&self->reports, now, &predicted.body.place);
    }
    line_writer_add_sample(out, self->follower.id, cause, &scored);
    if (player_is_computed(self) && self->relocation.reason != UNSCORED_TELEPORT) {
        learn_from_computed(self, update->place, cause);
    }
}

/* A server whose counter has started again is followed from there. But Turbine's now and then sent
 * positions that were minutes old, so from one that computes it must be near the player. */
static bool is_stale(player *self, const server_position *update, bool is_late) {
    if (!self->has_server_position || update->stamps.instance != self->server_stamps.instance ||
        !wire_stamp_is_newer(self->position_sequence, update->sequence)) {
        return false;
    }
    bool is_nearby = distance_between(player_last_place(self), update->place) <
                     self->speed * (float)TOLERANCE_ANSWER + TOLERANCE_COAST;
    if (!is_late && (!player_is_computed(self) || is_nearby)) {
        self->position_sequence = update->sequence;
    }
    return true;
}

void player_hear_position(player *self, const server_position *update, bool is_late) {
    line_writer *out = follower_lines(&self->follower);
    double now = line_writer_now(out);
    report_cause cause = find_cause(self, update);
    if (is_stale(self, update, is_late)) {
        line_writer_add_unscored(out, self->follower.id, cause, UNSCORED_STALE_SEQUENCE,
                                 &update->place);
        return;
    }
    write_line(self, update, cause);
    report_log_answer(&self->reports, now, update->place);
    self->server_stamps = update->stamps;
    self->position_sequence = update->sequence;
    self->has_server_stamps = self->has_server_position = true;
    if (!self->follower.predictor.has_fix) {
        return;
    }
    predictor_hear_position(&self->follower.predictor, now, update->place);
    if (cause == CAUSE_TELEPORT && update->stamps.teleport != self->stamps.teleport) {
        self->relocation = (player_relocation){UNSCORED_TELEPORT, true, update->place};
    } else if (cause == CAUSE_FORCED) {
        self->relocation = (player_relocation){UNSCORED_FORCED, true, update->place};
    } else if (cause == CAUSE_UPDATE && !player_is_computed(self) &&
               distance_between(player_last_place(self), update->place) > TOLERANCE_NUDGE) {
        /* Unlike retail, this client may go there. */
        follower_expect_delay(&self->follower, now);
    }
}
