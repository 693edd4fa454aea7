#include "proxy/support/os/socket_support.h"

enum {
    /* A second or so of the heaviest traffic. The system may grant less. */
    RECEIVE_BUFFER_BYTES = 4 << 20,
    PAIR_ATTEMPTS = 64,
};

static bool bind_to(os_socket handle, endpoint *local) {
    native_address address;
    socklen_t size = os_address_to_native(local, &address);
    int family = address.any.sa_family;
    int buffer = RECEIVE_BUFFER_BYTES;
    setsockopt((native_socket)handle, SOL_SOCKET, SO_RCVBUF, (const char *)&buffer, sizeof buffer);
    if ((family == AF_INET6 && !os_socket_switch_on(handle, IPPROTO_IPV6, IPV6_V6ONLY)) ||
        (os_address_is_any(local) && !os_udp_ask_for_destinations(handle, family)) ||
        bind((native_socket)handle, &address.any, size) != 0 ||
        getsockname((native_socket)handle, &address.any, &size) != 0) {
        return false;
    }
    if (family == AF_INET && os_address_is_loopback(local)) {
        os_udp_tune_for_loopback(handle);
    }
    local->port = os_address_from_native(&address.any).port;
    return true;
}

os_socket os_udp_open(endpoint *local, failure *why) {
    os_socket handle = os_udp_create(local->version == 6 ? AF_INET6 : AF_INET);
    if (handle != OS_NO_SOCKET && bind_to(handle, local)) {
        return handle;
    }
    const char *cause = os_socket_error();
    fail(why, "cannot listen on %s: %s", endpoint_format(local).text, cause);
    os_socket_close(handle);
    return OS_NO_SOCKET;
}

static bool try_pair(endpoint *local, os_socket pair[2], failure *why) {
    endpoint first = *local;
    pair[1] = OS_NO_SOCKET;
    pair[0] = os_udp_open(&first, why);
    if (pair[0] == OS_NO_SOCKET) {
        return false;
    }
    endpoint second = first;
    if (second.port++ == UINT16_MAX) {
        fail(why, "cannot listen on port 65535: the game needs the next port as well");
    } else {
        pair[1] = os_udp_open(&second, why);
    }
    if (pair[1] == OS_NO_SOCKET) {
        os_socket_close(pair[0]);
        pair[0] = OS_NO_SOCKET;
        return false;
    }
    *local = first;
    return true;
}

bool os_udp_open_pair(endpoint *local, os_socket pair[2], failure *why) {
    failure latest;
    for (int attempts = local->port == 0 ? PAIR_ATTEMPTS : 1; attempts > 0; attempts--) {
        if (try_pair(local, pair, &latest)) {
            return true;
        }
    }
    *why = latest;
    return false;
}

bool os_address_is_local(const endpoint *where) {
    endpoint probe = *where;
    probe.port = 0;
    failure ignored;
    os_socket handle = os_udp_open(&probe, &ignored);
    os_socket_close(handle);
    return handle != OS_NO_SOCKET;
}
