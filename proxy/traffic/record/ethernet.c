#include "proxy/traffic/record/ethernet.h"

#include "protocol/bytes.h"
#include "proxy/support/os/address.h"

enum {
    ETHERNET_SIZE = 14,
    ETHERNET_TYPE_AT = 12,
    TYPE_IPV4 = 0x0800,
    TYPE_IPV6 = 0x86DD,
    IPV4_SIZE = 20,
    IPV6_SIZE = 40,
    IPV4_ADDRESS_SIZE = 4,
    IPV6_ADDRESS_SIZE = 16,
    UDP_SIZE = 8,
    PROTOCOL_UDP = 17,
    HOP_LIMIT = 64,
};

/* The Internet checksum (RFC 1071) comes out the same in either byte order, and for words of any
 * width. This sums little-endian words, so its result is stored little-endian too. */
static uint16_t checksum(uint64_t sum, const uint8_t *bytes, size_t size) {
    size_t at = 0;
    for (; at + 4 <= size; at += 4) {
        sum += load_u32(bytes + at);
    }
    for (; at < size; at++) {
        sum += (uint64_t)bytes[at] << (at % 2 * 8);
    }
    while (sum > UINT16_MAX) {
        sum = (sum & UINT16_MAX) + (sum >> 16);
    }
    return (uint16_t)~sum;
}

static void write_ipv4(uint8_t *header, const datagram *seen, size_t udp_size) {
    header[0] = 4 << 4 | IPV4_SIZE / 4;
    store_u16_big(header + 2, (uint16_t)(IPV4_SIZE + udp_size));
    header[8] = HOP_LIMIT;
    header[9] = PROTOCOL_UDP;
    memcpy(header + 12, seen->source.address, IPV4_ADDRESS_SIZE);
    memcpy(header + 16, seen->destination.address, IPV4_ADDRESS_SIZE);
    store_u16(header + 10, checksum(0, header, IPV4_SIZE));
}

static void write_ipv6(uint8_t *header, const datagram *seen, size_t udp_size) {
    endpoint source = os_address_as_ipv6(&seen->source);
    endpoint destination = os_address_as_ipv6(&seen->destination);
    header[0] = 6 << 4;
    store_u16_big(header + 4, (uint16_t)udp_size);
    header[6] = PROTOCOL_UDP;
    header[7] = HOP_LIMIT;
    memcpy(header + 8, source.address, IPV6_ADDRESS_SIZE);
    memcpy(header + 24, destination.address, IPV6_ADDRESS_SIZE);
}

/* The checksum also covers the protocol, the length and both addresses, which in either version of
 * IP lie just before `header`. */
static void write_udp(uint8_t *header, const datagram *seen, size_t udp_size, size_t held,
                      size_t address_size) {
    store_u16_big(header, seen->source.port);
    store_u16_big(header + 2, seen->destination.port);
    store_u16_big(header + 4, (uint16_t)udp_size);
    if (held > UDP_SIZE) {
        memcpy(header + UDP_SIZE, seen->bytes, held - UDP_SIZE);
    }
    uint64_t protocol_and_length = (PROTOCOL_UDP << 8) + (uint64_t)load_u16(header + 4);
    uint16_t sum =
        checksum(protocol_and_length, header - 2 * address_size, 2 * address_size + held);
    store_u16(header + 6, sum == 0 ? UINT16_MAX : sum); /* 0 would mean "none" */
}

size_t ethernet_wrap(const datagram *seen, uint8_t frame[ETHERNET_FRAME_LIMIT]) {
    bool ipv6 = seen->source.version == 6 || seen->destination.version == 6;
    size_t udp_at = ETHERNET_SIZE + (ipv6 ? IPV6_SIZE : IPV4_SIZE);
    /* No real datagram is longer than IP's length field can say; one from a forged file is cut. */
    size_t udp_limit = ipv6 ? UINT16_MAX : UINT16_MAX - IPV4_SIZE;
    size_t held = UDP_SIZE + seen->size < udp_limit ? UDP_SIZE + seen->size : udp_limit;
    size_t udp_size = held + seen->missing < udp_limit ? held + seen->missing : udp_limit;

    memset(frame, 0, udp_at + UDP_SIZE);
    store_u16_big(frame + ETHERNET_TYPE_AT, ipv6 ? TYPE_IPV6 : TYPE_IPV4);
    (ipv6 ? write_ipv6 : write_ipv4)(frame + ETHERNET_SIZE, seen, udp_size);
    write_udp(frame + udp_at, seen, udp_size, held, ipv6 ? IPV6_ADDRESS_SIZE : IPV4_ADDRESS_SIZE);
    return udp_at + held;
}
