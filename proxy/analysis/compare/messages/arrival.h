/* `cadence`, of a client that plays on without saying that it has arrived. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* Starts zeroed. */
typedef struct arrival_watch {
    bool is_awaited;       /* LoginComplete, since a PlayerCreate or a PlayerTeleport */
    double seconds_moving; /* since then */
} arrival_watch;

/* Takes every message. */
void arrival_see(arrival_watch *self, const message *received);

/* Takes each report that was not overtaken. */
void arrival_check(arrival_watch *self, check_context *context, size_t number);
