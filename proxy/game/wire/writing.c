#include "proxy/game/wire/writing.h"

/* Adding 0 turns -0 into 0. */
wire_position wire_of_position(position place) {
    vec3 origin = place.frame.origin;
    quaternion turn = place.frame.rotation;
    return (wire_position){place.cell, origin.x,      origin.y,      origin.z,
                           turn.w,     turn.x + 0.0F, turn.y + 0.0F, turn.z + 0.0F};
}

static wire_slot raw_slot(motion_raw_slot key, motion_command resting) {
    if (key.command == MOTION_NONE) {
        return (wire_slot){resting, WIRE_HOLDKEY_INVALID, 1.0F};
    }
    return (wire_slot){key.command, key.hold, key.speed != 0.0F ? key.speed : 1.0F};
}

wire_message wire_of_report(const client_report *report) {
    static const wire_opcode opcodes[] = {WIRE_MOVE_TO_STATE, WIRE_AUTONOMOUS_POSITION, WIRE_JUMP};
    const motion_raw *keys = &report->keys;
    wire_message sent = wire_message_default(opcodes[report->kind]);
    sent.position = wire_of_position(report->place);
    sent.contact = report->on_ground;
    sent.standing_long_jump = report->long_jump;
    sent.motion = (wire_motion){
        .current_holdkey = keys->hold == MOTION_HOLD_RUN ? WIRE_HOLDKEY_RUN : WIRE_HOLDKEY_NONE,
        .current_style = keys->style != MOTION_NONE ? keys->style : WIRE_NON_COMBAT,
        .forward = raw_slot(keys->forward, WIRE_READY),
        .sidestep = raw_slot(keys->sidestep, MOTION_NONE),
        .turn = raw_slot(keys->turn, MOTION_NONE),
    };
    sent.motion.flags = wire_raw_motion_flags(&sent.motion);
    sent.extent = report->extent;
    sent.velocity = (wire_vec3){report->velocity.x, report->velocity.y, report->velocity.z};
    return sent;
}

wire_motion wire_of_state(const motion_state *state) {
    wire_motion motion = {.current_style = state->style,
                          .forward = {state->forward.command, 0, state->forward.speed},
                          .sidestep = {state->sidestep.command, 0, state->sidestep.speed},
                          .turn = {state->turn.command, 0, state->turn.speed}};
    motion.flags = wire_interpreted_motion_flags(&motion);
    return motion;
}
