/* What an absent field stands for, and which flags follow from that. */
#include "protocol/movement/movement.h"

#define AT_REST                                                                                    \
    {                                                                                              \
        .current_holdkey = WIRE_HOLDKEY_NONE, .current_style = WIRE_NON_COMBAT,                    \
        .forward = {.command = WIRE_READY, .speed = 1}, .sidestep.speed = 1, .turn.speed = 1       \
    }

wire_message wire_message_default(wire_opcode opcode) {
    return (wire_message){.opcode = opcode,
                          .position.qw = 1,
                          .slot.speed = 1,
                          .scale = 1,
                          .motion = AT_REST,
                          .movement = {.style = WIRE_NON_COMBAT, .origin.qw = 1, .state = AT_REST}};
}

static uint32_t flag_if(bool is_set, uint32_t flag) {
    return is_set ? flag : 0;
}

uint32_t wire_raw_motion_flags(const wire_motion *motion) {
    return flag_if(motion->current_holdkey != WIRE_HOLDKEY_NONE, WIRE_RAW_CURRENT_HOLDKEY) |
           flag_if(motion->current_style != WIRE_NON_COMBAT, WIRE_RAW_CURRENT_STYLE) |
           flag_if(motion->forward.command != WIRE_READY, WIRE_RAW_FORWARD_COMMAND) |
           flag_if(motion->forward.holdkey != WIRE_HOLDKEY_INVALID, WIRE_RAW_FORWARD_HOLDKEY) |
           flag_if(motion->forward.speed != 1, WIRE_RAW_FORWARD_SPEED) |
           flag_if(motion->sidestep.command != 0, WIRE_RAW_SIDESTEP_COMMAND) |
           flag_if(motion->sidestep.holdkey != WIRE_HOLDKEY_INVALID, WIRE_RAW_SIDESTEP_HOLDKEY) |
           flag_if(motion->sidestep.speed != 1, WIRE_RAW_SIDESTEP_SPEED) |
           flag_if(motion->turn.command != 0, WIRE_RAW_TURN_COMMAND) |
           flag_if(motion->turn.holdkey != WIRE_HOLDKEY_INVALID, WIRE_RAW_TURN_HOLDKEY) |
           flag_if(motion->turn.speed != 1, WIRE_RAW_TURN_SPEED);
}

uint32_t wire_interpreted_motion_flags(const wire_motion *motion) {
    return flag_if(motion->current_style != WIRE_NON_COMBAT, WIRE_INTERPRETED_CURRENT_STYLE) |
           flag_if(motion->forward.command != WIRE_READY, WIRE_INTERPRETED_FORWARD_COMMAND) |
           flag_if(motion->forward.speed != 1, WIRE_INTERPRETED_FORWARD_SPEED) |
           flag_if(motion->sidestep.command != 0, WIRE_INTERPRETED_SIDESTEP_COMMAND) |
           flag_if(motion->sidestep.speed != 1, WIRE_INTERPRETED_SIDESTEP_SPEED) |
           flag_if(motion->turn.command != 0, WIRE_INTERPRETED_TURN_COMMAND) |
           flag_if(motion->turn.speed != 1, WIRE_INTERPRETED_TURN_SPEED);
}

uint32_t wire_position_flags(const wire_message *update) {
    wire_vec3 velocity = update->velocity;
    bool is_moving = velocity.x != 0 || velocity.y != 0 || velocity.z != 0;
    return flag_if(is_moving, WIRE_POSITION_HAS_VELOCITY) |
           flag_if(update->placement != 0, WIRE_POSITION_HAS_PLACEMENT) |
           flag_if(update->contact, WIRE_POSITION_CONTACT) |
           flag_if(update->position.qw == 0, WIRE_POSITION_NO_QW) |
           flag_if(update->position.qx == 0, WIRE_POSITION_NO_QX) |
           flag_if(update->position.qy == 0, WIRE_POSITION_NO_QY) |
           flag_if(update->position.qz == 0, WIRE_POSITION_NO_QZ);
}
