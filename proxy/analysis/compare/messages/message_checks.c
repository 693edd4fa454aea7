#include "proxy/analysis/compare/messages/message_checks.h"

#include "proxy/analysis/compare/messages/malformed.h"
#include "proxy/analysis/compare/messages/reach.h"
#include "proxy/analysis/compare/messages/releases.h"
#include "proxy/game/retail/retail.h"

/* For which a player that another client was shown is surely still within its landblock's range. */
#define SECONDS_IN_SIGHT 10.0

enum { CHARACTER_LOG_OFF = 0xF653 };

void message_checks_init(message_checks *self, line_writer *out, const player *subject) {
    *self = (message_checks){.context = {out, subject, .link.troubled_at = -INFINITY,
                                         .ordered_at = -INFINITY, .teleported_at = -INFINITY}};
}

void message_checks_restart(message_checks *self) {
    message_checks_expire(self, INFINITY);
    check_link link = self->context.link;
    arrival_watch arrival = self->arrival;
    message_checks_init(self, self->context.out, self->context.player);
    self->arrival = arrival;
    self->context.link = link;
}

static void see_transport(message_checks *self, const event *happened) {
    static const char *const troubles[] = {"gap", "request-retransmit", "retransmission",
                                           "reject-retransmit"};
    check_link *link = &self->context.link;
    link->server.switches |= event_detail_is(happened, "kind", "server-switch");
    for (size_t i = 0; i < sizeof troubles / sizeof *troubles; i++) {
        if (event_detail_is(happened, "kind", troubles[i])) {
            link->troubled_at = check_now(&self->context);
        }
    }
}

bool message_checks_see(message_checks *self, const event *happened) {
    check_context *context = &self->context;
    bool is_lost = happened->type == EVENT_TRANSPORT && event_detail_is(happened, "kind", "gap");
    if (happened->link) {
        context->link.is_whole = happened->link->is_whole;
        context->link.overdue_at = fmax(
            context->link.overdue_at, (double)happened->link->overdue_t / MICROSECONDS_PER_SECOND);
    }
    if (happened->type == EVENT_MESSAGE) {
        context->link.heard_at[happened->direction == TO_SERVER ? FROM_CLIENT : FROM_SERVER] =
            check_now(context);
        arrival_see(&self->arrival, happened->message);
        self->is_leaving |= happened->message->opcode == CHARACTER_LOG_OFF;
        is_lost = malformed_check(context, happened);
    } else if (happened->type == EVENT_TRANSPORT) {
        see_transport(self, happened);
    }
    if (is_lost || (happened->type == EVENT_MESSAGE && happened->late)) {
        context->link.troubled_at = check_now(context);
    }
    if (is_lost && happened->direction == TO_SERVER) {
        self->lost_report = self->lost_keys = true;
    }
    return is_lost;
}

/* ---- What waits ---- */

static void check_waiting_jump(message_checks *self) {
    sent_log *log = &self->context.log;
    for (size_t number = log->count; self->has_waiting_jump && number-- > sent_log_first(log);) {
        if (sent_log_at(log, number)->report.kind == REPORT_JUMP) {
            jump_check(&self->jump, &self->context, number, self->lost_keys);
            break;
        }
    }
    self->has_waiting_jump = false;
}

static void settle_oldest(message_checks *self) {
    check_context *context = &self->context;
    size_t number = context->log.settled++;
    counters_settle(&self->counters, context, sent_log_at(&context->log, number));
    footing_settle(&self->footing, context, number);
    releases_settle(context, number);
    reach_settle(context, number);
    jump_check_unsent(&self->jump, context, number);
    missing_settle(&self->missing, context, number);
}

void message_checks_expire(message_checks *self, double time) {
    check_context *context = &self->context;
    sent_log *log = &context->log;
    if (self->has_waiting_jump &&
        time - sent_log_at(log, log->count - 1)->seen.time > TOLERANCE_HITCH) {
        check_waiting_jump(self);
    }
    cadence_end_burst(&self->cadence, context, time);
    relays_expire(&self->relays, context, time);
    while (log->settled < log->count &&
           time - sent_log_at(log, log->settled)->seen.time > check_patience(context)) {
        settle_oldest(self);
    }
}

/* ---- From the client ---- */

/* The names come with any field that holds a command. */
static void learn_commands(check_context *context) {
    static const char *const paths[] = {"movement.style", "motion.current_style",
                                        "motion.forward_command", "motion.sidestep_command",
                                        "motion.turn_command"};
    for (size_t i = 0; !context->commands && i < sizeof paths / sizeof *paths; i++) {
        const field *node = field_find(context->out->moment.message->fields, paths[i]);
        context->commands = node ? node->names : NULL;
    }
}

static position last_place(check_context *context) {
    const sent_report *last = sent_log_placed_before(&context->log, context->log.count);
    return last ? last->report.place : (position){CELL_NONE, FRAME_IDENTITY};
}

static bool repeats_keys(sent_log *log, const client_report *report) {
    const sent_report *before = sent_log_before(log, log->count, REPORT_KEYS);
    return report->kind == REPORT_KEYS && before && report->actions.count == 0 &&
           report->long_jump == before->report.long_jump &&
           report->keys.hold == before->report.keys.hold &&
           !retail_is_key_event(&before->report.keys, &report->keys);
}

static const char *find_unanswerable(const message_checks *self) {
    const check_context *context = &self->context;
    const follower *subject = &context->player->follower;
    if (subject->id == 0) {
        return "no answer had yet shown which object is the player";
    }
    if (self->is_leaving) {
        return "the player was logging off"; /* ACE holds a PK for a while, and ignores its keys */
    }
    return scene_is_hidden(subject->scene, subject->id, check_now(context) - TOLERANCE_ANSWER)
               ? "the player was in portal space"
               : NULL;
}

void message_checks_report(message_checks *self, const wire_message *given,
                           const client_report *report, bool is_possible) {
    check_context *context = &self->context;
    sent_log *log = &context->log;
    learn_commands(context);
    sent_report sent = {
        .report = *report,
        .seen = check_sighting(context, report->has_place ? report->place : last_place(context)),
        .is_malformed = !is_possible,
        .is_repeat = repeats_keys(log, report),
        .unanswerable = find_unanswerable(self),
    };
    for (size_t audience = AUDIENCE_SENDER + 1; audience < AUDIENCE_LIMIT; audience++) {
        sent.is_in_earshot[audience] = sent.seen.time < self->in_sight_until[audience];
    }
    bool was_overtaken = counters_check(&self->counters, context, &sent);
    if (!was_overtaken || report->kind == REPORT_JUMP) {
        check_waiting_jump(self);
    }
    if (!is_possible) {
        impossible_name(&self->impossible, context, given);
    } else if (report->kind == REPORT_KEYS) {
        raw_state_check(&self->raw_state, context, given, &sent);
    }
    if (log->count - log->settled == SENT_LOG_SIZE - 1) {
        sent_log_at(log, log->settled)->unanswerable = "they came too fast to wait for";
        settle_oldest(self);
    }
    size_t number = sent_log_add(log, &sent, was_overtaken);
    footing_check(&self->footing, context, given, number);
    relays_offer(&self->relays, context, number);
    if (!was_overtaken) {
        walk_to_check(&self->walk_to, context, number);
        echoes_check_pace(&self->echoes, context, number);
        arrival_check(&self->arrival, context, number);
        self->lost_keys &= report->kind != REPORT_KEYS;
    }
    self->has_waiting_jump |= report->kind == REPORT_JUMP;
    self->is_report_fresh = !was_overtaken;
    self->has_new_report = true;
}

void message_checks_reported(message_checks *self) {
    check_context *context = &self->context;
    if (self->is_report_fresh) {
        cadence_check(&self->cadence, context, context->log.count - 1, self->lost_report);
        releases_check(context, context->log.count - 1);
        reach_check(context, context->log.count - 1);
        self->lost_report = false;
    } else {
        line_writer_count_check(context->out, CHECK_CADENCE, CHECK_LINK_TROUBLE);
    }
}

/* ---- From the server ---- */

/* False if it holds an impossible value, which has had its error line. */
static bool read_answer(check_context *context, const wire_message *given, answer_kind kind,
                        answer *heard) {
    position reported = last_place(context);
    *heard = (answer){kind, .seen = check_sighting(context, reported), .reported = reported,
                      .ordered_at = context->ordered_at, .movement = given->movement};
    if (kind != ANSWER_POSITION) {
        return read_velocity(given, &heard->velocity, &(failure){0});
    }
    bool is_possible = read_position(given->position, &heard->seen.place, &(failure){0});
    heard->is_stray = !sent_log_has_place(&context->log, heard->seen.place);
    return is_possible;
}

static void hear_position(message_checks *self, const wire_message *given, answer *heard,
                          bool is_current) {
    check_context *context = &self->context;
    server_traits *server = &context->link.server;
    bool is_relocation = echoes_is_relocation(&self->echoes, context, given);
    bool is_arriving = heard->reported.cell == CELL_NONE ||
                       sent_log_at(&context->log, context->log.count - 1)->report.stamps.teleport !=
                           given->sequences.teleport;
    self->relays.matched = 0;
    if (!heard->is_stray || !(is_relocation || is_arriving)) {
        heard->is_unbidden = !self->has_new_report;
        server->echoes += !heard->is_stray;
        server->strays += heard->is_stray;
        server->unbidden += heard->is_stray && heard->is_unbidden;
        relays_hear(&self->relays, context, heard);
        own_positions_check(&self->own_positions, context, heard);
    } else {
        relays_excuse(context, heard);
        arrival_hear(&self->arrival, context, given);
    }
    self->has_new_report = false;
    if (is_current) {
        echoes_check_position(&self->echoes, context, given, heard, self->relays.matched);
    }
}

/* `control` is as it was before this motion. */
static void hear_motion(message_checks *self, const wire_message *given, const answer *heard,
                        bool is_current, const stamp_watch *control) {
    check_context *context = &self->context;
    bool is_interpreted = given->movement.type == WIRE_INTERPRETED;
    if (is_current) {
        raw_state_hear(&self->raw_state, given);
        walk_to_hear(&self->walk_to, context, given);
    }
    if (!given->autonomous) {
        context->ordered_at = heard->seen.time;
        if (!relays_hear_order(context, heard, given->sequences.server_control) && is_current) {
            server_stamps_check_control(&self->server_stamps, context, given, control);
        }
    } else if (is_interpreted) {
        relays_hear(&self->relays, context, heard);
        if (self->relays.matched != 0) {
            echoes_check_motion(&self->echoes, context, heard, self->relays.matched - 1);
            server_stamps_check_control(&self->server_stamps, context, given, control);
        }
    } else {
        relays_name_false_relay(context, heard);
    }
}

static bool carries(const wire_message *given, answer_kind kind) {
    static const wire_opcode opcodes[] = {WIRE_UPDATE_MOTION, WIRE_UPDATE_POSITION,
                                          WIRE_VECTOR_UPDATE};
    return given->opcode == opcodes[kind] ||
           (given->opcode == WIRE_POSITION_AND_MOVEMENT && kind != ANSWER_VELOCITY);
}

static void hear_update(message_checks *self, const wire_message *given, answer_kind kind) {
    check_context *context = &self->context;
    if (kind == ANSWER_MOTION) {
        learn_commands(context);
        server_traits_see_motion(&context->link.server, &given->movement);
    }
    bool is_current = sequences_check(&self->sequences, context, given, kind);
    answer heard;
    if (given->object_id != context->player->follower.id) {
        return;
    }
    if (!read_answer(context, given, kind, &heard)) {
        impossible_name(&self->impossible, context, given);
        relays_excuse(context, &heard);
        return;
    }
    stamp_watch control = self->counters.stamps[STAMP_SERVER_CONTROL];
    heard.raises_control = kind == ANSWER_MOTION && control.is_known &&
                           wire_stamp_is_newer(given->sequences.server_control, control.server);
    if (is_current && server_stamps_check_instance(&self->server_stamps, context, given)) {
        counters_hear(&self->counters, context, given, kind == ANSWER_POSITION && !heard.is_stray);
    }
    if (kind == ANSWER_POSITION) {
        hear_position(self, given, &heard, is_current);
    } else if (kind == ANSWER_MOTION) {
        hear_motion(self, given, &heard, is_current, &control);
    } else {
        echoes_check_spin(context, given, &heard);
        relays_hear(&self->relays, context, &heard);
    }
}

void message_checks_hear(message_checks *self, const wire_message *given) {
    check_context *context = &self->context;
    bool is_creation = given->opcode == WIRE_CREATE_OBJECT || given->opcode == WIRE_UPDATE_OBJECT;
    if (context->out->moment.message->envelope == ENVELOPE_ACTION) {
        raw_state_check_request(context, given);
    } else if (is_creation || given->opcode == WIRE_DELETE_OBJECT) {
        sequences_forget(&self->sequences, given->object_id);
    }
    if (is_creation && given->object_id == context->player->follower.id) {
        server_stamps_check_instance(&self->server_stamps, context, given);
        counters_hear(&self->counters, context, given, false);
        if (context->log.count == 0) {
            arrival_hear(&self->arrival, context, given);
            raw_state_hear(&self->raw_state, given);
        }
    } else if (given->opcode == WIRE_PLAYER_TELEPORT) {
        server_stamps_check_teleport(&self->server_stamps, context, given,
                                     &self->counters.stamps[STAMP_TELEPORT]);
    }
    for (answer_kind kind = 0; kind < ANSWER_KINDS; kind++) {
        if (carries(given, kind)) {
            hear_update(self, given, kind);
        }
    }
}

/* ---- To other clients ---- */

/* Ids repeat from server to server, so a session counts once it has been told of a place near one
 * that this one reported. */
static size_t find_audience(check_context *context, uint32_t session, bool may_join) {
    size_t vacant = AUDIENCE_SENDER;
    for (size_t audience = AUDIENCE_LIMIT; --audience > AUDIENCE_SENDER;) {
        if (context->audiences[audience] == session) {
            return audience;
        }
        vacant = context->audiences[audience] == 0 && may_join ? audience : vacant;
    }
    if (vacant != AUDIENCE_SENDER) {
        context->audiences[vacant] = session;
        sent_log_excuse(&context->log, vacant);
    }
    return vacant;
}

static void overhear_object(message_checks *self, const wire_message *given) {
    check_context *context = &self->context;
    position place;
    bool is_here = given->opcode == WIRE_CREATE_OBJECT && given->has_position &&
                   read_position(given->position, &place, &(failure){0}) &&
                   sent_log_is_near(&context->log, place, TOLERANCE_COAST);
    size_t audience = find_audience(context, context->out->moment.login, is_here);
    if (audience != AUDIENCE_SENDER) {
        sent_log_excuse(&context->log, audience);
        self->in_sight_until[audience] = is_here ? check_now(context) + SECONDS_IN_SIGHT : 0.0;
    }
}

void message_checks_overhear(message_checks *self, const wire_message *given,
                             const message_checks *told) {
    check_context *context = &self->context;
    if (given->opcode == WIRE_DELETE_OBJECT || given->opcode == WIRE_CREATE_OBJECT) {
        overhear_object(self, given);
    }
    for (answer_kind kind = 0; kind < ANSWER_KINDS; kind++) {
        answer heard;
        if (!carries(given, kind) || !read_answer(context, given, kind, &heard) ||
            (kind == ANSWER_MOTION &&
             (!given->autonomous || given->movement.type != WIRE_INTERPRETED))) {
            continue;
        }
        bool is_here = kind == ANSWER_POSITION &&
                       sent_log_is_near(&context->log, heard.seen.place, TOLERANCE_COAST);
        heard.audience = find_audience(context, context->out->moment.login, is_here);
        if (heard.audience == AUDIENCE_SENDER) {
            continue;
        }
        self->in_sight_until[heard.audience] = 0.0; /* from now on, its news shows whether it is */
        context->link.troubled_at = fmax(context->link.troubled_at, told->context.link.troubled_at);
        relays_hear(&self->relays, context, &heard);
        echoes_check_shared(&self->echoes, context, given, &heard, self->relays.matched);
    }
}
