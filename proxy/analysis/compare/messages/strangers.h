/* `relay-mismatch`, for players whose clients are not in the capture: what the server says of them
 * is wrong if no keys and no report could have led to it. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* Starts zeroed. */
typedef struct stranger_watch {
    bool was_grounded;  /* some position has said so */
    unsigned unfounded; /* positions in the air with no rise or fall, until then */
} stranger_watch;

/* Takes a message about any object but a player whose client is in the capture. */
void strangers_check(stranger_watch *self, check_context *context, const wire_message *given);
