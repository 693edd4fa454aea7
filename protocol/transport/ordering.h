/* Remembers what one direction has lately carried, to tell new from repeated and to see gaps.
 * Numbers may wrap. A repeat has the same number and the same fingerprint, so a sender that
 * starts counting again loses nothing. */
#pragma once

#include "protocol/transport/packet.h"

enum { ORDERING_MEMORY = 1024 }; /* datagrams, and messages */

typedef struct ordering_sighting {
    uint32_t sequence;
    uint32_t fingerprint; /* never 0, which marks an unused slot */
} ordering_sighting;

/* Starts zeroed. */
typedef struct ordering {
    bool started;
    uint32_t highest;
    uint32_t followed; /* how far back from `highest` the numbers have been watched */
    uint64_t missing;
    ordering_sighting datagrams[ORDERING_MEMORY];
    ordering_sighting messages[ORDERING_MEMORY];
} ordering;

typedef enum ordering_arrival_kind {
    ARRIVAL_UNNUMBERED, /* a handshake, or a bare ack, which repeats the last number */
    ARRIVAL_IN_ORDER,
    ARRIVAL_AFTER_GAP,
    ARRIVAL_UNREADABLE, /* the next in order, but cut short or malformed: it is missing */
    ARRIVAL_LATE,       /* it fills a gap, or comes from before the capture began */
    ARRIVAL_REPEATED,
    ARRIVAL_RESTART, /* its number bears no relation to those before */
} ordering_arrival_kind;

typedef struct ordering_arrival {
    ordering_arrival_kind kind;
    uint32_t skipped; /* for ARRIVAL_AFTER_GAP: how many numbers just before this one */
} ordering_arrival;

/* Says that the handshake was seen, so that the first numbered datagram is known to be 2. */
void ordering_start(ordering *self);

/* `trusted` is false for a malformed datagram, whose number counts only if it is the next. */
ordering_arrival ordering_datagram(ordering *self, const packet *parsed, bool trusted);

/* Whether this piece belongs to a message that was noted as whole. */
bool ordering_has_message(const ordering *self, const fragment *piece);
void ordering_note_message(ordering *self, const fragment *piece);

/* For sequences and order numbers, which wrap round. */
static inline bool ordering_is_before(uint32_t number, uint32_t other) {
    return number - other >= 0x80000000U;
}
