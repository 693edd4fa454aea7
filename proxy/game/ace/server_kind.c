#include "proxy/game/ace/server_kind.h"

/* Strays that no accident explains: a lost report or a correction gives one or two. */
enum { HABIT = 3 };

/* ACE relays no style where the client named none, and spells out defaults in motions of its own.
 * Turbine's servers always named the style, and left every default out of the state. */
void server_traits_see_motion(server_traits *self, const wire_movement *movement) {
    const wire_motion *state = &movement->state;
    if (movement->type != WIRE_INTERPRETED) {
        return;
    }
    uint32_t spelt_out = state->flags & ~wire_interpreted_motion_flags(state) &
                         (WIRE_INTERPRETED_CURRENT_STYLE | WIRE_INTERPRETED_FORWARD_COMMAND);
    if (movement->style == WIRE_INVALID_COMMAND || spelt_out != 0) {
        self->ace_motions++;
    } else if (movement->style == WIRE_NON_COMBAT) {
        self->turbine_motions++;
    }
}

server_kind server_traits_kind(const server_traits *self) {
    if (self->switches || (self->unbidden >= HABIT && self->strays * HABIT > self->echoes)) {
        return SERVER_COMPUTES;
    }
    if (self->ace_motions > self->turbine_motions) {
        return SERVER_ACE;
    }
    return self->strays >= HABIT && self->echoes > 0 ? SERVER_COMPUTES : SERVER_UNKNOWN;
}
