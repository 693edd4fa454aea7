#include "proxy/game/ace/ace.h"

#include "proxy/game/wire/writing.h"

#define RELAY_INTERVAL 1.0 /* seconds */

wire_message ace_about(const ace_player *self, wire_opcode opcode) {
    wire_message update = wire_message_default(opcode);
    update.object_id = self->id;
    update.sequences = self->sequences;
    return update;
}

wire_message ace_update_position(ace_player *self, bool on_ground) {
    self->sequences.position++;
    wire_message update = ace_about(self, WIRE_UPDATE_POSITION);
    update.position = wire_of_position(self->place);
    update.contact = on_ground;
    update.flags = wire_position_flags(&update);
    return update;
}

/* ACE leaves the style empty when the client did, which it does out of combat. */
wire_movement ace_relayed_movement(const client_report *report, float run_rate) {
    bool long_jump = report->kind == REPORT_KEYS && report->long_jump;
    motion_raw keys = report->keys;
    keys.turn.speed = report->has_turn_speed ? keys.turn.speed : 0.0F;
    motion_state state =
        report->kind == REPORT_KEYS ? motion_relayed_by_ace(&keys, run_rate) : motion_at_rest();
    if (long_jump) {
        state.forward = motion_at_rest().forward;
        state.sidestep = motion_at_rest().sidestep;
    }
    return (wire_movement){.options = long_jump ? WIRE_OPTION_STANDING_LONG_JUMP : 0,
                           .style = state.style != MOTION_NON_COMBAT ? state.style
                                                                     : WIRE_INVALID_COMMAND,
                           .state = wire_of_state(&state)};
}

vec3 ace_relayed_velocity(const client_report *jump, position last) {
    return quaternion_rotate((jump->has_place ? jump->place : last).frame.rotation, jump->velocity);
}

static wire_message update_motion(ace_player *self, const client_report *report) {
    self->sequences.movement++;
    wire_message update = ace_about(self, WIRE_UPDATE_MOTION);
    update.movement = ace_relayed_movement(report, self->run_rate);
    update.autonomous = true;
    return update;
}

static wire_message vector_update(ace_player *self, const client_report *jump) {
    self->sequences.vector++;
    wire_message update = ace_about(self, WIRE_VECTOR_UPDATE);
    vec3 velocity = ace_relayed_velocity(jump, self->place);
    update.velocity = (wire_vec3){velocity.x, velocity.y, velocity.z};
    return update;
}

ace_answers ace_answer(ace_player *self, const client_report *report, bool to_sender, double now) {
    ace_answers out = {.count = 0};
    if (report->kind == REPORT_JUMP) {
        out.items[out.count++] = update_motion(self, report);
        out.items[out.count++] = vector_update(self, report);
        return out;
    }
    self->place = report->place;
    if (report->kind == REPORT_KEYS) {
        out.items[out.count++] = update_motion(self, report);
    }
    if (report->kind == REPORT_POSITION || to_sender || now - self->relayed_at >= RELAY_INTERVAL) {
        out.items[out.count++] = ace_update_position(self, report->on_ground);
        self->relayed_at = now;
    }
    return out;
}
