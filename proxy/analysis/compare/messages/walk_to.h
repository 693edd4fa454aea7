/* `cancelled-move`: the client tells the server that no key is held, which ends the server's
 * walk-to or turn-to, and yet the body goes on with it. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* Starts zeroed. */
typedef struct walk_to_watch {
    bool is_under_way, is_turn;
    uint16_t stamp; /* the order's server-control sequence */
    double since;
    bool is_cancelled;
    sighted_message cancel;
} walk_to_watch;

/* Takes a motion of the player. */
void walk_to_hear(walk_to_watch *self, check_context *context, const wire_message *given);

/* Takes each report that was not overtaken. */
void walk_to_check(walk_to_watch *self, check_context *context, size_t number);
