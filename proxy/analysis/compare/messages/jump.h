/* `jump-form` and `jump-launch`: a Jump, beside the one that retail makes of the same keys. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* Starts zeroed. */
typedef struct jump_watch {
    bool follows_keys;    /* a jump on the move has had the launch that its keys give */
    unsigned unsent;      /* charges that came to nothing */
    unsigned odd_extents; /* in a row, that are not the time for which the jump was charged */
} jump_watch;

/* `keys_are_lost` if a datagram of the client has gone missing since its last MoveToState. Call it
 * once any MoveToState that shared the Jump's datagram is in the log. */
void jump_check(jump_watch *self, check_context *context, size_t number, bool keys_are_lost);

/* Takes each report once a Jump that it overtook has had time to come. */
void jump_check_unsent(jump_watch *self, check_context *context, size_t number);
