/* Finds the UDP datagram in a captured frame. */
#pragma once

#include "proxy/support/base/datagram.h"

/* The numbers of tcpdump.org's list of link types. libpcap's pcap_datalink() gives the same,
 * except for raw IP, whose two local numbers are here too. */
typedef enum link_type {
    LINK_LOOPBACK = 0,
    LINK_ETHERNET = 1,
    LINK_PPP = 9,
    LINK_RAW_LOCAL = 12,
    LINK_RAW_OPENBSD = 14,
    LINK_PPP_SERIAL = 50,
    LINK_PPPOE = 51,
    LINK_RAW = 101,
    LINK_WIFI = 105,
    LINK_LOOPBACK_OPENBSD = 108,
    LINK_LINUX_COOKED = 113,
    LINK_WIFI_RADIOTAP = 127,
    LINK_PPP_WITH_DIRECTION = 204,
    LINK_IPV4 = 228,
    LINK_IPV6 = 229,
    LINK_LINUX_COOKED_2 = 276,
} link_type;

bool frame_link_is_known(uint32_t link);

typedef enum frame_content {
    FRAME_OTHER, /* not UDP, a later piece of a fragmented IP packet, or cut off before its payload
                  */
    FRAME_DATAGRAM,
    FRAME_SHORTENED, /* a datagram whose end was not captured, or is in other IP fragments */
} frame_content;

/* Sets the endpoints, bytes, size and missing bytes of `found`, which borrows from the frame. The
 * size comes from the UDP header alone, because the in-game packet logger leaves the IP length at
 * 0. */
frame_content frame_parse(uint32_t link, const uint8_t *bytes, size_t size, datagram *found);
