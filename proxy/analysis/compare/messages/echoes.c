#include "proxy/analysis/compare/messages/echoes.h"

#include "physics/motion/rates.h"
#include "proxy/analysis/compare/messages/footing.h"
#include "proxy/game/ace/ace.h"

/* ---- Snapping back ---- */

static void name_snap(check_context *context, const sighted_message *seen, position reported,
                      bool is_forced) {
    vec3 offset = position_offset(reported, seen->place);
    double distance = vec3_length(offset);
    if (reported.cell == CELL_NONE || distance < TOLERANCE_NUDGE) {
        return;
    }
    sighted_message from = *seen;
    from.place = reported;
    finding *out =
        check_start(context, FINDING_SNAP_BACK, is_forced ? FINDING_FAULT : FINDING_NOTE, &from);
    finding_add_metres(out, "distance", distance);
    finding_add_vector(out, "offset", offset);
    field_add_bool(&out->tree, "forced", is_forced);
    field_add_bool(&out->tree, "reported_earlier", sent_log_has_place(&context->log, seen->place));
    text_printf(&out->summary,
                "The server %s the body %.2f m from where the client last reported it. ",
                is_forced ? "forced" : "placed", distance);
    check_send(context, is_forced
                            ? "It refused that report. ACE does so when a body gains over 10 m "
                              "of height with no jump, and GDLE when a report is 10 m from "
                              "its own position."
                            : "Retail ignores a position with no new force_position_sequence, "
                              "but other players see the body there.");
}

void echoes_name_stray(check_context *context, const sighted_message *seen, position reported) {
    if (server_traits_kind(&context->link.server) != SERVER_COMPUTES &&
        !check_is_troubled(context, seen->time) &&
        context->ordered_at < seen->time - check_patience(context)) {
        name_snap(context, seen, reported, false);
    }
}

static const body_stamps *known_stamps(const echo_watch *self, check_context *context) {
    const sent_report *last = sent_log_at(&context->log, context->log.count - 1);
    if (self->has_stamps) {
        return &self->stamps;
    }
    return last ? &last->report.stamps : NULL;
}

bool echoes_is_relocation(const echo_watch *self, check_context *context,
                          const wire_message *given) {
    const body_stamps *known = known_stamps(self, context);
    return known && (wire_stamp_is_newer(given->sequences.teleport, known->teleport) ||
                     wire_stamp_is_newer(given->sequences.force_position, known->force_position));
}

/* ---- Positions ---- */

static void name_habit(check_context *context, const answer *heard, mismatch found,
                       const char *advice) {
    check_start_mismatch(context, FINDING_RELAY_MISMATCH, FINDING_FAULT, &heard->seen, &found);
    check_add_audience(context, heard->audience);
    check_send(context, advice);
}

/* A server that takes the body to be in the air has it rise or fall, or has heard of a jump. */
static void check_contact(echo_watch *self, check_context *context, const wire_message *given,
                          const answer *heard, size_t matched) {
    unsigned *airborne = &self->airborne[heard->audience];
    bool *was_grounded = &self->was_grounded[heard->audience];
    const sent_report *jump = sent_log_before(&context->log, context->log.count, REPORT_JUMP);
    const sent_report *sent = sent_log_at(&context->log, matched - 1);
    if (given->contact) {
        *airborne = 0;
        *was_grounded = true;
    } else if (sent && sent->report.on_ground && given->velocity.z == 0.0F &&
               (!jump || !*was_grounded ||
                heard->seen.time - jump->seen.time > check_patience(context)) &&
               !scene_is_hidden(context->player->follower.scene, given->object_id,
                                heard->seen.time - check_patience(context)) &&
               ++*airborne >= (*was_grounded ? CHECK_HABIT : 2)) {
        name_habit(context, heard, (mismatch){"contact", shown_words("false"), shown_words("true")},
                   ANSWER_CONTACT_ADVICE);
    }
}

static void check_stamps(echo_watch *self, check_context *context, const wire_message *given,
                         const answer *heard, const body_stamps *known) {
    const wire_sequences *now = &given->sequences;
    bool is_teleport = now->teleport != known->teleport;
    bool is_changed = is_teleport || now->force_position != known->force_position;
    if (!is_changed || heard->is_stray || now->instance != known->instance) {
        self->restamped = 0;
    } else if (++self->restamped >= CHECK_HABIT) {
        name_habit(context, heard,
                   (mismatch){is_teleport ? "teleport_sequence" : "force_position_sequence",
                              shown_number(is_teleport ? now->teleport : now->force_position),
                              shown_number(is_teleport ? known->teleport : known->force_position)},
                   "A newer one makes the client jump back to that position, so raise it only to "
                   "move the body.");
    }
    if (!is_teleport && wire_stamp_is_newer(now->force_position, known->force_position) &&
        self->restamped < CHECK_HABIT) {
        name_snap(context, &heard->seen, heard->reported, true);
    }
}

/* Once ACE has relayed a MoveToState's motion, it has no older position left to send. */
static void check_lag(echo_watch *self, check_context *context, const answer *heard,
                      size_t matched) {
    const sent_report *sent = sent_log_at(&context->log, self->relayed - 1);
    const sent_report *before =
        sent ? sent_log_placed_before(&context->log, self->relayed - 1) : NULL;
    size_t relayed = self->relayed;
    self->relayed = 0;
    if (!before || sent_report_has_pose(before, sent->seen.place) ||
        server_traits_kind(&context->link.server) != SERVER_ACE ||
        check_is_troubled(context, heard->seen.time)) {
        return;
    }
    if (matched >= relayed || !sent_report_has_pose(before, heard->seen.place)) {
        self->lagging = 0;
    } else if (++self->lagging >= CHECK_HABIT) {
        name_habit(context, heard,
                   (mismatch){"position", shown_vector(heard->seen.place.frame.origin),
                              shown_vector(sent->seen.place.frame.origin)},
                   "That is the report before, so others see the body up to a second behind. Take "
                   "the new position before sending it.");
    }
}

/* Whoever worked the position out, its cell must hold it. */
static void check_cell(echo_watch *self, check_context *context, const answer *heard) {
    position place = heard->seen.place;
    vec3 at = place.frame.origin;
    if (!cell_is_outdoor(place.cell) || footing_is_in_outdoor_cell(place) ||
        check_has_named(context, FINDING_WRONG_CELL, FINDING_FAULT)) {
        self->misplaced = 0;
    } else if (++self->misplaced >= CHECK_HABIT) {
        name_habit(context, heard,
                   (mismatch){"position.cell", shown_id(place.cell),
                              shown_id(cell_outdoor_at(place.cell, at.x, at.y))},
                   "That cell does not hold the position. Work it out again after each step.");
    }
}

void echoes_check_position(echo_watch *self, check_context *context, const wire_message *given,
                           const answer *heard, size_t matched) {
    const body_stamps *known = known_stamps(self, context);
    const wire_sequences *now = &given->sequences;
    if (known) {
        check_stamps(self, context, given, heard, known);
    }
    check_contact(self, context, given, heard, matched);
    check_lag(self, context, heard, matched);
    check_cell(self, context, heard);
    self->has_stamps = true;
    self->stamps = (body_stamps){now->instance, 0, now->teleport, now->force_position};
}

/* ---- Jumps ---- */

void echoes_check_spin(check_context *context, const wire_message *given, const answer *heard) {
    vec3 omega = {given->omega.x, given->omega.y, given->omega.z};
    if (vec3_length(vec3_horizontal(omega)) > TOLERANCE_FACTOR) {
        name_habit(context, heard,
                   (mismatch){"omega", shown_vector(omega), shown_vector(VEC3_ZERO)},
                   "A player stays upright, and others see this one tumble.");
    }
}

/* ---- Run rates ---- */

static void check_skills(check_context *context, const answer *heard, float rate) {
    float by_skills = context->player->rate.by_skills;
    if (by_skills > 0.0F && rate != RATES_RUN_AT_SKILL_800 &&
        fabsf(rate / by_skills - 1.0F) > 2 * TOLERANCE_PACE) {
        mismatch found = {"movement.state.forward_speed", shown_number(rate),
                          shown_number(by_skills)};
        bool is_sure = run_rate_refutes_server(&context->player->rate);
        finding *out =
            check_start_mismatch(context, FINDING_RELAY_MISMATCH,
                                 is_sure ? FINDING_FAULT : FINDING_NOTE, &heard->seen, &found);
        text_add(&out->summary,
                 "That is the run rate by the Run skill and burden that the server has sent, ");
        check_send(context, is_sure ? "and the body keeps to it. Others see it run at the wrong "
                                      "pace, and be corrected each second."
                                    : "if the skill's formula is the usual one.");
    }
}

/* A rate may change at any time, but hardly for just as long as the body is not running. */
static void check_run(echo_watch *self, check_context *context, const answer *heard, float rate) {
    float by_skills = context->player->rate.by_skills;
    if (context->has_odd_rate && fabsf(rate - self->run_rate) < TOLERANCE_FACTOR &&
        by_skills == self->skills_rate) {
        check_start_mismatch(context, FINDING_RELAY_MISMATCH,
                             self->odd_rates++ > 0 ? FINDING_FAULT : FINDING_NOTE, &self->odd,
                             &self->odd_speed);
        check_send(context, "That is by the run rate of the runs before and after it: backing is "
                            "-0.65 times the rate, and a sidestep 1.248 times it but at most 3.");
    }
    context->has_odd_rate = false;
    /* A speed that is left out counts as 1, which takes twice the burden that one can carry. */
    context->has_low_rate = by_skills > 0.0F ? rate < by_skills * (1.0F - 2 * TOLERANCE_PACE)
                                             : fabsf(rate - 1.0F) < TOLERANCE_FACTOR;
    self->run = heard->seen;
    self->run_rate = rate;
    self->skills_rate = by_skills;
    check_skills(context, heard, rate);
}

/* Where the relayed rate is already suspect, a body that outruns it shows the server to be wrong.
 */
void echoes_check_pace(const echo_watch *self, check_context *context, size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *before = sent_log_at(&context->log, number - 1);
    const sent_report *keys = sent_log_before(&context->log, number, REPORT_KEYS);
    if (!context->has_low_rate || !keys || keys->is_malformed || !before->report.has_place ||
        !sent->report.has_place || keys->report.keys.forward.command != MOTION_WALK_FORWARD ||
        keys->report.keys.sidestep.command != MOTION_NONE ||
        memcmp(&keys->report.stamps, &sent->report.stamps, sizeof(body_stamps)) != 0 ||
        check_is_troubled(context, before->seen.time)) {
        return;
    }
    double seconds = sent->seen.time - before->seen.time;
    double run =
        vec3_length(vec3_horizontal(position_offset(before->seen.place, sent->seen.place)));
    double least = run / MOTION_RUN_SPEED / (seconds + TOLERANCE_TIMING + check_noise(context));
    float most = self->skills_rate > 0.0F ? self->skills_rate : RATES_RUN_AT_SKILL_800;
    if (seconds > TOLERANCE_HITCH && least > self->run_rate * (1.0F + 2 * TOLERANCE_PACE) &&
        least < most) {
        mismatch found = {
            motion_field_name(MOTION_FIELD_FORWARD_SPEED, false), shown_number(self->run_rate),
            shown_number(self->skills_rate > 0.0F ? self->skills_rate
                                                  : run / MOTION_RUN_SPEED / seconds)};
        check_start_mismatch(context, FINDING_RELAY_MISMATCH, FINDING_FAULT, &self->run, &found);
        check_send(context, "The body runs faster than that, so others see it fall behind and "
                            "then leap. Give RunForward the player's run rate as its speed.");
    }
}

static void check_turn(check_context *context, const answer *heard, const sent_report *sent) {
    float speed = heard->movement.state.turn.speed;
    float expected = ace_relayed_movement(&sent->report, 1.0F).state.turn.speed;
    if (!sent->is_malformed && answer_has_walking_turn(&heard->movement, &sent->report) &&
        fabsf(speed - expected) > 2 * TOLERANCE_FACTOR) {
        mismatch found = {motion_field_name(MOTION_FIELD_TURN_SPEED, false), shown_number(speed),
                          shown_number(expected)};
        check_start_mismatch(context, FINDING_RELAY_MISMATCH, FINDING_NOTE, &heard->seen, &found);
        check_add_audience(context, heard->audience);
        check_send(context, "The run key makes a turn 1.5 times as fast, so others see the body "
                            "turn too slowly until its next position.");
    }
}

/* A slow link also brings a relay after the next keys, but not each time and however long after. */
static void check_staleness(echo_watch *self, check_context *context, const answer *heard,
                            size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    if (sent->report.kind != REPORT_KEYS || sent->is_repeat ||
        server_traits_kind(&context->link.server) == SERVER_COMPUTES) {
        return;
    }
    size_t last = context->log.count - 1;
    while (sent_log_at(&context->log, last)->report.kind != REPORT_KEYS) {
        last--;
    }
    const sent_report *newest = sent_log_at(&context->log, last);
    if (answer_faults(context, heard, last, NULL) == 0) {
        self->stale_motions = 0;
    } else if (newest->seen.time - sent->seen.time > TOLERANCE_ANSWER + check_noise(context) &&
               heard->seen.time - newest->seen.time < TOLERANCE_HITCH && !newest->is_repeat &&
               !check_is_troubled(context, sent->seen.time) &&
               ++self->stale_motions >= CHECK_HABIT) {
        name_habit(context, heard,
                   (mismatch){"movement.state", shown_words("the keys before"),
                              shown_words("the latest keys")},
                   "Others see each key press one press late. Take the new keys before relaying.");
    }
}

static void check_shared_rate(check_context *context, const answer *heard, size_t number) {
    sent_report *sent = sent_log_at(&context->log, number);
    sent->run_speeds[heard->audience] = heard->movement.state.forward.command == MOTION_RUN_FORWARD
                                            ? heard->movement.state.forward.speed
                                            : 0.0F;
    float own = sent->run_speeds[AUDIENCE_SENDER];
    for (size_t audience = AUDIENCE_SENDER + 1; own > 0.0F && audience < AUDIENCE_LIMIT;
         audience++) {
        float told = sent->run_speeds[audience];
        if ((heard->audience == AUDIENCE_SENDER || heard->audience == audience) && told > 0.0F &&
            fabsf(told / own - 1.0F) > TOLERANCE_PACE) {
            answer other = *heard;
            other.audience = audience;
            name_habit(context, &other,
                       (mismatch){motion_field_name(MOTION_FIELD_FORWARD_SPEED, false),
                                  shown_number(told), shown_number(own)},
                       "The runner itself was told that run rate. Send everyone the same motion.");
        }
    }
}

void echoes_check_motion(echo_watch *self, check_context *context, const answer *heard,
                         size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    const wire_motion *state = &heard->movement.state;
    float rate = answer_run_rate(&heard->movement, &sent->report.keys);
    self->relayed = sent->report.kind == REPORT_KEYS && sent->report.has_place ? number + 1 : 0;
    check_turn(context, heard, sent);
    check_shared_rate(context, heard, number);
    check_staleness(self, context, heard, number);
    if (rate == 0.0F || sent->is_malformed || context->out->moment.late) {
        return;
    }
    if (state->forward.command == MOTION_RUN_FORWARD) {
        check_run(self, context, heard, rate);
        return;
    }
    motion_state usual = motion_interpret(&sent->report.keys, self->run_rate);
    bool is_backing = state->forward.command == MOTION_WALK_FORWARD && state->forward.speed < 0.0F;
    float speed = is_backing ? state->forward.speed : state->sidestep.speed;
    float expected = is_backing ? usual.forward.speed : usual.sidestep.speed;
    if (self->run_rate > 0.0F && sent->report.keys.hold == MOTION_HOLD_RUN &&
        context->player->rate.by_skills == self->skills_rate &&
        fabsf(speed - expected) > TOLERANCE_PACE * fabsf(expected)) {
        context->has_odd_rate = true;
        self->odd = heard->seen;
        self->odd_speed = (mismatch){
            motion_field_name(is_backing ? MOTION_FIELD_FORWARD_SPEED : MOTION_FIELD_SIDESTEP_SPEED,
                              false),
            shown_number(speed), shown_number(expected)};
    }
}

/* ---- To other clients ---- */

/* Everyone knows a body by the same stamps, so those that its own client was last sent will do. */
static void check_shared_stamps(echo_watch *self, check_context *context, const wire_message *given,
                                const answer *heard) {
    const wire_sequences *told = &given->sequences;
    bool is_other_instance = told->instance != self->stamps.instance;
    unsigned *count = &self->misstamped[heard->audience][heard->kind];
    if (!self->has_stamps || check_is_troubled(context, heard->seen.time) ||
        !(is_other_instance ||
          (heard->kind == ANSWER_POSITION && told->teleport != self->stamps.teleport))) {
        *count = 0;
    } else if (++*count >= 2 * CHECK_HABIT) {
        name_habit(
            context, heard,
            (mismatch){
                is_other_instance ? "instance_sequence" : "teleport_sequence",
                shown_number(is_other_instance ? told->instance : told->teleport),
                shown_number(is_other_instance ? self->stamps.instance : self->stamps.teleport)},
            "A client ignores another instance, and makes the body leap for a new teleport. Send "
            "everyone the stamps that the player's own client gets.");
    }
}

void echoes_check_shared(echo_watch *self, check_context *context, const wire_message *given,
                         const answer *heard, size_t matched) {
    if (heard->kind == ANSWER_POSITION) {
        check_contact(self, context, given, heard, matched);
    } else if (heard->kind == ANSWER_VELOCITY) {
        echoes_check_spin(context, given, heard);
    } else if (matched != 0) {
        check_turn(context, heard, sent_log_at(&context->log, matched - 1));
        check_shared_rate(context, heard, matched - 1);
    }
    /* A client that gets no positions of its own is not kept up to date. */
    const sent_report *sent = sent_log_at(&context->log, matched - 1);
    if (sent && sent->report.stamps.instance == self->stamps.instance &&
        sent->report.stamps.teleport == self->stamps.teleport) {
        check_shared_stamps(self, context, given, heard);
    }
}
