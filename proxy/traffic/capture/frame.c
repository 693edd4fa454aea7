#include "proxy/traffic/capture/frame.h"

#include "protocol/bytes.h"

enum {
    ETHERTYPE_IPV4 = 0x0800,
    ETHERTYPE_IPV6 = 0x86DD,
    ETHERTYPE_VLAN = 0x8100,
    ETHERTYPE_OUTER_VLAN = 0x88A8,
    ETHERTYPE_OLD_OUTER_VLAN = 0x9100,
    ETHERTYPE_PPPOE = 0x8864,
    PPP_IPV4 = 0x21,
    PPP_IPV6 = 0x57,
};

enum {
    NEXT_HOP_BY_HOP = 0,
    NEXT_UDP = 17,
    NEXT_ROUTING = 43,
    NEXT_FRAGMENT = 44,
    NEXT_DESTINATION_OPTIONS = 60,
};

enum {
    IPV4_HEADER_SIZE = 20,
    IPV6_HEADER_SIZE = 40,
    IPV6_EXTENSION_UNIT = 8,
    UDP_HEADER_SIZE = 8,
    IPV4_OFFSET_BITS = 0x1FFF, /* of a fragment within its packet */
    IPV6_OFFSET_BITS = 0xFFF8,
};

/* What follows the part of a link's header whose size is fixed. */
typedef enum link_sequel {
    SEQUEL_UNKNOWN,
    SEQUEL_IP,
    SEQUEL_ETHERTYPE, /* which lies within that part */
    SEQUEL_PPP,
    SEQUEL_WIFI,
    SEQUEL_RADIOTAP,
} link_sequel;

typedef struct link_layout {
    link_sequel sequel;
    size_t size;
    size_t ethertype_at;
} link_layout;

enum { PPPOE_HEADER_SIZE = 6 };

static link_layout layout_of(uint32_t link) {
    switch (link) {
    case LINK_ETHERNET:
        return (link_layout){SEQUEL_ETHERTYPE, 14, 12};
    case LINK_LINUX_COOKED:
        return (link_layout){SEQUEL_ETHERTYPE, 16, 14};
    case LINK_LINUX_COOKED_2:
        return (link_layout){SEQUEL_ETHERTYPE, 20, 0};
    case LINK_LOOPBACK:
    case LINK_LOOPBACK_OPENBSD:
        return (link_layout){.sequel = SEQUEL_IP, .size = 4};
    case LINK_RAW:
    case LINK_RAW_LOCAL:
    case LINK_RAW_OPENBSD:
    case LINK_IPV4:
    case LINK_IPV6:
        return (link_layout){.sequel = SEQUEL_IP};
    case LINK_PPP:
    case LINK_PPP_SERIAL:
        return (link_layout){.sequel = SEQUEL_PPP};
    case LINK_PPP_WITH_DIRECTION:
        return (link_layout){.sequel = SEQUEL_PPP, .size = 1};
    case LINK_PPPOE:
        return (link_layout){.sequel = SEQUEL_PPP, .size = PPPOE_HEADER_SIZE};
    case LINK_WIFI:
        return (link_layout){.sequel = SEQUEL_WIFI};
    case LINK_WIFI_RADIOTAP:
        return (link_layout){.sequel = SEQUEL_RADIOTAP};
    default:
        return (link_layout){.sequel = SEQUEL_UNKNOWN};
    }
}

bool frame_link_is_known(uint32_t link) {
    return layout_of(link).sequel != SEQUEL_UNKNOWN;
}

static uint16_t read_u16_big(byte_reader *frame) {
    const uint8_t *at = read_bytes(frame, 2);
    return at ? load_u16_big(at) : 0;
}

/* Each of these moves past its header, and returns true when IP comes next. */

/* RFC 1662: the address and control bytes, and the protocol's high byte, may be left out. */
static bool skip_ppp(byte_reader *frame) {
    uint8_t protocol = read_u8(frame);
    if (protocol == 0xFF) {
        read_u8(frame);
        protocol = read_u8(frame);
    }
    protocol = protocol == 0 ? read_u8(frame) : protocol;
    return protocol == PPP_IPV4 || protocol == PPP_IPV6;
}

static bool skip_tags(byte_reader *frame, uint16_t ethertype) {
    while (ethertype == ETHERTYPE_VLAN || ethertype == ETHERTYPE_OUTER_VLAN ||
           ethertype == ETHERTYPE_OLD_OUTER_VLAN) {
        read_bytes(frame, 2);
        ethertype = read_u16_big(frame);
    }
    if (ethertype == ETHERTYPE_PPPOE) {
        return read_bytes(frame, PPPOE_HEADER_SIZE) && skip_ppp(frame);
    }
    return ethertype == ETHERTYPE_IPV4 || ethertype == ETHERTYPE_IPV6;
}

/* An 802.11 data frame. A fourth address, QoS, HT control, padding, the cipher's header and an
 * aggregate's can each lengthen its header. Drivers strip some of them and leave the bits that
 * announce them, so the LLC/SNAP header that follows is looked for. */
static bool skip_wifi(byte_reader *frame) {
    enum { SHORTEST = 24, LONGEST = 60, VERSION_AND_TYPE = 0x0F, DATA = 0x08, SNAP_SIZE = 6 };
    const uint8_t *header = read_bytes(frame, SHORTEST);
    if (!header || (header[0] & VERSION_AND_TYPE) != DATA) {
        return false;
    }
    for (int size = SHORTEST; size <= LONGEST && read_remaining(frame) >= SNAP_SIZE; size += 2) {
        if (memcmp(frame->bytes + frame->at, "\xAA\xAA\3\0\0\0", SNAP_SIZE) == 0) {
            read_bytes(frame, SNAP_SIZE);
            return skip_tags(frame, read_u16_big(frame));
        }
        read_bytes(frame, 2);
    }
    return false;
}

static bool skip_radiotap(byte_reader *frame) {
    size_t size = read_u32(frame) >> 16;
    return size >= 4 && read_bytes(frame, size - 4) && skip_wifi(frame);
}

static bool skip_link_header(byte_reader *frame, link_layout layout) {
    const uint8_t *header = read_bytes(frame, layout.size);
    switch (header ? layout.sequel : SEQUEL_UNKNOWN) {
    case SEQUEL_ETHERTYPE:
        return skip_tags(frame, load_u16_big(header + layout.ethertype_at));
    case SEQUEL_PPP:
        return skip_ppp(frame);
    case SEQUEL_WIFI:
        return skip_wifi(frame);
    case SEQUEL_RADIOTAP:
        return skip_radiotap(frame);
    case SEQUEL_IP:
        return true;
    default:
        return false;
    }
}

static void set_address(endpoint *where, uint16_t version, const uint8_t *address) {
    *where = (endpoint){.version = version};
    memcpy(where->address, address, version == 4 ? 4 : sizeof where->address);
}

/* These two return true when a UDP header comes next. */

static bool read_ipv4(byte_reader *frame, datagram *found) {
    size_t size = (size_t)(frame->bytes[frame->at] & 0x0F) * 4;
    const uint8_t *header = size < IPV4_HEADER_SIZE ? NULL : read_bytes(frame, size);
    if (!header || header[9] != NEXT_UDP || (load_u16_big(header + 6) & IPV4_OFFSET_BITS)) {
        return false;
    }
    set_address(&found->source, 4, header + 12);
    set_address(&found->destination, 4, header + 16);
    return true;
}

static bool read_ipv6(byte_reader *frame, datagram *found) {
    const uint8_t *header = read_bytes(frame, IPV6_HEADER_SIZE);
    if (!header) {
        return false;
    }
    set_address(&found->source, 6, header + 8);
    set_address(&found->destination, 6, header + 24);
    uint8_t next = header[6];
    while (next == NEXT_HOP_BY_HOP || next == NEXT_ROUTING || next == NEXT_FRAGMENT ||
           next == NEXT_DESTINATION_OPTIONS) {
        const uint8_t *extension = read_bytes(frame, IPV6_EXTENSION_UNIT);
        if (!extension ||
            (next == NEXT_FRAGMENT && (load_u16_big(extension + 2) & IPV6_OFFSET_BITS))) {
            return false;
        }
        read_bytes(frame, next == NEXT_FRAGMENT ? 0 : (size_t)extension[1] * IPV6_EXTENSION_UNIT);
        next = extension[0];
    }
    return next == NEXT_UDP;
}

static bool read_ip(byte_reader *frame, datagram *found) {
    int version = read_remaining(frame) > 0 ? frame->bytes[frame->at] >> 4 : 0;
    return version == 4 ? read_ipv4(frame, found) : version == 6 && read_ipv6(frame, found);
}

static frame_content read_udp(byte_reader *frame, datagram *found) {
    const uint8_t *header = read_bytes(frame, UDP_HEADER_SIZE);
    if (!header) {
        return FRAME_OTHER;
    }
    size_t stated = load_u16_big(header + 4);
    size_t captured = read_remaining(frame);
    /* A stated length of 0 means "all that follows" (RFC 2675). */
    size_t size = stated == 0 ? captured : stated - UDP_HEADER_SIZE;
    if (size > DATAGRAM_SIZE_LIMIT - UDP_HEADER_SIZE) {
        return FRAME_OTHER;
    }
    found->source.port = load_u16_big(header);
    found->destination.port = load_u16_big(header + 2);
    found->bytes = header + UDP_HEADER_SIZE;
    found->size = size < captured ? size : captured;
    found->missing = size - found->size;
    return size > captured ? FRAME_SHORTENED : FRAME_DATAGRAM;
}

static frame_content parse_as(uint32_t link, const uint8_t *bytes, size_t size, datagram *found) {
    byte_reader frame = read_from(bytes, size);
    bool is_udp = skip_link_header(&frame, layout_of(link)) && read_ip(&frame, found);
    return is_udp ? read_udp(&frame, found) : FRAME_OTHER;
}

/* Windows' pktmon labels every frame as Ethernet, whatever its adapter. */
frame_content frame_parse(uint32_t link, const uint8_t *bytes, size_t size, datagram *found) {
    frame_content content = parse_as(link, bytes, size, found);
    return content == FRAME_OTHER && link == LINK_ETHERNET ? parse_as(LINK_WIFI, bytes, size, found)
                                                           : content;
}
