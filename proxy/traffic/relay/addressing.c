#include "proxy/traffic/relay/addressing.h"

static bool port_in_pair(uint16_t first, uint16_t port) {
    return port == first || port == first + 1;
}

bool addressing_in_pair(const endpoint *first, const endpoint *where) {
    return port_in_pair(first->port, where->port) && os_address_same_host(first, where);
}

static bool reaches_relay(const endpoint *listen, const endpoint *where) {
    if (!os_address_is_any(listen)) {
        return addressing_in_pair(listen, where);
    }
    return listen->version == where->version && port_in_pair(listen->port, where->port) &&
           os_address_is_local(where);
}

bool addressing_would_loop(const relay_settings *settings, const endpoint *where) {
    return addressing_in_pair(&settings->server, where) || reaches_relay(&settings->listen, where);
}

bool addressing_check_server(const endpoint *server, failure *why) {
    if (server->port == 0 || server->port == UINT16_MAX) {
        return fail(why, "the server's port must be from 1 to 65534: the game uses the next too");
    }
    if (os_address_is_any(server)) {
        return fail(why, "%s names no machine; for a server on this one, use 127.0.0.1:%u",
                    endpoint_format(server).text, server->port);
    }
    return true;
}

bool addressing_check_listener(const endpoint *listen, const allow_list *allowed, failure *why) {
    if (!os_address_is_loopback(listen) && allowed->count == 0) {
        return fail(why,
                    "other machines can reach %s, so say which may connect, as in "
                    "--allow 192.168.1.0/24",
                    endpoint_format(listen).text);
    }
    return true;
}

bool addressing_check(const relay_settings *settings, failure *why) {
    const endpoint *listen = &settings->listen;
    const endpoint *server = &settings->server;
    endpoint second = *server;
    second.port++;
    if (!addressing_check_server(server, why)) {
        return false;
    }
    if (listen->port != 0 && (reaches_relay(listen, server) || reaches_relay(listen, &second))) {
        return fail(why,
                    "the proxy would point at itself: it listens on %s and the server is %s, and "
                    "each also uses the next port",
                    endpoint_format(listen).text, endpoint_format(server).text);
    }
    return addressing_check_listener(listen, &settings->allowed, why);
}

/* The system could hand out the very port of a local server that is down. That would loop, and keep
 * the server from coming back, so such a socket is held until a better one is found. */
os_socket addressing_open_towards(const endpoint *server, endpoint *bound, failure *why) {
    os_socket unwanted[GAME_PORTS] = {OS_NO_SOCKET, OS_NO_SOCKET};
    os_socket socket = OS_NO_SOCKET;
    for (;;) {
        endpoint local = {.version = server->version};
        if (os_address_is_loopback(server)) { /* keeps the socket out of other machines' reach */
            local = server->version == 6 ? *server : os_address_loopback(0);
            local.port = 0;
        }
        socket = os_udp_open(&local, why);
        unsigned port_offset = (unsigned)(local.port - server->port);
        if (socket == OS_NO_SOCKET || port_offset >= GAME_PORTS) {
            *bound = local;
            break;
        }
        unwanted[port_offset] = socket;
    }
    os_socket_close(unwanted[0]);
    os_socket_close(unwanted[1]);
    return socket;
}
