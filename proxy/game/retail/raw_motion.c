#include "proxy/game/retail/raw_motion.h"

#include "physics/motion/motion.h"

/* Two commands are the same key if their indexes are, whatever class bits a client gave them. */
static bool is_key(uint32_t command, motion_command key) {
    return (uint16_t)command == (uint16_t)key;
}

static uint32_t holdkey_or(uint32_t holdkey, uint32_t otherwise) {
    return holdkey == WIRE_HOLDKEY_NONE || holdkey == WIRE_HOLDKEY_RUN ? holdkey : otherwise;
}

/* A slot of two opposed keys. A negative speed stands for the other key. */
static wire_slot either_key(wire_slot given, motion_command one, motion_command other) {
    bool is_other = is_key(given.command, other);
    if (!is_other && !is_key(given.command, one)) {
        return (wire_slot){MOTION_NONE, given.holdkey, given.speed};
    }
    return (wire_slot){is_other != (given.speed < 0.0F) ? other : one,
                       holdkey_or(given.holdkey, WIRE_HOLDKEY_INVALID), 1.0F};
}

/* It never holds RunForward. Besides the two keys it holds postures, such as sitting. */
static wire_slot forward_slot(wire_slot given) {
    if (is_key(given.command, MOTION_RUN_FORWARD)) {
        given.command = MOTION_WALK_FORWARD;
    }
    wire_slot slot = either_key(given, MOTION_WALK_FORWARD, MOTION_WALK_BACKWARDS);
    if (slot.command == MOTION_NONE) {
        bool is_posture = motion_is_substate(given.command) && !motion_is_modifier(given.command) &&
                          !is_key(given.command, MOTION_READY);
        slot.command = is_posture ? given.command : MOTION_READY;
    }
    return slot;
}

/* Only the mouse gives a turn a speed, and with it a hold key of its own. */
static wire_slot turn_slot(wire_slot given) {
    wire_slot slot = either_key(given, MOTION_TURN_RIGHT, MOTION_TURN_LEFT);
    if (slot.command != MOTION_NONE && slot.holdkey != WIRE_HOLDKEY_INVALID) {
        slot.speed = fminf(fabsf(given.speed), MOTION_RUNNING_TURN_FACTOR);
    }
    return slot;
}

wire_motion retail_raw_motion(const wire_motion *given, uint32_t stance) {
    wire_motion keys = *given;
    keys.current_holdkey = holdkey_or(given->current_holdkey, WIRE_HOLDKEY_NONE);
    if (stance != MOTION_NONE) {
        keys.current_style = stance;
    } else if ((uint16_t)given->current_style == 0) {
        keys.current_style = MOTION_NON_COMBAT;
    } else {
        keys.current_style = WIRE_INVALID_COMMAND | (uint16_t)given->current_style;
    }
    keys.forward = forward_slot(given->forward);
    keys.sidestep = either_key(given->sidestep, MOTION_SIDESTEP_RIGHT, MOTION_SIDESTEP_LEFT);
    keys.turn = turn_slot(given->turn);
    keys.flags = wire_raw_motion_flags(&keys);
    return keys;
}
