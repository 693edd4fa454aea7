#include "proxy/support/os/socket_support.h"

#include <mswsock.h>
#include <stdalign.h>
#include <stdatomic.h>

#ifndef SIO_UDP_CONNRESET
#define SIO_UDP_CONNRESET _WSAIOW(IOC_VENDOR, 12)
#endif

/* The one control message in use: a datagram's address on this machine. */
typedef struct control_room {
    WSACMSGHDR header;
    alignas(WSACMSGHDR) union {
        IN_PKTINFO ipv4;
        IN6_PKTINFO ipv6;
    } local;
    uint8_t padding[sizeof(size_t)];
} control_room;

/* Windows gives this function out only through a socket. It is the same for all of them. */
static _Atomic(LPFN_WSARECVMSG) receive_message;

static bool find_receive_message(SOCKET handle) {
    GUID name = WSAID_WSARECVMSG;
    LPFN_WSARECVMSG found = NULL;
    DWORD size = 0;
    if (WSAIoctl(handle, SIO_GET_EXTENSION_FUNCTION_POINTER, &name, sizeof name, &found,
                 sizeof found, &size, NULL, NULL) != 0) {
        return false;
    }
    receive_message = found;
    return true;
}

/* Or a port-unreachable fails the next receive with error 10054. */
static void ignore_port_unreachable(SOCKET handle) {
    BOOL report = FALSE;
    DWORD size = 0;
    WSAIoctl(handle, SIO_UDP_CONNRESET, &report, sizeof report, NULL, 0, &size, NULL, NULL);
}

os_socket os_udp_create(int family) {
    SOCKET handle = WSASocketW(family, SOCK_DGRAM, IPPROTO_UDP, NULL, 0,
                               WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (handle == INVALID_SOCKET) {
        return OS_NO_SOCKET;
    }
    u_long on = 1;
    if (ioctlsocket(handle, (long)FIONBIO, &on) != 0 || !find_receive_message(handle)) {
        int cause = WSAGetLastError();
        closesocket(handle);
        WSASetLastError(cause);
        return OS_NO_SOCKET;
    }
    ignore_port_unreachable(handle);
    os_socket_switch_on((os_socket)handle, SOL_SOCKET, SO_EXCLUSIVEADDRUSE);
    return (os_socket)handle;
}

bool os_udp_ask_for_destinations(os_socket handle, int family) {
    return family == AF_INET6 ? os_socket_switch_on(handle, IPPROTO_IPV6, IPV6_PKTINFO)
                              : os_socket_switch_on(handle, IPPROTO_IP, IP_PKTINFO);
}

void os_udp_tune_for_loopback(os_socket handle) {
    (void)handle;
}

void os_socket_close(os_socket handle) {
    if (handle != OS_NO_SOCKET) {
        closesocket((SOCKET)handle);
    }
}

const char *os_socket_error(void) {
    static _Thread_local char numbered[32];
    int code = WSAGetLastError();
    switch (code) {
    case WSAEADDRINUSE:
        return "Address already in use";
    case WSAEADDRNOTAVAIL:
        return "Cannot assign requested address";
    case WSAEACCES:
        return "Permission denied";
    case WSAENETUNREACH:
    case WSAEHOSTUNREACH:
        return "Network is unreachable";
    default:
        snprintf(numbered, sizeof numbered, "Windows socket error %d", code);
        return numbered;
    }
}

/* Returns the size of the message, padded to a whole word. */
static ULONG describe_source(control_room *control, const endpoint *source) {
    size_t size = source->version == 6 ? sizeof control->local.ipv6 : sizeof control->local.ipv4;
    control->header.cmsg_len = WSA_CMSG_LEN(size);
    if (source->version == 6) {
        control->header.cmsg_level = IPPROTO_IPV6;
        control->header.cmsg_type = IPV6_PKTINFO;
        memcpy(&control->local.ipv6.ipi6_addr, source->address, sizeof(IN6_ADDR));
    } else {
        control->header.cmsg_level = IPPROTO_IP;
        control->header.cmsg_type = IP_PKTINFO;
        memcpy(&control->local.ipv4.ipi_addr, source->address, sizeof(IN_ADDR));
    }
    return (ULONG)(sizeof control->header +
                   (size + sizeof(size_t) - 1) / sizeof(size_t) * sizeof(size_t));
}

bool os_udp_send(os_socket handle, const datagram *out) {
    native_address to;
    socklen_t to_size = os_address_to_native(&out->destination, &to);
    WSABUF payload = {(ULONG)out->size, (char *)out->bytes};
    if (out->source.version == 0) {
        return sendto((SOCKET)handle, payload.buf, (int)out->size, 0, &to.any, to_size) >= 0;
    }
    control_room control = {0};
    WSAMSG message = {.name = &to.any,
                      .namelen = to_size,
                      .lpBuffers = &payload,
                      .dwBufferCount = 1,
                      .Control = {describe_source(&control, &out->source), (char *)&control}};
    DWORD sent = 0;
    return WSASendMsg((SOCKET)handle, &message, 0, &sent, NULL, NULL) == 0;
}

size_t os_udp_send_several(os_socket handle, const datagram *out, size_t count) {
    (void)count;
    return os_udp_send(handle, out);
}

static endpoint destination_of(const control_room *control) {
    endpoint where = {0};
    const WSACMSGHDR *header = &control->header;
    if (header->cmsg_level == IPPROTO_IP && header->cmsg_type == IP_PKTINFO) {
        memcpy(where.address, &control->local.ipv4.ipi_addr, sizeof(IN_ADDR));
        where.version = 4;
    } else if (header->cmsg_level == IPPROTO_IPV6 && header->cmsg_type == IPV6_PKTINFO) {
        memcpy(where.address, &control->local.ipv6.ipi6_addr, sizeof(IN6_ADDR));
        where.version = 6;
    }
    return where;
}

static bool receive_one(SOCKET handle, datagram *received, uint8_t *room) {
    native_address source;
    control_room control = {0};
    WSABUF payload = {DATAGRAM_SIZE_LIMIT, (char *)room};
    WSAMSG message = {.name = &source.any,
                      .namelen = sizeof source,
                      .lpBuffers = &payload,
                      .dwBufferCount = 1,
                      .Control = {sizeof control, (char *)&control}};
    DWORD size = 0;
    if (atomic_load(&receive_message)(handle, &message, &size, NULL, NULL) != 0) {
        return false;
    }
    *received = (datagram){.source = os_address_from_native(&source.any),
                           .destination = destination_of(&control),
                           .bytes = room,
                           .size = size};
    return true;
}

size_t os_udp_receive(os_socket handle, datagram *received, size_t limit, uint8_t *room) {
    size_t count = 0;
    while (count < limit) {
        if (receive_one((SOCKET)handle, &received[count], room + count * DATAGRAM_SIZE_LIMIT)) {
            count++;
        } else if (WSAGetLastError() != WSAECONNRESET && WSAGetLastError() != WSAENETRESET) {
            break;
        }
    }
    return count;
}

uint64_t os_udp_overflowed(os_socket handle) {
    (void)handle;
    return 0;
}
