#include "proxy/analysis/compare/messages/arrival.h"

#include "proxy/game/retail/retail.h"

enum { LOGIN_COMPLETE = 0x00A1 };

void arrival_see(arrival_watch *self, const message *received) {
    if (received->envelope == ENVELOPE_ACTION) {
        self->is_awaited &= received->opcode != LOGIN_COMPLETE;
    } else if (received->opcode == WIRE_PLAYER_CREATE || received->opcode == WIRE_PLAYER_TELEPORT) {
        *self = (arrival_watch){.is_awaited = true};
    }
}

/* Retail can already move while the portal fades. */
void arrival_check(arrival_watch *self, check_context *context, size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *before = sent_log_placed_before(&context->log, number);
    if (!self->is_awaited || !before || !context->link.is_whole ||
        vec3_length(position_offset(before->seen.place, sent->seen.place)) < TOLERANCE_NUDGE) {
        return;
    }
    self->seconds_moving += fmin(sent->seen.time - before->seen.time, RETAIL_REPORT_INTERVAL);
    if (self->seconds_moving > 2 * check_patience(context)) {
        finding *out = check_start(context, FINDING_CADENCE, FINDING_NOTE, &sent->seen);
        finding_cause(out, "no-login-complete");
        field_add_text(&out->tree, "pattern", "no-login-complete");
        finding_add_mismatch(out, "name", "nothing", "LoginComplete");
        check_send(context, "The client moves about, and has not sent LoginComplete since it "
                            "entered the world or was teleported. Until it does, ACE keeps the "
                            "player in portal space and drops its positions.");
        self->is_awaited = false;
    }
}
