#include "protocol/transport/keyring.h"

enum {
    KEYS_BEHIND = KEYRING_SIZE - KEYRING_AHEAD,
    LONGEST_GAP = 1 << 16, /* datagrams that may go missing before verifying stops */
    UNSEEN_KEYS = 4096,    /* that keyed acks, which have no number, may use up in a gap */
    FIRST_SEQUENCE = 2,
};

const char *checksum_verdict_name(checksum_verdict verdict) {
    return verdict == CHECKSUM_OK ? "ok" : verdict == CHECKSUM_BAD ? "bad" : "unverified";
}

void keyring_init(keyring *ring, uint32_t seed) {
    *ring = (keyring){.sequence = FIRST_SEQUENCE - 1, .effort = LONGEST_GAP};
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
            ring->sequence = sequence != 0 ? sequence : ring->sequence;
            ring->unread = 0;
        }
        return true;
    }
    return false;
}

static bool find_beyond(keyring *ring, uint32_t key, uint32_t sequence, uint64_t reach) {
    if (ring->effort < reach) {
        return false;
    }
    ring->effort -= reach;
    isaac later = ring->stream;
    for (uint64_t passed = 1; passed <= reach; passed++) {
        if (isaac_next(&later) == key) {
            advance(ring, (uint32_t)passed);
            return find(ring, key, sequence);
        }
    }
    return false;
}

static int32_t distance_to(const keyring *ring, uint32_t sequence) {
    return sequence == 0 ? 1 : (int32_t)(sequence - ring->sequence);
}

checksum_verdict keyring_check(keyring *ring, uint32_t key, uint32_t sequence) {
    if (find(ring, key, sequence)) {
        ring->effort += ring->effort < LONGEST_GAP ? UNSEEN_KEYS : 0;
        return CHECKSUM_OK;
    }
    int32_t distance = distance_to(ring, sequence);
    keyring_pass_over(ring);
    if (distance <= -KEYS_BEHIND || distance > (int64_t)LONGEST_GAP + ring->unread) {
        return CHECKSUM_UNVERIFIED;
    }
    uint32_t used = distance > (int64_t)ring->unread ? (uint32_t)distance : ring->unread;
    return find_beyond(ring, key, sequence, (uint64_t)used + UNSEEN_KEYS) ? CHECKSUM_OK
                                                                          : CHECKSUM_BAD;
}

void keyring_pass_over(keyring *ring) {
    ring->unread++;
    ring->effort += 2 * (uint64_t)UNSEEN_KEYS;
}

uint32_t keyring_key_due(const keyring *ring, uint32_t sequence) {
    int32_t ahead = distance_to(ring, sequence);
    return ring
        ->keys[(ring->next + (ahead <= KEYRING_AHEAD ? (uint32_t)ahead - 1 : 0)) % KEYRING_SIZE];
}
