/* Checks one direction's keys. A key's number cannot be told from the sequence number (a
 * RejectRetransmit uses one up and takes no key), so the keys around the latest are searched. */
#pragma once

#include <stdbool.h>

#include "protocol/transport/isaac.h"

enum { KEYRING_SIZE = 1024, KEYRING_AHEAD = 256 };

typedef struct keyring {
    isaac stream;
    uint32_t keys[KEYRING_SIZE];
    uint32_t next;     /* the number of the key that is expected next */
    uint32_t sequence; /* of the datagram that had the one before it */
    uint32_t unread;   /* datagrams since then that may each have used a key */
    uint64_t effort;   /* keys that may yet be tried beyond the ring, which keeps time linear */
} keyring;

typedef enum checksum_verdict { CHECKSUM_UNVERIFIED, CHECKSUM_OK, CHECKSUM_BAD } checksum_verdict;

/* "unverified", "ok" or "bad". */
const char *checksum_verdict_name(checksum_verdict verdict);

void keyring_init(keyring *ring, uint32_t seed);

/* Unverified when the datagram lies too far from the others for its key to be known. */
checksum_verdict keyring_check(keyring *ring, uint32_t key, uint32_t sequence);

/* For a datagram that could not be checked. The keys are found again after any run of them. */
void keyring_pass_over(keyring *ring);

/* The key that a datagram of this number most likely should have. */
uint32_t keyring_key_due(const keyring *ring, uint32_t sequence);
