/* Finds which of the usual slips in a new client or server explains a wrong checksum. */
#pragma once

#include "protocol/transport/packet.h"

typedef struct checksum_slip {
    const char *name; /* "swapped-seeds", "wrong-keys", "payload-hash" or "header-hash"; or NULL */
    const char *how;  /* a clause */
} checksum_slip;

/* `key` is the one that was due: 0 without the keyed flag. `seed` is the sender's and `other_seed`
 * the receiver's, which count only for a keyed datagram. */
checksum_slip checksum_find_slip(const packet *parsed, uint32_t key, uint32_t seed,
                                 uint32_t other_seed);

/* Whether the checksum is so near the right one that it must have been made with that key. */
bool checksum_key_is_right(const packet *parsed, uint32_t key);

/* For an unkeyed datagram that is being edited: signs `bytes` with the slip that `original` has.
 * False, with nothing changed, if that is not a known one. */
bool checksum_repeat_slip(const packet *original, uint8_t *bytes, size_t size);
