/* Rewrites messages on their way through the relay.
 *
 * A datagram goes on at once unless its fate depends on one that has not come: the rest of a long
 * message, or with a rule that drops, any earlier message. It then waits, with all that follow it
 * that way. The receiver cannot see the gap, so the sender is asked to resend in its stead. */
#pragma once

#include "proxy/events/rewrite/rewriter.h"
#include "proxy/traffic/relay/relay.h"

typedef struct in_flight in_flight;

/* `rules` must outlive it. */
in_flight *in_flight_create(const rule_list *rules, uint16_t server_port);
void in_flight_destroy(in_flight *self);

relay_editor in_flight_editor(in_flight *self);
