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

enum { NO_ETHERTYPE = -1 };

typedef struct link_layout {
    int size;         /* of the header; negative for a link type that is not known */
    int ethertype_at; /* or NO_ETHERTYPE, where the IP header's own version tells */
} link_layout;

static link_layout layout_of(uint32_t link) {
    switch (link) {
    case LINK_ETHERNET:
        return (link_layout){14, 12};
    case LINK_LINUX_COOKED:
        return (link_layout){16, 14};
    case LINK_LINUX_COOKED_2:
        return (link_layout){20, 0};
    case LINK_LOOPBACK:
    case LINK_LOOPBACK_OPENBSD:
        return (link_layout){4, NO_ETHERTYPE};
    case LINK_RAW:
    case LINK_RAW_LOCAL:
    case LINK_RAW_OPENBSD:
    case LINK_IPV4:
    case LINK_IPV6:
        return (link_layout){0, NO_ETHERTYPE};
    default:
        return (link_layout){-1, NO_ETHERTYPE};
    }
}

bool frame_link_is_known(uint32_t link) {
    return layout_of(link).size >= 0;
}

static uint16_t read_u16_big(byte_reader *frame) {
    const uint8_t *at = read_bytes(frame, 2);
    return at ? load_u16_big(at) : 0;
}

/* Moves past any VLAN tags and PPPoE header. True when IP comes next. */
static bool skip_tags(byte_reader *frame, uint16_t ethertype) {
    while (ethertype == ETHERTYPE_VLAN || ethertype == ETHERTYPE_OUTER_VLAN ||
           ethertype == ETHERTYPE_OLD_OUTER_VLAN) {
        read_bytes(frame, 2);
        ethertype = read_u16_big(frame);
    }
    if (ethertype == ETHERTYPE_PPPOE) {
        read_bytes(frame, 6);
        uint16_t protocol = read_u16_big(frame);
        return protocol == PPP_IPV4 || protocol == PPP_IPV6;
    }
    return ethertype == ETHERTYPE_IPV4 || ethertype == ETHERTYPE_IPV6;
}

static bool skip_link_header(byte_reader *frame, link_layout layout) {
    const uint8_t *header = layout.size < 0 ? NULL : read_bytes(frame, (size_t)layout.size);
    return header && (layout.ethertype_at == NO_ETHERTYPE ||
                      skip_tags(frame, load_u16_big(header + layout.ethertype_at)));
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
    return size > captured ? FRAME_SHORTENED : FRAME_DATAGRAM;
}

frame_content frame_parse(uint32_t link, const uint8_t *bytes, size_t size, datagram *found) {
    byte_reader frame = read_from(bytes, size);
    bool is_udp = skip_link_header(&frame, layout_of(link)) && read_ip(&frame, found);
    return is_udp ? read_udp(&frame, found) : FRAME_OTHER;
}
