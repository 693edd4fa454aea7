/* Which addresses the relay may listen on and send to. */
#pragma once

#include "proxy/support/os/socket.h"
#include "proxy/traffic/relay/relay.h"

enum { GAME_PORTS = 2 }; /* the login port, and the next */

/* Refuses an address that cannot be a server's. */
bool addressing_check_server(const endpoint *server, failure *why);

/* Refuses to listen where everyone could connect. */
bool addressing_check_listener(const endpoint *listen, const allow_list *allowed, failure *why);

/* Both of those, and refuses a server that is the relay itself. */
bool addressing_check(const relay_settings *settings, failure *why);

/* Whether `where` is the port `first` or the next, at its address. */
bool addressing_in_pair(const endpoint *first, const endpoint *where);

/* Whether a datagram sent to `where` would arrive at the server or at the relay. */
bool addressing_would_loop(const relay_settings *settings, const endpoint *where);

/* Opens a socket for one client's traffic with the server, on a port that is not the server's. */
os_socket addressing_open_towards(const endpoint *server, endpoint *bound, failure *why);
