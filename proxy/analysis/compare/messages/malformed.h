/* `malformed`: a movement message whose bytes do not fit its layout. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* Takes the event of every message. True if it was about movement, and nothing can be made of it.
 */
bool malformed_check(check_context *context, const event *happened);
