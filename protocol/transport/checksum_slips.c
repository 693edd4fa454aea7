#include "protocol/transport/checksum_slips.h"

#include "protocol/transport/checksum.h"
#include "protocol/transport/isaac.h"

typedef enum hash_slip {
    SLIP_NONE,
    SLIP_NO_PLACEHOLDER,
    SLIP_NO_LENGTH,
    SLIP_NO_LENGTH_AT_ALL, /* nor in the header's hash */
    SLIP_NO_TAIL,
    SLIP_TAIL_REVERSED,
    SLIP_NO_FRAGMENT_HEADERS,
    SLIP_NO_FRAGMENTS,
    SLIP_NO_OPTIONS,
    SLIP_ONE_BLOCK,
    SLIP_COUNT,
} hash_slip;

static const char *const slip_clauses[SLIP_COUNT] = {
    [SLIP_NO_LENGTH] = "the hash must start from the length shifted left by 16",
    [SLIP_NO_LENGTH_AT_ALL] = "every hash must start from the length shifted left by 16",
    [SLIP_NO_PLACEHOLDER] = "it must have 0xBADD70DD in the checksum's place",
    [SLIP_NO_TAIL] = "the 1 to 3 bytes after the last whole word are left out",
    [SLIP_TAIL_REVERSED] = "the bytes after the last whole word must be shifted by 24, 16 and 8",
    [SLIP_NO_FRAGMENT_HEADERS] = "the fragments' headers are left out",
    [SLIP_NO_FRAGMENTS] = "the fragments are left out",
    [SLIP_NO_OPTIONS] = "the optional headers are left out",
    [SLIP_ONE_BLOCK] =
        "it is hashed as one block, not the optional headers and each fragment apart",
};

static uint32_t hash_part(const uint8_t *bytes, size_t size, hash_slip slip) {
    size_t tail = slip == SLIP_NO_TAIL || slip == SLIP_TAIL_REVERSED ? size % 4 : 0;
    uint32_t sum = checksum_hash(bytes, size - tail) + ((uint32_t)tail << 16);
    for (size_t i = 0; i < tail && slip == SLIP_TAIL_REVERSED; i++) {
        sum += (uint32_t)bytes[size - tail + i] << (8 * i);
    }
    return slip == SLIP_NO_LENGTH || slip == SLIP_NO_LENGTH_AT_ALL ? sum - ((uint32_t)size << 16)
                                                                   : sum;
}

static uint32_t hash_payload(const packet *parsed, hash_slip slip) {
    const uint8_t *payload = parsed->bytes + PACKET_HEADER_SIZE;
    if (slip == SLIP_ONE_BLOCK) {
        return checksum_hash(payload, parsed->fragments_end - PACKET_HEADER_SIZE);
    }
    size_t options = slip == SLIP_NO_OPTIONS ? 0 : parsed->options_end - PACKET_HEADER_SIZE;
    uint32_t sum = hash_part(payload, options, slip);
    size_t header = slip == SLIP_NO_FRAGMENT_HEADERS ? 0 : FRAGMENT_HEADER_SIZE;
    fragment piece;
    for (size_t at = parsed->options_end;
         slip != SLIP_NO_FRAGMENTS && packet_next_fragment(parsed, &at, &piece);) {
        sum += hash_part(piece.data - header, header + piece.size, slip);
    }
    return sum;
}

static uint32_t slipped_checksum(const packet *parsed, uint32_t key, hash_slip slip) {
    uint32_t header = packet_checksum_parts(parsed).header;
    header -= slip == SLIP_NO_PLACEHOLDER ? CHECKSUM_PLACEHOLDER : 0;
    header -= slip == SLIP_NO_LENGTH_AT_ALL ? PACKET_HEADER_SIZE << 16 : 0;
    return header + (hash_payload(parsed, slip) ^ key);
}

/* SLIP_COUNT if none fits. */
static hash_slip find_hash_slip(const packet *parsed, uint32_t key) {
    hash_slip slip = SLIP_NONE;
    while (slip < SLIP_COUNT && slipped_checksum(parsed, key, slip) != parsed->header.checksum) {
        slip++;
    }
    return slip;
}

bool checksum_repeat_slip(const packet *original, uint8_t *bytes, size_t size) {
    enum { CHECKSUM_OFFSET = 8 };
    hash_slip slip = find_hash_slip(original, 0);
    packet edited;
    if (slip == SLIP_COUNT || packet_parse(&edited, bytes, size) != PACKET_OK) {
        return false;
    }
    store_u32(bytes + CHECKSUM_OFFSET, slipped_checksum(&edited, 0, slip));
    return true;
}

bool checksum_key_is_right(const packet *parsed, uint32_t key) {
    checksum_parts parts = packet_checksum_parts(parsed);
    uint32_t excess = ((parsed->header.checksum - parts.header) ^ key) - parts.payload;
    return (uint16_t)excess == 0 || excess + 0x10000 <= 0x20000;
}

/* Where `key` is among the first block of a seed's keys; ISAAC_BLOCK if it is not. */
static unsigned place_of_key(uint32_t seed, uint32_t key) {
    isaac stream;
    isaac_init(&stream, seed);
    unsigned place = 0;
    while (place < ISAAC_BLOCK && isaac_next(&stream) != key) {
        place++;
    }
    return place;
}

checksum_slip checksum_find_slip(const packet *parsed, uint32_t key, uint32_t seed,
                                 uint32_t other_seed) {
    checksum_parts parts = packet_checksum_parts(parsed);
    uint32_t sent = parsed->header.checksum;
    uint32_t used_key = packet_key(parsed);
    if (parsed->header.flags & PACKET_KEYED) {
        if (place_of_key(other_seed, used_key) < ISAAC_BLOCK) {
            return (checksum_slip){"swapped-seeds",
                                   "the ConnectRequest's first seed is for what the server sends, "
                                   "and the second for what the client sends"};
        }
        if (used_key == 0 || used_key == seed) {
            return (checksum_slip){
                "wrong-keys",
                "each keyed datagram takes the next number of ISAAC, begun from the seed"};
        }
        if (sent == parts.header + parts.payload + key ||
            sent == ((parts.header + parts.payload) ^ key)) {
            return (checksum_slip){"wrong-keys", "the key is XORed with the payload's hash alone"};
        }
    }
    hash_slip slip = find_hash_slip(parsed, key);
    if (slip == SLIP_NONE || slip == SLIP_COUNT) {
        return (checksum_slip){0};
    }
    return (checksum_slip){slip == SLIP_NO_PLACEHOLDER ? "header-hash" : "payload-hash",
                           slip_clauses[slip]};
}
