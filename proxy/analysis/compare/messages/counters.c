#include "proxy/analysis/compare/messages/counters.h"

/* Seconds for which a report can cross the server's message on a link that is not stalled. */
#define CROSSING (3 * TOLERANCE_HITCH)

static const struct {
    const char *name, *harm;
} STAMPS[STAMP_KINDS] = {
    {"instance_sequence", "GDLE drops an AutonomousPosition with any other; ACE does not look. "
                          "Repeat the one in the player's CreateObject."},
    {"server_control_sequence",
     "It tells a server whether the report was made before or after its last order. ACE and GDLE "
     "do not look. Repeat the one in the player's last UpdateMotion."},
    {"teleport_sequence",
     "GDLE drops a report with an older one; ACE does not look. Repeat the one "
     "in the player's last UpdatePosition."},
    {"force_position_sequence", "GDLE drops a report with an older one; ACE does not look. Repeat "
                                "the one in the player's last UpdatePosition."},
};

static uint16_t stamp_of(const sent_report *sent, stamp_kind which) {
    const body_stamps *all = &sent->report.stamps;
    const uint16_t stamps[] = {all->instance, all->server_control, all->teleport,
                               all->force_position};
    return stamps[which];
}

static const sent_report *latest(check_context *context) {
    return sent_log_at(&context->log, context->log.count - 1);
}

static void hear_stamp(counter_watch *self, check_context *context, stamp_kind which,
                       uint16_t value, bool is_answer) {
    stamp_watch *stamp = &self->stamps[which];
    const sent_report *last = latest(context);
    if (!stamp->is_known || wire_stamp_is_newer(value, stamp->server)) {
        if (!stamp->is_known || !last || stamp_of(last, which) == stamp->server) {
            stamp->due_since = check_now(context);
        }
        stamp->is_in_doubt |= is_answer;
        stamp->is_known = true;
        stamp->server = value;
    } else if (is_answer && value == stamp->server) {
        stamp->is_in_doubt = false;
    }
    if (value == stamp->server) {
        stamp->heard_at = check_now(context);
    }
}

void counters_hear(counter_watch *self, check_context *context, const wire_message *given,
                   bool is_echo) {
    const wire_sequences *all = &given->sequences;
    bool is_creation = given->opcode == WIRE_CREATE_OBJECT || given->opcode == WIRE_UPDATE_OBJECT;
    const stamp_watch *instance = &self->stamps[STAMP_INSTANCE];
    if (instance->is_known && instance->server != all->instance) {
        *self = (counter_watch){0};
    }
    hear_stamp(self, context, STAMP_INSTANCE, all->instance, false);
    if (is_creation || given->has_movement) {
        hear_stamp(self, context, STAMP_SERVER_CONTROL, all->server_control, given->autonomous);
    }
    if (is_creation || given->has_position) {
        hear_stamp(self, context, STAMP_TELEPORT, all->teleport, is_echo);
        hear_stamp(self, context, STAMP_FORCE_POSITION, all->force_position, is_echo);
    }
}

void counters_describe(check_context *context, finding_severity severity, finding_party party,
                       const sighted_message *seen, const char *counter, uint32_t from,
                       uint32_t to) {
    finding *out = check_start(context, FINDING_SEQUENCE, severity, seen);
    finding_blame(out, party);
    field_add_text(&out->tree, "source", finding_party_name(party));
    field_add_text(&out->tree, "counter", counter);
    field_add_integer(&out->tree, "from", from);
    field_add_integer(&out->tree, "to", to);
    finding_add_mismatch(out, counter, shown_number(to).text, shown_number(from + 1.0).text);
    text_printf(&out->summary, "The %s's %s ", finding_party_name(party), counter);
    if (from == to) {
        text_printf(&out->summary, "stayed at %lu. ", (unsigned long)to);
    } else {
        text_printf(&out->summary, "went back from %lu to %lu. ", (unsigned long)from,
                    (unsigned long)to);
    }
}

/* Retail itself packs the actions of one frame in any order. */
static bool was_overtaken(check_context *context, const sent_report *sent,
                          const sent_report *last) {
    uint32_t order = sent->report.order;
    if (context->out->moment.late || !ordering_is_before(order, last->report.order)) {
        return ordering_is_before(order, last->report.order);
    }
    for (size_t number = sent_log_first(&context->log); number < context->log.count; number++) {
        if (sent_log_at(&context->log, number)->report.order == order) {
            return false;
        }
    }
    return sent->seen.time - last->seen.time < TOLERANCE_TIMING + check_noise(context) &&
           last->report.order - order < SENT_LOG_SIZE;
}

/* In an excerpt with no PlayerCreate. A character's first report is made in the air. */
static bool is_new_login(check_context *context, const sent_report *sent, const sent_report *last) {
    return sent->seen.time - last->seen.time > check_patience(context) &&
           (sent->report.stamps.instance != last->report.stamps.instance ||
            (!sent->report.on_ground &&
             ordering_is_before(sent->report.order, last->report.order)));
}

static void check_progress(check_context *context, const sent_report *sent,
                           const sent_report *last) {
    if (!ordering_is_before(last->report.order, sent->report.order)) {
        counters_describe(context, FINDING_FAULT, BLAME_CLIENT, &sent->seen, "order_sequence",
                          last->report.order, sent->report.order);
        check_send(context, "Retail adds 1 for each action, so that those in one datagram can be "
                            "put in order. ACE and GDLE do not look.");
        return;
    }
    for (stamp_kind which = 0; which < STAMP_KINDS; which++) {
        if (wire_stamp_is_newer(stamp_of(last, which), stamp_of(sent, which))) {
            counters_describe(context, FINDING_FAULT, BLAME_CLIENT, &sent->seen, STAMPS[which].name,
                              stamp_of(last, which), stamp_of(sent, which));
            check_send(context, STAMPS[which].harm);
            return;
        }
    }
}

static void name_stamp(const counter_watch *self, check_context *context, const sent_report *sent,
                       stamp_kind which, finding_severity severity) {
    mismatch found = {STAMPS[which].name, shown_number(stamp_of(sent, which)),
                      shown_number(self->stamps[which].server)};
    if (!check_has_named(context, FINDING_SEQUENCE, FINDING_FAULT) &&
        !self->stamps[which].is_in_doubt) {
        check_start_mismatch(context, FINDING_STALE_STAMP, severity, &sent->seen, &found);
        check_send(context, STAMPS[which].harm);
    }
}

static void check_stamps(counter_watch *self, check_context *context, const sent_report *sent) {
    const sent_report *last = latest(context);
    const char *unchecked = NULL;
    for (stamp_kind which = 0; which < STAMP_KINDS; which++) {
        stamp_watch *stamp = &self->stamps[which];
        if (!stamp->is_known || !wire_stamp_is_newer(stamp->server, stamp_of(sent, which))) {
            continue;
        }
        if (last && stamp_of(last, which) != stamp_of(sent, which)) {
            stamp->due_since = fmax(stamp->due_since, fmin(stamp->heard_at, sent->seen.time));
        }
        if (context->link.troubled_at >= sent->seen.time - check_patience(context)) {
            unchecked = CHECK_LINK_TROUBLE;
        } else if (sent->seen.time - stamp->due_since >
                   TOLERANCE_ANSWER + CROSSING + check_noise(context)) {
            name_stamp(self, context, sent, which, FINDING_FAULT);
        }
    }
    if (!self->stamps[STAMP_INSTANCE].is_known) {
        unchecked = "the server had not yet sent the player's";
    }
    line_writer_count_check(context->out, CHECK_STAMPS, unchecked);
}

bool counters_check(counter_watch *self, check_context *context, const sent_report *sent) {
    const sent_report *last = latest(context);
    line_writer_count_check(context->out, CHECK_ORDER, NULL);
    if (last && was_overtaken(context, sent, last)) {
        line_writer_count_check(context->out, CHECK_STAMPS, CHECK_LINK_TROUBLE);
        return true;
    }
    if (last && is_new_login(context, sent, last)) {
        *self = (counter_watch){0};
    } else if (last && last->seen.spare == 0) {
        check_progress(context, sent, last);
    }
    check_stamps(self, context, sent);
    return false;
}

void counters_settle(const counter_watch *self, check_context *context, const sent_report *sent) {
    const sent_report *last = latest(context);
    double time = sent->seen.time;
    if (stamp_of(last, STAMP_INSTANCE) != stamp_of(sent, STAMP_INSTANCE) ||
        check_is_troubled(context, time)) {
        return;
    }
    for (stamp_kind which = 0; which < STAMP_KINDS; which++) {
        const stamp_watch *stamp = &self->stamps[which];
        if (!stamp->is_known) {
            continue;
        }
        if (wire_stamp_is_newer(stamp_of(sent, which), stamp->server) &&
            stamp->heard_at > time + TOLERANCE_ANSWER + check_noise(context)) {
            name_stamp(self, context, sent, which, FINDING_FAULT);
        } else if (sent == last && wire_stamp_is_newer(stamp->server, stamp_of(sent, which)) &&
                   time - stamp->due_since > CROSSING + check_noise(context) &&
                   !check_has_named(context, FINDING_STALE_STAMP, FINDING_FAULT)) {
            /* No later report shows whether it was only held up, as an instance cannot be. */
            name_stamp(self, context, sent, which,
                       which == STAMP_INSTANCE ? FINDING_FAULT : FINDING_NOTE);
        }
    }
}
