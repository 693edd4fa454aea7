/* Entering the world, or coming out of a portal: `cadence` for a client that does not say that it
 * has arrived, and `wrong-cell` or `unexplained` for one that arrives somewhere else. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* Starts zeroed. */
typedef struct arrival_watch {
    bool is_awaited;       /* LoginComplete, since a PlayerCreate or a PlayerTeleport */
    double seconds_moving; /* since then */

    bool has_goal;        /* the client has yet to report from it */
    sighted_message goal; /* where the server put the player */
    uint16_t instance, teleport;
} arrival_watch;

/* Takes every message. */
void arrival_see(arrival_watch *self, const message *received);

/* Takes a message that puts the player where its client has not been. */
void arrival_hear(arrival_watch *self, check_context *context, const wire_message *given);

/* Takes each report that was not overtaken. */
void arrival_check(arrival_watch *self, check_context *context, size_t number);
