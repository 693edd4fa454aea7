#include "protocol/transport/checksum.h"

enum { CHECKSUM_OFFSET = 8, SIZE_OFFSET = 16 };

uint32_t checksum_hash(const uint8_t *bytes, size_t size) {
    /* Four sums side by side, which compilers turn into one vector addition. */
    uint32_t lanes[4] = {0};
    size_t at = 0;
    for (; at + sizeof lanes <= size; at += sizeof lanes) {
        for (size_t lane = 0; lane < 4; lane++) {
            lanes[lane] += load_u32(bytes + at + 4 * lane);
        }
    }
    uint32_t sum = ((uint32_t)size << 16) + lanes[0] + lanes[1] + lanes[2] + lanes[3];
    for (; at + 4 <= size; at += 4) {
        sum += load_u32(bytes + at);
    }
    for (int shift = 24; at < size; at++, shift -= 8) {
        sum += (uint32_t)bytes[at] << shift;
    }
    return sum;
}

static uint32_t header_hash(const uint8_t *bytes) {
    return checksum_hash(bytes, PACKET_HEADER_SIZE) - load_u32(bytes + CHECKSUM_OFFSET) +
           CHECKSUM_PLACEHOLDER;
}

static uint32_t body_hash(const packet *parsed) {
    uint32_t sum =
        checksum_hash(parsed->bytes + PACKET_HEADER_SIZE, parsed->options_end - PACKET_HEADER_SIZE);
    /* A fragment's header is whole words, so it hashes together with its data. */
    fragment piece;
    for (size_t at = parsed->options_end; packet_next_fragment(parsed, &at, &piece);) {
        sum += checksum_hash(piece.data - FRAGMENT_HEADER_SIZE, FRAGMENT_HEADER_SIZE + piece.size);
    }
    return sum;
}

checksum_parts packet_checksum_parts(const packet *parsed) {
    return (checksum_parts){header_hash(parsed->bytes), body_hash(parsed)};
}

uint32_t packet_key(const packet *parsed) {
    return (parsed->header.checksum - header_hash(parsed->bytes)) ^ body_hash(parsed);
}

void packet_sign_as_is(uint8_t *bytes, size_t size, uint32_t key) {
    packet parsed;
    if (packet_parse(&parsed, bytes, size) != PACKET_TOO_SHORT) {
        store_u32(bytes + CHECKSUM_OFFSET, header_hash(bytes) + (body_hash(&parsed) ^ key));
    }
}

void packet_sign(uint8_t *bytes, size_t size, uint32_t key) {
    if (size >= PACKET_HEADER_SIZE) {
        store_u16(bytes + SIZE_OFFSET, (uint16_t)(size - PACKET_HEADER_SIZE));
        packet_sign_as_is(bytes, size, key);
    }
}
