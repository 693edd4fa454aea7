/* Messages that hold a value which no body can have. Each gives an error line, and from the second
 * on, the sender has a finding too. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* Starts zeroed. */
typedef struct impossible_watch {
    unsigned counts[2]; /* by FROM_CLIENT and FROM_SERVER */
} impossible_watch;

/* Takes a report, or an answer about the player, that could not be read. */
void impossible_name(impossible_watch *self, check_context *context, const wire_message *given);
