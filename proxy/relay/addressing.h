/* Which addresses the relay may listen on and send to. */
#pragma once

#include "proxy/relay/relay.h"

/* Refuses a server that cannot be one or is the relay itself, and a relay open to everyone. */
bool addressing_check(const relay_settings *settings, failure *why);

/* Whether `where` is the port `first` or the next, at its address. */
bool addressing_in_pair(const endpoint *first, const endpoint *where);

/* Whether a datagram sent to `where` would arrive at the server or at the relay. */
bool addressing_would_loop(const relay_settings *settings, const endpoint *where);
