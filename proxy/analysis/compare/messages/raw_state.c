#include "proxy/analysis/compare/messages/raw_state.h"

#include "proxy/game/retail/raw_motion.h"

void raw_state_hear(raw_state_watch *self, const wire_message *given) {
    uint16_t stamp = given->sequences.server_control;
    if (!given->has_movement || given->autonomous ||
        given->movement.style == WIRE_INVALID_COMMAND) {
        return;
    }
    if (!self->has_order || given->sequences.instance != self->stamps.instance ||
        wire_stamp_is_newer(stamp, self->stamps.server_control)) {
        *self = (raw_state_watch){true,
                                  given->movement.style,
                                  {.instance = given->sequences.instance, .server_control = stamp}};
    } else if (given->movement.style != self->stance) {
        self->stance = MOTION_NONE; /* a report's stamp cannot show which of the two it follows */
    }
}

/* What the servers make of a wrong field. NULL if they do no harm with it. */
static const char *harm_of(motion_field which, const wire_motion *sent) {
    switch (which) {
    case MOTION_FIELD_HOLDKEY:
        return sent->current_holdkey == WIRE_HOLDKEY_INVALID
                   ? NULL
                   : "ACE takes any hold key but Run (2) for a walk.";
    case MOTION_FIELD_STYLE:
        return "Both servers show others the stance that they are sent, and ACE refuses a PK "
               "player's casts outside Magic. Send the one in the server's last motion.";
    case MOTION_FIELD_FORWARD:
        if (sent->forward.command == MOTION_RUN_FORWARD) {
            return "ACE relays it at speed 1, so others see a slow run. Send WalkForward, with "
                   "current_holdkey Run.";
        }
        return sent->forward.command == MOTION_NONE
                   ? NULL
                   : "ACE does not take it for a step, so others see no proper walk or run.";
    case MOTION_FIELD_SIDESTEP:
        return "ACE relays any command here but SideStepLeft as a step to the right.";
    case MOTION_FIELD_TURN:
        if (sent->turn.speed < 0.0F &&
            (sent->turn.command == MOTION_TURN_RIGHT || sent->turn.command == MOTION_TURN_LEFT)) {
            return NULL; /* a turn's sign is obeyed */
        }
        return "ACE relays any command here but TurnLeft as a turn to the right.";
    case MOTION_FIELD_FORWARD_SPEED:
    case MOTION_FIELD_SIDESTEP_SPEED:
        return "ACE ignores this speed, sign and all, and GDLE multiplies it by the run rate. Put "
               "the direction in the command, and leave the rate to the server.";
    case MOTION_FIELD_TURN_SPEED:
        return fabsf(sent->turn.speed) <= MOTION_RUNNING_TURN_FACTOR
                   ? NULL
                   : "ACE ignores a turn speed over 1.5, and GDLE turns the body by it.";
    default:
        return NULL;
    }
}

static void check_defaults(check_context *context, const wire_motion *keys, sent_report *sent) {
    uint32_t needless = keys->flags & ~wire_raw_motion_flags(keys);
    if (needless == 0) {
        return;
    }
    bool is_harmful = (needless & (WIRE_RAW_SIDESTEP_COMMAND | WIRE_RAW_TURN_COMMAND)) != 0;
    mismatch found = {"motion.flags", shown_id(keys->flags), shown_id(keys->flags ^ needless)};
    finding *out = check_start_mismatch(
        context, FINDING_RAW_STATE, is_harmful ? FINDING_FAULT : FINDING_NOTE, &sent->seen, &found);
    text_add(&out->summary, "Leave out what has its default:");
    for (motion_field which = 0; which < MOTION_FIELD_COUNT; which++) {
        if (needless >> which & 1U) {
            text_printf(&out->summary, " %s%c", motion_field_name(which, true),
                        needless >> which == 1 ? '.' : ',');
        }
    }
    sent->is_malformed |= is_harmful;
    if (needless & WIRE_RAW_TURN_SPEED) {
        text_add(&out->summary, " With turn_speed 1, ACE relays a running turn at a walk's rate.");
    }
    check_send(context, is_harmful ? " ACE relays a sidestep or turn to the right for the flag "
                                     "alone, even if the command is 0."
                                   : " ACE and GDLE accept it.");
}

void raw_state_check(const raw_state_watch *self, check_context *context, const wire_message *given,
                     sent_report *sent) {
    const wire_motion *keys = &given->motion;
    const body_stamps *stamps = &sent->report.stamps;
    bool knows_stance = stamps->server_control == self->stamps.server_control &&
                        stamps->instance == self->stamps.instance && !context->has_misread_server;
    wire_motion expected = retail_raw_motion(keys, knows_stance ? self->stance : MOTION_NONE);
    line_writer_count_check(context->out, CHECK_RAW_STATE, NULL);
    for (motion_field which = 0; which < MOTION_FIELD_COUNT; which++) {
        mismatch found;
        if (!check_motions_differ(context, which, true, keys, &expected, &found)) {
            continue;
        }
        const char *harm = harm_of(which, keys);
        check_start_mismatch(context, FINDING_RAW_STATE, harm ? FINDING_FAULT : FINDING_NOTE,
                             &sent->seen, &found);
        check_send(context, harm ? harm : "ACE and GDLE accept it.");
        if (harm) {
            /* One wrong command makes the rest of its slot, or another slot, differ too. */
            sent->is_malformed = true;
            break;
        }
    }
    check_defaults(context, keys, sent);
}

void raw_state_check_request(check_context *context, const wire_message *given) {
    bool is_jump = given->opcode == WIRE_JUMP_NON_AUTONOMOUS;
    sighted_message seen = check_sighting(context, (position){CELL_NONE, FRAME_IDENTITY});
    mismatch found = {"opcode", shown_id(given->opcode),
                      shown_id(is_jump ? WIRE_JUMP : WIRE_MOVE_TO_STATE)};
    check_start_mismatch(context, is_jump ? FINDING_JUMP_FORM : FINDING_RAW_STATE, FINDING_NOTE,
                         &seen, &found);
    check_send(context, "It asks the server to move the body, which ACE and GDLE do not.");
}
