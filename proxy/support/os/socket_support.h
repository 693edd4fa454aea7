/* The system's socket headers, and what the shared socket code needs from each system's own. */
#pragma once

#ifdef _WIN32
#include "proxy/support/os/windows_support.h"

#include <ws2tcpip.h>
typedef SOCKET native_socket;
#else
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
typedef int native_socket;
#endif

#include "proxy/support/os/socket.h"

typedef union native_address {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
} native_address;

/* Returns the size of the form that was filled. */
socklen_t os_address_to_native(const endpoint *where, native_address *native);
endpoint os_address_from_native(const struct sockaddr *native);

/* A UDP socket that does not block, is not inherited and shares its port with no other. */
os_socket os_udp_create(int family);

static inline bool os_socket_switch_on(os_socket handle, int level, int name) {
    int on = 1;
    return setsockopt((native_socket)handle, level, name, (const char *)&on, sizeof on) == 0;
}

/* Makes os_udp_receive learn which address each datagram was sent to. */
bool os_udp_ask_for_destinations(os_socket handle, int family);

/* Makes sending cheaper, where the system has a way, for an IPv4 socket bound to loopback. */
void os_udp_tune_for_loopback(os_socket handle);
