#include "proxy/analysis/compare/messages/relays.h"

#include <limits.h>

#include "proxy/analysis/compare/messages/echoes.h"

verdict_topic relays_topic(answer_kind kind, size_t audience) {
    static const verdict_topic topics[] = {CHECK_MOTION_RELAY, CHECK_POSITION_ECHO,
                                           CHECK_JUMP_RELAY};
    return audience == AUDIENCE_SENDER ? topics[kind] : CHECK_OTHER_CLIENT;
}

static uint8_t *state_of(sent_report *sent, const answer *given) {
    return &sent->answers[given->audience][given->kind];
}

static bool is_ace(const check_context *context) {
    return server_traits_kind(&context->link.server) == SERVER_ACE;
}

/* The first report that was made within patience of `time`. */
static size_t first_recent(check_context *context, double time) {
    size_t number = context->log.count;
    while (number > sent_log_first(&context->log) &&
           time - sent_log_at(&context->log, number - 1)->seen.time < check_patience(context)) {
        number--;
    }
    return number;
}

static void raise_state(sent_report *sent, const answer *given, answer_state state) {
    if (*state_of(sent, given) < state) {
        *state_of(sent, given) = (uint8_t)state;
    }
}

/* ACE sends one position for all the reports that reach it in one tick. */
static void accept(relay_watch *self, check_context *context, const answer *given, size_t number) {
    sent_report *sent = sent_log_at(&context->log, number);
    if (*state_of(sent, given) == ANSWER_DOUBTED) {
        self->repeated_at[given->audience][given->kind] = given->seen.time;
    }
    raise_state(sent, given, ANSWER_GIVEN);
    for (size_t other = first_recent(context, given->seen.time);
         given->kind == ANSWER_POSITION && other < context->log.count; other++) {
        sent_report *near = sent_log_at(&context->log, other);
        if (fabs(near->seen.time - sent->seen.time) < TOLERANCE_TIMING + check_noise(context)) {
            raise_state(near, given, ANSWER_DOUBTED);
        }
    }
    if (given->kind == ANSWER_POSITION) {
        self->misfits[given->audience][given->kind] = 0;
    }
    self->matched = number + 1;
    line_writer_count_check(context->out, relays_topic(given->kind, given->audience), NULL);
}

/* The answer to a report that was itself at fault is whatever comes. */
static bool fits(check_context *context, const answer *given, size_t number) {
    sent_report *sent = sent_log_at(&context->log, number);
    bool takes_any = sent->is_malformed && *state_of(sent, given) != ANSWER_GIVEN &&
                     (given->kind != ANSWER_POSITION || !sent->report.has_place);
    return answer_is_called_for(given->kind, sent) &&
           (takes_any || answer_faults(context, given, number, NULL) == 0);
}

/* ACE relays motions in order, so none can be for a report before the last that it has relayed. */
static size_t first_possible(check_context *context, const answer *given) {
    size_t first = sent_log_first(&context->log);
    if (given->kind != ANSWER_MOTION || !is_ace(context) ||
        check_is_troubled(context, given->seen.time - check_patience(context))) {
        return first;
    }
    size_t number = context->log.count;
    while (number > first &&
           *state_of(sent_log_at(&context->log, number - 1), given) != ANSWER_GIVEN) {
        number--;
    }
    return number > first ? number - 1 : first;
}

/* The oldest recent report that it fits and that awaits it. Failing that, one that has been
 * answered already, or an older one: the server may have been held up, or repeat itself. */
static bool match(relay_watch *self, check_context *context, const answer *given) {
    sent_log *log = &context->log;
    size_t recent = first_recent(context, given->seen.time);
    size_t first = first_possible(context, given);
    for (size_t number = recent > first ? recent : first; number < log->count; number++) {
        if (*state_of(sent_log_at(log, number), given) != ANSWER_GIVEN &&
            fits(context, given, number)) {
            accept(self, context, given, number);
            return true;
        }
    }
    bool is_newest = true;
    for (size_t number = log->count; number-- > first;) {
        sent_report *sent = sent_log_at(log, number);
        bool was_given = *state_of(sent, given) == ANSWER_GIVEN;
        if (!answer_is_called_for(given->kind, sent)) {
            continue;
        }
        bool may_repeat = is_newest || given->kind == ANSWER_POSITION ||
                          context->out->moment.late || (number >= recent && !is_ace(context));
        if ((!was_given || may_repeat) && fits(context, given, number)) {
            self->repeated_at[given->audience][given->kind] = given->seen.time;
            raise_state(sent, given, ANSWER_GIVEN);
            self->matched = number + 1;
            line_writer_count_check(context->out, relays_topic(given->kind, given->audience), NULL);
            return true;
        }
        if (was_given && !may_repeat) {
            return false;
        }
        is_newest = false;
    }
    return false;
}

static void raise_recent(check_context *context, const answer *given, answer_state state) {
    for (size_t number = first_recent(context, given->seen.time); number < context->log.count;
         number++) {
        sent_report *sent = sent_log_at(&context->log, number);
        raise_state(sent, given, state);
        sent->is_in_earshot[given->audience] = true;
    }
}

/* The report that a misfit was meant for: of those that await one, the latest that is most like it.
 */
static size_t find_partner(check_context *context, const answer *given) {
    size_t partner = SIZE_MAX;
    unsigned fewest = UINT_MAX;
    for (size_t number = first_recent(context, given->seen.time); number < context->log.count;
         number++) {
        sent_report *sent = sent_log_at(&context->log, number);
        bool is_after = sent->seen.packet > given->seen.packet;
        bool is_taken = *state_of(sent, given) == ANSWER_GIVEN &&
                        !(given->kind == ANSWER_POSITION && !given->is_stray &&
                          sent_report_is_at(sent, given->seen.place));
        if (!answer_is_called_for(given->kind, sent) || is_taken ||
            (is_after && (partner != SIZE_MAX || sent->seen.time - given->seen.time >
                                                     TOLERANCE_TIMING + check_noise(context)))) {
            continue;
        }
        unsigned faults = answer_faults(context, given, number, NULL);
        if (faults <= fewest) {
            fewest = faults;
            partner = number;
        }
    }
    return partner;
}

static const char *advice_for(const answer *given, const sent_report *sent) {
    if (given->kind == ANSWER_POSITION) {
        return "Other players see the body there. ACE sends back each report as it came.";
    }
    if (given->kind == ANSWER_VELOCITY) {
        return vec3_distance(given->velocity, sent->report.velocity) < TOLERANCE_ROUNDING
                   ? "That is the Jump's own velocity, in the body's axes. Turn it by the heading, "
                     "or others see every jump as if it faced north."
                   : "Others see the jump that this gives: the Jump's velocity, turned by the "
                     "body's heading.";
    }
    return ANSWER_MOTION_ADVICE;
}

static bool follows_client_fault(const check_context *context, answer_kind kind) {
    if (kind == ANSWER_POSITION) {
        return false;
    }
    if (check_has_named(context, FINDING_RAW_STATE, FINDING_FAULT)) {
        return true;
    }
    return kind == ANSWER_MOTION ? check_has_named(context, FINDING_CONTACT, FINDING_FAULT)
                                 : check_has_named(context, FINDING_JUMP_LAUNCH, FINDING_FAULT) ||
                                       check_has_named(context, FINDING_FACING, FINDING_FAULT);
}

/* Why a misfit may be no mistake, or NULL. */
static const char *find_excuse(check_context *context, const answer *given, size_t partner) {
    double time = given->seen.time;
    if (check_is_troubled(context, time)) {
        return CHECK_LINK_TROUBLE;
    }
    if (given->kind == ANSWER_POSITION && !is_ace(context)) {
        return "this server may give the player positions of its own";
    }
    if (partner == SIZE_MAX) {
        return "they answer no report in the capture";
    }
    if (follows_client_fault(context, given->kind)) {
        return CHECK_BAD_REPORT;
    }
    bool is_exact = is_ace(context) && given->kind != ANSWER_POSITION;
    bool is_near_order = given->ordered_at > time - TOLERANCE_ANSWER - check_noise(context);
    return !is_exact && given->kind != ANSWER_VELOCITY && is_near_order
               ? "the server was moving the body itself"
               : NULL;
}

void relays_name_false_relay(check_context *context, const answer *given) {
    context->has_reversed_flag = true;
    mismatch found = {"autonomous", shown_words("true"), shown_words("false")};
    line_writer_count_check(context->out, CHECK_MOTION_RELAY, NULL);
    check_start_mismatch(context, FINDING_RELAY_MISMATCH, FINDING_FAULT, &given->seen, &found);
    check_send(context, "This is an order of the server's own. A client ignores a motion of its "
                        "player that is marked as coming from itself.");
}

static void judge_misfit(relay_watch *self, check_context *context, const answer *given) {
    if (given->raises_control && !check_is_troubled(context, given->seen.time)) {
        relays_name_false_relay(context, given);
        return;
    }
    size_t partner = find_partner(context, given);
    const char *excuse = find_excuse(context, given, partner);
    unsigned *misfits = &self->misfits[given->audience][given->kind];
    mismatch found;
    line_writer_count_check(context->out, relays_topic(given->kind, given->audience), excuse);
    bool is_wrong = !excuse && answer_faults(context, given, partner, &found) > 0;
    if (is_wrong) {
        raise_state(sent_log_at(&context->log, partner), given, ANSWER_GIVEN);
        ++*misfits;
    }
    /* ACE sets a body down now and then, and another server's view of it can lag. */
    if (given->kind == ANSWER_POSITION && (!is_wrong || *misfits < CHECK_HABIT)) {
        if (given->is_stray && given->audience == AUDIENCE_SENDER) {
            echoes_name_stray(context, &given->seen, given->reported);
        }
        return;
    }
    if (!is_wrong) {
        return;
    }
    bool is_sure = is_ace(context) || *misfits > 1 || given->kind == ANSWER_VELOCITY;
    finding *out =
        check_start_mismatch(context, FINDING_RELAY_MISMATCH,
                             is_sure ? FINDING_FAULT : FINDING_NOTE, &given->seen, &found);
    const sent_report *sent = sent_log_at(&context->log, partner);
    field_add_integer(&out->tree, "report", (int64_t)sent->seen.packet);
    check_add_audience(context, given->audience);
    check_send(context, advice_for(given, sent));
}

static answer *doubt_at(relay_watch *self, size_t index) {
    return &self->doubts[(self->first_doubt + index) % RELAY_DOUBTS];
}

static void judge_oldest(relay_watch *self, check_context *context, bool had_time) {
    const answer *oldest = doubt_at(self, 0);
    if (oldest->kind != ANSWER_KINDS && had_time) {
        judge_misfit(self, context, oldest);
    } else if (oldest->kind != ANSWER_KINDS) {
        line_writer_count_check(context->out, relays_topic(oldest->kind, oldest->audience),
                                "too many came at once that fit no report");
    }
    self->first_doubt++;
    self->doubt_count--;
}

void relays_hear(relay_watch *self, check_context *context, const answer *given) {
    self->matched = 0;
    bool is_matched = match(self, context, given);
    raise_recent(context, given, is_matched ? ANSWER_FOLLOWED : ANSWER_DOUBTED);
    if (is_matched) {
        return;
    }
    if (given->kind == ANSWER_POSITION &&
        server_traits_kind(&context->link.server) == SERVER_COMPUTES) {
        line_writer_count_check(context->out, relays_topic(given->kind, given->audience),
                                "this server gives the player positions of its own");
        return;
    }
    if (self->doubt_count == RELAY_DOUBTS) {
        judge_oldest(self, context,
                     given->seen.time - doubt_at(self, 0)->seen.time > TOLERANCE_ANSWER);
    }
    *doubt_at(self, self->doubt_count++) = *given;
}

bool relays_hear_order(check_context *context, const answer *given, uint16_t stamp) {
    for (size_t number = first_recent(context, given->seen.time); number < context->log.count;
         number++) {
        sent_report *sent = sent_log_at(&context->log, number);
        bool is_same_control = stamp == sent->report.stamps.server_control;
        if (given->movement.type == WIRE_INTERPRETED && answer_is_called_for(ANSWER_MOTION, sent) &&
            *state_of(sent, given) != ANSWER_GIVEN && !sent->is_taken_for_order &&
            (is_same_control || given->movement.style == WIRE_INVALID_COMMAND) &&
            answer_faults(context, given, number, NULL) == 0) {
            sent->is_taken_for_order = true;
            return true;
        }
    }
    raise_recent(context, given, ANSWER_FOLLOWED);
    return false;
}

void relays_excuse(check_context *context, const answer *given) {
    raise_recent(context, given, ANSWER_DOUBTED);
}

void relays_offer(relay_watch *self, check_context *context, size_t number) {
    sent_report *sent = sent_log_at(&context->log, number);
    /* What looked like a repeat may have been its answer, and have overtaken it. */
    for (size_t audience = 0; audience < AUDIENCE_LIMIT; audience++) {
        for (answer_kind kind = 0; kind < ANSWER_KINDS; kind++) {
            if (kind != ANSWER_POSITION && sent->seen.time - self->repeated_at[audience][kind] <
                                               TOLERANCE_HITCH + check_noise(context)) {
                sent->answers[audience][kind] = ANSWER_DOUBTED;
            }
        }
    }
    for (size_t index = 0; index < self->doubt_count; index++) {
        answer *held = doubt_at(self, index);
        if (held->kind == ANSWER_KINDS || *state_of(sent, held) == ANSWER_GIVEN ||
            !fits(context, held, number)) {
            continue;
        }
        /* ACE's motion came early only if the link can have made it so, or none was due. */
        if (held->kind == ANSWER_MOTION && is_ace(context) &&
            !check_is_troubled(context, held->seen.time) &&
            sent->seen.time - held->seen.time > TOLERANCE_HITCH + check_noise(context) &&
            find_partner(context, held) != SIZE_MAX) {
            continue;
        }
        if (held->is_stray && held->audience == AUDIENCE_SENDER) {
            context->link.server.strays--;
            context->link.server.unbidden -= held->is_unbidden;
        }
        accept(self, context, held, number);
        held->kind = ANSWER_KINDS;
    }
}

void relays_expire(relay_watch *self, check_context *context, double time) {
    while (self->doubt_count > 0 && time - doubt_at(self, 0)->seen.time > check_patience(context)) {
        judge_oldest(self, context, true);
    }
}
