/* `jump-form` and `jump-launch`: a Jump, beside the one that retail makes of the same keys. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* `keys_are_lost` if a datagram of the client has gone missing since its last MoveToState. Call it
 * once any MoveToState that shared the Jump's datagram is in the log. */
void jump_check(check_context *context, size_t number, bool keys_are_lost);
