#include "protocol/transport/keyring.h"

enum {
    KEYS_BEHIND = KEYRING_SIZE - KEYRING_AHEAD,
    LONGEST_GAP = 1 << 16, /* datagrams that may go missing before verifying stops */
    FIRST_SEQUENCE = 2,
};

const char *checksum_verdict_name(checksum_verdict verdict) {
    return verdict == CHECKSUM_OK ? "ok" : verdict == CHECKSUM_BAD ? "bad" : "unverified";
}

void keyring_init(keyring *ring, uint32_t seed) {
    *ring = (keyring){.sequence = FIRST_SEQUENCE - 1};
    isaac_init(&ring->stream, seed);
    for (uint32_t i = 0; i < KEYRING_SIZE; i++) {
        ring->keys[i] = i < KEYRING_AHEAD ? isaac_next(&ring->stream) : ring->keys[0];
    }
}

static void advance(keyring *ring, uint32_t count) {
    for (; count > 0; count--, ring->next++) {
        ring->keys[(ring->next + KEYRING_AHEAD) % KEYRING_SIZE] = isaac_next(&ring->stream);
    }
}

static bool find(keyring *ring, uint32_t key, uint32_t sequence) {
    for (uint32_t ahead = 0; ahead < KEYRING_SIZE; ahead++) {
        if (ring->keys[(ring->next + ahead) % KEYRING_SIZE] != key) {
            continue;
        }
        if (ahead < KEYRING_AHEAD) {
            advance(ring, ahead + 1);
            ring->sequence = sequence;
        }
        return true;
    }
    return false;
}

checksum_verdict keyring_check(keyring *ring, uint32_t key, uint32_t sequence) {
    if (find(ring, key, sequence)) {
        return CHECKSUM_OK;
    }
    int32_t distance = (int32_t)(sequence - ring->sequence);
    if (distance <= -KEYS_BEHIND || distance > LONGEST_GAP) {
        return CHECKSUM_UNVERIFIED;
    }
    if (distance > KEYRING_AHEAD) {
        keyring later = *ring;
        advance(&later, (uint32_t)distance - KEYRING_AHEAD);
        if (find(&later, key, sequence)) {
            *ring = later;
            return CHECKSUM_OK;
        }
    }
    return CHECKSUM_BAD;
}
