/* `unexplained`, for a leap that nothing at all could give. The path is not judged while the server
 * moves the body, or its keys are not known, but even then its speed has a limit. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* Takes each report that was not overtaken, once the player has. */
void reach_check(check_context *context, size_t number);

/* Takes it again, when a better cause has had time to be named. */
void reach_settle(check_context *context, size_t number);
