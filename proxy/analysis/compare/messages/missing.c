#include "proxy/analysis/compare/messages/missing.h"

#include "proxy/analysis/compare/messages/relays.h"

/* Of the keys that were held. Turbine's servers passed over one in twenty. */
enum { PASSED_OVER_ONE_IN = 6 };

static const struct {
    const char *name, *harm;
} ANSWERS[ANSWER_KINDS] = {
    {"UpdateMotion", "Others go on seeing the keys that were held before."},
    {"UpdatePosition",
     "Others are never corrected, and retail slows to a halt within 50 m of the last one. ACE is "
     "silent like this when it refuses a report: while teleporting, from indoors to indoors of "
     "another landblock, or over 50 m and two landblocks away."},
    {"VectorUpdate", "Others do not see the jump."},
};

/* ACE's blank motion before a jump, and its position for others after a MoveToState, are extras. */
static bool is_due(answer_kind kind, size_t audience, const sent_report *sent) {
    if (!answer_is_called_for(kind, sent) ||
        (kind == ANSWER_MOTION && sent->report.kind == REPORT_JUMP)) {
        return false;
    }
    return audience == AUDIENCE_SENDER ||
           (sent->is_in_earshot[audience] && sent->answers[AUDIENCE_SENDER][kind] == ANSWER_GIVEN &&
            (kind != ANSWER_POSITION || sent->report.kind == REPORT_POSITION));
}

static const char *find_excuse(const check_context *context, const sent_report *sent) {
    const check_link *link = &context->link;
    if (sent->unanswerable) {
        return sent->unanswerable;
    }
    if (sent->is_malformed) {
        return CHECK_BAD_REPORT;
    }
    if (check_is_troubled(context, sent->seen.time)) {
        return CHECK_LINK_TROUBLE;
    }
    /* ACE asks for a lost datagram only once two later ones have come, and answers none of them
     * until it has it. */
    if (link->overdue_at > sent->seen.time) {
        return "the server's acks show that a datagram had not reached it";
    }
    if (!link->is_whole && server_traits_kind(&link->server) == SERVER_UNKNOWN &&
        link->server.echoes < CHECK_HABIT) {
        return "the capture is an excerpt, and shows too little of the server";
    }
    double last_heard = fmax(link->heard_at[FROM_CLIENT], link->heard_at[FROM_SERVER]);
    return last_heard - sent->seen.time < TOLERANCE_HITCH + check_noise(context)
               ? "the capture ends too soon after the reports"
               : NULL;
}

/* ACE answers every motion and jump. Any server may pass over a position or two. */
static void judge(missing_watch *self, check_context *context, const sent_report *sent,
                  answer_kind kind, size_t audience) {
    answer_state state = sent->answers[audience][kind];
    unsigned *in_a_row = &self->in_a_row[audience][kind];
    bool is_strict = server_traits_kind(&context->link.server) == SERVER_ACE;
    if (state >= (is_strict ? ANSWER_DOUBTED : ANSWER_FOLLOWED)) {
        *in_a_row = 0;
        return;
    }
    const char *excuse = find_excuse(context, sent);
    if (kind == ANSWER_MOTION && context->has_reversed_flag) {
        excuse = "its relays could not be told from its orders";
    }
    line_writer_count_check(context->out, relays_topic(kind, audience), excuse);
    bool is_certain = kind == ANSWER_VELOCITY || (is_strict && kind == ANSWER_MOTION);
    unsigned needed = context->link.is_whole || !is_strict ? CHECK_HABIT : 2;
    if (excuse || (++*in_a_row < needed && !is_certain)) {
        return;
    }
    /* That an excerpt lacks a motion or two says little of the server. */
    if (kind == ANSWER_MOTION && !context->link.is_whole &&
        ++self->unrelayed[audience] < CHECK_HABIT) {
        return;
    }
    bool is_fault = context->link.is_whole && audience == AUDIENCE_SENDER &&
                    context->link.heard_at[FROM_SERVER] > sent->seen.time + TOLERANCE_HITCH &&
                    state == ANSWER_AWAITED &&
                    ((is_certain && is_strict) || *in_a_row >= CHECK_HABIT);
    if (!is_fault && check_has_named(context, FINDING_MISSING_RELAY, FINDING_FAULT)) {
        return;
    }
    finding *out = check_start(context, FINDING_MISSING_RELAY,
                               is_fault ? FINDING_FAULT : FINDING_NOTE, &sent->seen);
    finding_add_mismatch(out, "name", "nothing", ANSWERS[kind].name);
    finding_cause(out, ANSWERS[kind].name);
    field_add_integer(&out->tree, "reports", *in_a_row);
    text_printf(&out->summary, "No %s answered the client's %s", ANSWERS[kind].name,
                sent->seen.name);
    if (*in_a_row > 1) {
        text_printf(&out->summary, ", nor the %u before it", *in_a_row - 1);
    }
    text_add(&out->summary,
             context->link.is_whole ? ". " : ", unless this excerpt leaves that out. ");
    check_add_audience(context, audience);
    check_send(context, ANSWERS[kind].harm);
}

/* A server's own order can look like a relay by chance, but not twice running. */
static void judge_flag(missing_watch *self, check_context *context, const sent_report *sent) {
    line_writer_count_check(context->out, CHECK_MOTION_RELAY, NULL);
    if (++self->taken_for_orders < 2 || check_is_troubled(context, sent->seen.time)) {
        return;
    }
    context->has_reversed_flag = true;
    sighted_message seen = sent->seen;
    seen.name = ANSWERS[ANSWER_MOTION].name;
    mismatch found = {"autonomous", shown_words("false"), shown_words("true")};
    check_start_mismatch(context, FINDING_RELAY_MISMATCH, FINDING_FAULT, &seen, &found);
    check_send(context,
               "It relays the player's own keys. Marked as the server's, it takes the body "
               "away from them, so the client stutters or runs on.");
}

/* A server that computes the player may pass over a tap, but shows keys that stay down. */
static void judge_held_keys(missing_watch *self, check_context *context, size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *next = sent_log_at(&context->log, ++number);
    while (next && next->report.kind == REPORT_POSITION) {
        next = sent_log_at(&context->log, ++number);
    }
    if (server_traits_kind(&context->link.server) == SERVER_ACE || find_excuse(context, sent) ||
        context->ordered_at > sent->seen.time - check_patience(context) ||
        (next && next->seen.time - sent->seen.time < 2 * TOLERANCE_HITCH + check_noise(context))) {
        return;
    }
    self->held++;
    if (sent->answers[AUDIENCE_SENDER][ANSWER_MOTION] == ANSWER_FOLLOWED &&
        ++self->passed_over >= CHECK_HABIT + self->held / PASSED_OVER_ONE_IN) {
        finding *out = check_start(context, FINDING_MISSING_RELAY, FINDING_NOTE, &sent->seen);
        finding_add_mismatch(out, "name", "nothing", ANSWERS[ANSWER_MOTION].name);
        finding_cause(out, ANSWERS[ANSWER_MOTION].name);
        field_add_integer(&out->tree, "reports", self->passed_over);
        text_printf(&out->summary,
                    "Of %u MoveToStates whose keys were then held, %u came back "
                    "only as other keys. ",
                    self->held, self->passed_over);
        check_send(context, ANSWERS[ANSWER_MOTION].harm);
    }
}

void missing_settle(missing_watch *self, check_context *context, size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    bool is_relayed = sent->answers[AUDIENCE_SENDER][ANSWER_MOTION] == ANSWER_GIVEN;
    if (is_relayed) {
        self->taken_for_orders = 0;
    } else if (sent->is_taken_for_order) {
        judge_flag(self, context, sent);
    }
    /* ACE echoes nothing while a character arrives, and a pose that stays needs no echo. */
    const sent_report *before = sent_log_placed_before(&context->log, number);
    bool is_news =
        before && (!sent_report_is_at(before, sent->seen.place) ||
                   position_heading(before->seen.place) != position_heading(sent->seen.place));
    /* But once it has passed over some news, its silence at the reports that follow adds up. */
    is_news |= self->in_a_row[AUDIENCE_SENDER][ANSWER_POSITION] > 0 && context->link.is_whole &&
               server_traits_kind(&context->link.server) == SERVER_ACE;
    /* Nothing is lost with keys that the others already see. */
    bool has_new_keys = !sent->is_repeat && (before || !sent_report_is_idle(sent));
    const bool is_wanted[ANSWER_KINDS] = {has_new_keys && !sent->is_taken_for_order, is_news, true};
    if (sent->report.kind == REPORT_KEYS && is_wanted[ANSWER_MOTION]) {
        judge_held_keys(self, context, number);
    }
    for (size_t audience = 0; audience < AUDIENCE_LIMIT; audience++) {
        for (answer_kind kind = 0; kind < ANSWER_KINDS; kind++) {
            if (is_wanted[kind] && is_due(kind, audience, sent)) {
                judge(self, context, sent, kind, audience);
            }
        }
    }
}
