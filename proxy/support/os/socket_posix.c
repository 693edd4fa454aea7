#include "proxy/support/os/posix.h"

#include "proxy/support/os/socket_support.h"

#include <stdalign.h>
#include <stddef.h>
#ifdef __linux__
#include <linux/sock_diag.h>
#include <net/if.h>
#include <sys/ioctl.h>
#endif

/* Room for the one control message in use: a datagram's address on this machine. */
typedef struct control_room {
    alignas(struct cmsghdr) uint8_t bytes[CMSG_SPACE(sizeof(struct in6_pktinfo))];
} control_room;

os_socket os_udp_create(int family) {
    return socket(family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

bool os_udp_ask_for_destinations(os_socket handle, int family) {
    return family == AF_INET6 ? os_socket_switch_on(handle, IPPROTO_IPV6, IPV6_RECVPKTINFO)
                              : os_socket_switch_on(handle, IPPROTO_IP, IP_PKTINFO);
}

/* Linux hashes an identifier for each packet that may be fragmented. Forbidding that saves the
 * hash, and changes nothing where loopback carries the largest packet whole, as it does by default.
 */
void os_udp_tune_for_loopback(os_socket handle) {
#ifdef __linux__
    struct ifreq loopback = {.ifr_name = "lo"};
    if (ioctl((int)handle, SIOCGIFMTU, &loopback) == 0 && loopback.ifr_mtu >= UINT16_MAX) {
        int never_fragment = IP_PMTUDISC_DO;
        setsockopt((int)handle, IPPROTO_IP, IP_MTU_DISCOVER, &never_fragment,
                   sizeof never_fragment);
    }
#else
    (void)handle;
#endif
}

void os_socket_close(os_socket handle) {
    if (handle != OS_NO_SOCKET) {
        close((int)handle);
    }
}

const char *os_socket_error(void) {
    return strerror(errno);
}

static void attach(struct msghdr *message, int level, int type, const void *value, size_t size) {
    message->msg_controllen = CMSG_SPACE(size);
    struct cmsghdr *header = message->msg_control;
    *header = (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = level, .cmsg_type = type};
    memcpy(CMSG_DATA(header), value, size);
}

static void attach_source(struct msghdr *message, const endpoint *source) {
    if (source->version == 6) {
        struct in6_pktinfo from = {0};
        memcpy(&from.ipi6_addr, source->address, sizeof from.ipi6_addr);
        attach(message, IPPROTO_IPV6, IPV6_PKTINFO, &from, sizeof from);
    } else {
        struct in_pktinfo from = {0};
        memcpy(&from.ipi_spec_dst, source->address, sizeof from.ipi_spec_dst);
        attach(message, IPPROTO_IP, IP_PKTINFO, &from, sizeof from);
    }
}

/* What a struct msghdr points to. */
typedef struct message_parts {
    native_address peer;
    struct iovec payload;
    control_room control;
} message_parts;

static struct msghdr message_to_send(const datagram *out, message_parts *parts) {
    parts->payload = (struct iovec){(void *)out->bytes, out->size};
    struct msghdr message = {.msg_name = &parts->peer,
                             .msg_namelen = os_address_to_native(&out->destination, &parts->peer),
                             .msg_iov = &parts->payload,
                             .msg_iovlen = 1};
    if (out->source.version != 0) {
        parts->control = (control_room){0};
        message.msg_control = &parts->control;
        attach_source(&message, &out->source);
    }
    return message;
}

bool os_udp_send(os_socket handle, const datagram *out) {
    message_parts parts;
    struct msghdr message = message_to_send(out, &parts);
    if (message.msg_control) {
        return sendmsg((int)handle, &message, 0) >= 0;
    }
    return sendto((int)handle, out->bytes, out->size, 0, &parts.peer.any, message.msg_namelen) >= 0;
}

size_t os_udp_send_several(os_socket handle, const datagram *out, size_t count) {
    if (count == 1) {
        return os_udp_send(handle, out);
    }
    struct mmsghdr messages[OS_UDP_BATCH_LIMIT];
    message_parts parts[OS_UDP_BATCH_LIMIT];
    for (size_t i = 0; i < count; i++) {
        messages[i].msg_hdr = message_to_send(&out[i], &parts[i]);
    }
    int sent = sendmmsg((int)handle, messages, (unsigned)count, 0);
    return sent > 0 ? (size_t)sent : 0;
}

static endpoint destination_of(struct msghdr *message) {
    endpoint where = {0};
    struct cmsghdr *header = CMSG_FIRSTHDR(message);
    if (header && header->cmsg_level == IPPROTO_IP && header->cmsg_type == IP_PKTINFO) {
        memcpy(where.address, CMSG_DATA(header) + offsetof(struct in_pktinfo, ipi_spec_dst),
               sizeof(struct in_addr));
        where.version = 4;
    } else if (header && header->cmsg_level == IPPROTO_IPV6 && header->cmsg_type == IPV6_PKTINFO) {
        memcpy(where.address, CMSG_DATA(header) + offsetof(struct in6_pktinfo, ipi6_addr),
               sizeof(struct in6_addr));
        where.version = 6;
    }
    return where;
}

size_t os_udp_receive(os_socket handle, datagram *received, size_t limit, uint8_t *room) {
    struct mmsghdr messages[OS_UDP_BATCH_LIMIT];
    message_parts parts[OS_UDP_BATCH_LIMIT];
    for (size_t i = 0; i < limit; i++) {
        parts[i].payload = (struct iovec){room + i * DATAGRAM_SIZE_LIMIT, DATAGRAM_SIZE_LIMIT};
        messages[i].msg_hdr = (struct msghdr){.msg_name = &parts[i].peer,
                                              .msg_namelen = sizeof parts[i].peer,
                                              .msg_iov = &parts[i].payload,
                                              .msg_iovlen = 1,
                                              .msg_control = &parts[i].control,
                                              .msg_controllen = sizeof parts[i].control};
    }
    int result = recvmmsg((int)handle, messages, (unsigned)limit, 0, NULL);
    size_t count = result > 0 ? (size_t)result : 0;
    for (size_t i = 0; i < count && i < limit; i++) {
        received[i] = (datagram){.source = os_address_from_native(&parts[i].peer.any),
                                 .destination = destination_of(&messages[i].msg_hdr),
                                 .bytes = parts[i].payload.iov_base,
                                 .size = messages[i].msg_len};
    }
    return count;
}

uint64_t os_udp_overflowed(os_socket handle) {
#if defined __linux__ && defined SO_MEMINFO
    uint32_t counts[SK_MEMINFO_VARS] = {0};
    socklen_t size = sizeof counts;
    getsockopt((int)handle, SOL_SOCKET, SO_MEMINFO, counts, &size);
    return counts[SK_MEMINFO_DROPS];
#else
    (void)handle;
    return 0;
#endif
}
