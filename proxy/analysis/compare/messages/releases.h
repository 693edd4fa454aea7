/* `unsent-key`, where the messages show it sooner than the path can. A wall stops a body just as a
 * released key does, but only a MoveToState restarts retail's timer. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* Takes each report that was not overtaken, once the player has. */
void releases_check(check_context *context, size_t number);

/* Takes it again, when the next can show whether the link had only held it up. */
void releases_settle(check_context *context, size_t number);

/* Starts a finding, for a sentence on how the release showed. releases_send ends it. */
finding *releases_start(check_context *context, const sighted_message *seen);
void releases_send(check_context *context);
