/* Checks one direction's checksums, and says what is wrong with a bad one. */
#pragma once

#include "proxy/events/timeline/reporter.h"

/* Starts zeroed. */
typedef struct verifier {
    keyring *keys; /* NULL unless the handshake was seen */
    uint32_t seed, other_seed;
    bool has_verified_key[2]; /* of a datagram without fragments, and of one with */
    bool has_named_mistake;
} verifier;

void verifier_start(verifier *self, uint32_t seed, uint32_t other_seed);

checksum_verdict verifier_check(verifier *self, reporter *report, const packet *parsed);

/* For a malformed datagram, which may have used up a key. */
void verifier_pass_over(verifier *self);
