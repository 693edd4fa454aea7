#include "proxy/analysis/compare/messages/strangers.h"

#include "proxy/analysis/compare/messages/answer.h"

/* A teleport gives two such positions, and a jump from a slope a few. */
enum { UNFOUNDED_POSITIONS = 3 * CHECK_HABIT };

static void name_news(check_context *context, const wire_message *given, const mismatch *found,
                      const char *advice) {
    sighted_message seen = check_sighting(context, (position){CELL_NONE, FRAME_IDENTITY});
    finding *out = check_start(context, FINDING_RELAY_MISMATCH, FINDING_FAULT, &seen);
    finding_add_mismatch(out, found->field, found->sent.text, found->expected.text);
    text_printf(&out->summary, "%s of another player has %s %s, where it should have %s. %s",
                seen.name, found->field, found->sent.text, found->expected.text, advice);
    line_writer_add_finding(context->out, given->object_id);
}

/* A slot of two opposed keys is relayed as the first, with the other's sign. */
static void fold(wire_slot *slot, motion_command key, motion_command opposite) {
    if (slot->command == opposite) {
        *slot = (wire_slot){key, slot->holdkey, -slot->speed};
    }
}

/* The nearest state that some keys give at some run rate. */
static wire_motion nearest_relay(wire_motion state) {
    fold(&state.forward, MOTION_WALK_FORWARD, MOTION_WALK_BACKWARDS);
    fold(&state.sidestep, MOTION_SIDESTEP_RIGHT, MOTION_SIDESTEP_LEFT);
    fold(&state.turn, MOTION_TURN_RIGHT, MOTION_TURN_LEFT);
    if (state.forward.command == MOTION_RUN_FORWARD && state.forward.speed < 0.0F) {
        state.forward.command = MOTION_WALK_FORWARD;
    }
    if (state.sidestep.command != MOTION_NONE) {
        state.sidestep.speed = copysignf(
            fminf(fabsf(state.sidestep.speed), MOTION_SIDESTEP_FACTOR_LIMIT), state.sidestep.speed);
    }
    return state;
}

static void check_motion(check_context *context, const wire_message *given) {
    wire_motion expected = nearest_relay(given->movement.state);
    for (motion_field which = 0; which < MOTION_FIELD_COUNT; which++) {
        mismatch found;
        if (check_motions_differ(context, which, false, &given->movement.state, &expected,
                                 &found)) {
            name_news(context, given, &found, ANSWER_MOTION_ADVICE);
            return;
        }
    }
}

static void check_contact(stranger_watch *self, check_context *context, const wire_message *given) {
    self->was_grounded |= given->contact;
    if (!self->was_grounded && given->velocity.z == 0.0F &&
        ++self->unfounded >= UNFOUNDED_POSITIONS) {
        name_news(context, given, &(mismatch){"contact", shown_words("false"), shown_words("true")},
                  ANSWER_CONTACT_ADVICE);
    }
}

void strangers_check(stranger_watch *self, check_context *context, const wire_message *given) {
    server_motion update;
    if (!is_player_id(given->object_id) || context->player->follower.id == 0 ||
        context->has_misread_server) {
        return;
    }
    if (given->opcode == WIRE_UPDATE_POSITION) {
        check_contact(self, context, given);
    } else if (given->opcode == WIRE_UPDATE_MOTION && given->autonomous &&
               given->movement.type == WIRE_INTERPRETED &&
               read_server_motion(given, &update, &(failure){0})) {
        check_motion(context, given);
    }
}
