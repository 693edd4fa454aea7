#include "proxy/analysis/compare/messages/walk_to.h"

/* Degrees that a body can turn in the frames that a stalled client catches up on. */
#define TURN_COAST ((float)(TOLERANCE_HITCH / TOLERANCE_TICK) * 2 * TOLERANCE_TURN_FRAME)

void walk_to_hear(walk_to_watch *self, check_context *context, const wire_message *given) {
    uint32_t type = given->movement.type;
    if (given->autonomous) {
        return;
    }
    *self = (walk_to_watch){.is_under_way = type != WIRE_INTERPRETED,
                            .is_turn = type == WIRE_TURN_TO_OBJECT || type == WIRE_TURN_TO_HEADING,
                            .stamp = given->sequences.server_control,
                            .since = check_now(context)};
    if (self->is_under_way) {
        line_writer_count_check(context->out, CHECK_WALK_TO, NULL);
    }
}

/* Retail also repeats its keys when the chat bar opens, but not at once in answer to the order. */
static void name_cancel(const walk_to_watch *self, check_context *context, float walked,
                        float turned) {
    double delay = self->cancel.time - self->since;
    bool is_reply = delay < TOLERANCE_ANSWER;
    finding *out = check_start(context, FINDING_CANCELLED_MOVE,
                               is_reply ? FINDING_FAULT : FINDING_NOTE, &self->cancel);
    finding_add_mismatch(out, "name", "MoveToState", "nothing");
    finding_add_seconds(out, "delay", delay);
    finding_add_metres(out, "walked", walked);
    text_printf(&out->summary, "A MoveToState with no key came %.2f s into the server's ", delay);
    if (self->is_turn) {
        finding_add_degrees(out, "turned", turned);
        text_printf(&out->summary, "turn-to, and the body turned on for %.0f degrees. ",
                    (double)turned);
    } else {
        text_printf(&out->summary, "walk-to, and the body walked on for %.1f m. ", (double)walked);
    }
    check_send(context, "ACE and GDLE end such a move, and the use that it was for, at any "
                        "MoveToState. Retail sends only positions until a key is pressed.");
}

void walk_to_check(walk_to_watch *self, check_context *context, size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *before = sent_log_at(&context->log, number - 1);
    const client_report *report = &sent->report;
    if (!self->is_under_way || wire_stamp_is_newer(self->stamp, report->stamps.server_control)) {
        return;
    }
    if (sent->is_malformed || !report->on_ground || report->stamps.server_control != self->stamp ||
        (before && (before->report.stamps.teleport != report->stamps.teleport ||
                    before->report.stamps.force_position != report->stamps.force_position)) ||
        check_is_troubled(context, self->since)) {
        self->is_under_way = false;
        return;
    }
    float walked = vec3_length(vec3_horizontal(position_offset(self->cancel.place, report->place)));
    float turned = fabsf(
        heading_difference(position_heading(report->place), position_heading(self->cancel.place)));
    /* The camera can turn an idle body at any time, so a turn counts only in the next report. */
    bool has_gone_on = self->is_turn
                           ? turned > TURN_COAST && before && sent_report_is_idle(before) &&
                                 self->cancel.time - self->since < TOLERANCE_HITCH &&
                                 report->kind == REPORT_POSITION
                           : walked > TOLERANCE_COAST + TOLERANCE_NUDGE;
    if (self->is_cancelled && has_gone_on) {
        name_cancel(self, context, walked, turned);
        self->is_under_way = false;
    } else if (sent_report_is_idle(sent) && !self->is_cancelled) {
        self->is_cancelled = true;
        self->cancel = sent->seen;
    } else if (report->kind != REPORT_POSITION && !sent_report_is_idle(sent)) {
        self->is_under_way = false;
    }
}
