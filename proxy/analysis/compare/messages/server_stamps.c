#include "proxy/analysis/compare/messages/server_stamps.h"

static sighted_message sighting(check_context *context) {
    const sent_report *last = sent_log_placed_before(&context->log, context->log.count);
    return check_sighting(context, last ? last->seen.place : (position){CELL_NONE, FRAME_IDENTITY});
}

static bool is_in_doubt(const check_context *context) {
    return check_is_troubled(context, check_now(context));
}

bool server_stamps_check_instance(server_stamp_watch *self, check_context *context,
                                  const wire_message *given) {
    const sent_report *last = sent_log_at(&context->log, context->log.count - 1);
    uint16_t instance = given->sequences.instance;
    bool is_creation = given->opcode == WIRE_CREATE_OBJECT || given->opcode == WIRE_UPDATE_OBJECT;
    if (is_creation || (!self->is_created && last && last->report.stamps.instance == instance)) {
        self->is_created |= is_creation;
        self->is_confirmed = true;
        self->instance = instance;
    }
    if (!self->is_confirmed || instance == self->instance) {
        return true;
    }
    /* An excerpt may leave out a new login, which takes longer than an answer. */
    bool is_answer = last && last->report.stamps.instance == self->instance &&
                     check_now(context) - last->seen.time < TOLERANCE_ANSWER;
    if (is_in_doubt(context) || !(is_answer || (self->is_created && context->link.is_whole))) {
        return false;
    }
    sighted_message seen = sighting(context);
    mismatch found = {"instance_sequence", shown_number(instance), shown_number(self->instance)};
    check_start_mismatch(context, FINDING_RELAY_MISMATCH, FINDING_FAULT, &seen, &found);
    check_send(context, "A client acts only on messages for the instance that it was given. "
                        "Repeat the one in the player's CreateObject.");
    return false;
}

void server_stamps_check_control(server_stamp_watch *self, check_context *context,
                                 const wire_message *given, const stamp_watch *control) {
    uint16_t stamp = given->sequences.server_control;
    bool is_raised = wire_stamp_is_newer(stamp, control->server);
    unsigned *count = given->autonomous ? &self->raising_relays : &self->unraised_orders;
    if (!control->is_known || is_in_doubt(context)) {
        return;
    }
    *count = is_raised == given->autonomous ? *count + 1 : 0;
    if (*count < CHECK_HABIT || check_has_named(context, FINDING_RELAY_MISMATCH, FINDING_FAULT)) {
        return;
    }
    sighted_message seen = sighting(context);
    if (given->autonomous) {
        mismatch found = {"server_control_sequence", shown_number(stamp),
                          shown_number(control->server)};
        check_start_mismatch(context, FINDING_RELAY_MISMATCH, FINDING_NOTE, &seen, &found);
    } else {
        counters_describe(context, FINDING_NOTE, BLAME_SERVER, &seen, "server_control_sequence",
                          control->server, stamp);
    }
    check_send(context, "Raise it for each order of the server's own, and not for a relay. It "
                        "shows whether a report was made before or after the last order.");
}

/* ACE sends the new sequence here, and Turbine's servers sent the old one. */
void server_stamps_check_teleport(server_stamp_watch *self, check_context *context,
                                  const wire_message *given, const stamp_watch *teleport) {
    uint16_t stamp = given->sequences.teleport;
    bool is_stuck = isfinite(context->teleported_at) && stamp == self->teleport &&
                    stamp == teleport->server &&
                    check_now(context) - context->teleported_at > check_patience(context);
    self->teleport = stamp;
    context->teleported_at = check_now(context);
    if (!is_stuck || is_in_doubt(context)) {
        return;
    }
    sighted_message seen = sighting(context);
    counters_describe(context, FINDING_FAULT, BLAME_SERVER, &seen, "teleport_sequence",
                      teleport->server, stamp);
    check_send(context, "A client moves its player only for a newer one. Raise it for each "
                        "teleport, and repeat it in the positions that follow.");
}
