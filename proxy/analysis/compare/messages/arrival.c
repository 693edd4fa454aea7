#include "proxy/analysis/compare/messages/arrival.h"

#include "physics/motion/rates.h"
#include "proxy/game/retail/retail.h"

enum { LOGIN_COMPLETE = 0x00A1 };

void arrival_see(arrival_watch *self, const message *received) {
    if (received->envelope == ENVELOPE_ACTION) {
        self->is_awaited &= received->opcode != LOGIN_COMPLETE;
    } else if (received->opcode == WIRE_PLAYER_CREATE || received->opcode == WIRE_PLAYER_TELEPORT) {
        self->is_awaited = true;
        self->seconds_moving = 0.0;
    }
}

void arrival_hear(arrival_watch *self, check_context *context, const wire_message *given) {
    const sent_report *last = sent_log_at(&context->log, context->log.count - 1);
    position place;
    if (given->has_position &&
        (!last || last->report.stamps.teleport != given->sequences.teleport) &&
        read_position(given->position, &place, &(failure){0})) {
        self->has_goal = true;
        self->goal = check_sighting(context, place);
        self->instance = given->sequences.instance;
        self->teleport = given->sequences.teleport;
    }
}

/* ACE minds only another landblock. The body may have run ever since, and fallen any distance. */
static void check_goal(arrival_watch *self, check_context *context, const sent_report *sent) {
    const body_stamps *stamps = &sent->report.stamps;
    if (!self->has_goal || !sent->report.has_place || stamps->instance != self->instance ||
        stamps->teleport != self->teleport) {
        return;
    }
    self->has_goal = false;
    position goal = self->goal.place;
    position place = sent->report.place;
    vec3 offset = position_offset(goal, place);
    double distance = vec3_length(vec3_horizontal(offset));
    double seconds = sent->seen.time - self->goal.time + check_noise(context);
    if (place.cell >> 16 == goal.cell >> 16 ||
        distance <
            CELL_SIZE * CELLS_PER_SIDE / 2 + MOTION_RUN_SPEED * RATES_RUN_AT_SKILL_800 * seconds ||
        check_is_troubled(context, self->goal.time) || check_has_any_fault(context)) {
        return;
    }
    bool is_only_cell = vec3_distance(place.frame.origin, goal.frame.origin) < CELL_SIZE;
    mismatch found = {"position.cell", shown_id(place.cell), shown_id(goal.cell)};
    finding *out =
        check_start_mismatch(context, is_only_cell ? FINDING_WRONG_CELL : FINDING_UNEXPLAINED,
                             FINDING_FAULT, &sent->seen, &found);
    finding_add_metres(out, "distance", distance);
    finding_add_vector(out, "offset", offset);
    text_printf(&out->summary,
                "That is %.0f m from where the server's %s has just put the player. ", distance,
                self->goal.name);
    check_send(context, "ACE drops reports from so far away. Take the cell and the position that "
                        "come with a new teleport_sequence.");
}

/* Retail can already move while the portal fades. */
void arrival_check(arrival_watch *self, check_context *context, size_t number) {
    const sent_report *sent = sent_log_at(&context->log, number);
    const sent_report *before = sent_log_placed_before(&context->log, number);
    check_goal(self, context, sent);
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
