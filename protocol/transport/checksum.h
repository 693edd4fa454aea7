/* checksum = hash(header) + (hash(body) XOR key), where the key is 0 unless the packet is keyed.
 * The key can be recovered from any datagram, so one can be edited and signed again without the
 * handshake's seeds; those are needed only to verify. */
#pragma once

#include "protocol/transport/packet.h"

/* Stands in the checksum's place while the header is hashed. */
#define CHECKSUM_PLACEHOLDER 0xBADD70DDU

uint32_t checksum_hash(const uint8_t *bytes, size_t size);

typedef struct checksum_parts {
    uint32_t header;
    uint32_t payload;
} checksum_parts;

checksum_parts packet_checksum_parts(const packet *parsed);

/* The key that makes this packet's checksum right. */
uint32_t packet_key(const packet *parsed);

/* Fills in the header's size and checksum. */
void packet_sign(uint8_t *bytes, size_t size, uint32_t key);

/* Fills in the checksum alone, so that a wrong size stays wrong. */
void packet_sign_as_is(uint8_t *bytes, size_t size, uint32_t key);
