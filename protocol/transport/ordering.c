#include "protocol/transport/ordering.h"

#include "protocol/transport/checksum.h"

enum { LONGEST_GAP = 1 << 20 }; /* datagrams; a longer leap is a new count */

void ordering_start(ordering *self) {
    memset(self, 0, sizeof *self);
    self->started = true;
    self->highest = 1;
}

static bool is_numbered(const ordering *self, const packet_header *header) {
    if (header->flags & (PACKET_KEYED | PACKET_FRAGMENTS)) {
        return header->sequence != 0 || (header->flags & PACKET_FRAGMENTS);
    }
    uint32_t bare = PACKET_ACK | PACKET_REQUEST_RETRANSMIT | PACKET_RETRANSMISSION;
    bool is_bare = header->flags != 0 && (header->flags & ~bare) == 0;
    return !is_bare && self->started && header->sequence != 0 &&
           (int32_t)(header->sequence - self->highest) > 0;
}

/* Leaves out the optional headers, which a retransmission may have dropped. */
static uint32_t datagram_fingerprint(const packet *parsed) {
    size_t size = parsed->fragments_end - parsed->options_end;
    return checksum_hash(parsed->bytes + parsed->options_end, size) | 0x80000000U;
}

static ordering_arrival restart(ordering *self, uint32_t sequence) {
    ordering_arrival result = {self->started ? ARRIVAL_RESTART : ARRIVAL_IN_ORDER, 0};
    self->started = true;
    self->highest = sequence;
    self->followed = 0;
    memset(self->datagrams, 0, sizeof self->datagrams);
    memset(self->messages, 0, sizeof self->messages);
    return result;
}

static ordering_arrival move_ahead(ordering *self, uint32_t sequence) {
    uint32_t step = sequence - self->highest;
    bool wrapped_past_zero = sequence < self->highest && sequence > 0;
    uint32_t skipped = step - 1 - wrapped_past_zero;
    self->highest = sequence;
    self->followed = self->followed < LONGEST_GAP ? self->followed + step : self->followed;
    self->missing += skipped;
    return (ordering_arrival){skipped > 0 ? ARRIVAL_AFTER_GAP : ARRIVAL_IN_ORDER, skipped};
}

static ordering_arrival fill_in(ordering *self, uint32_t behind) {
    self->missing -= behind < self->followed && self->missing > 0;
    return (ordering_arrival){ARRIVAL_LATE, 0};
}

ordering_arrival ordering_datagram(ordering *self, const packet *parsed, bool trusted) {
    const packet_header *header = &parsed->header;
    int32_t ahead = (int32_t)(header->sequence - self->highest);
    if (!is_numbered(self, header) || (!trusted && (ahead != 1 || !self->started))) {
        return (ordering_arrival){ARRIVAL_UNNUMBERED, 0};
    }
    if (!trusted) {
        move_ahead(self, header->sequence);
        self->missing++;
        return (ordering_arrival){ARRIVAL_UNREADABLE, 0};
    }
    ordering_sighting seen = {header->sequence, datagram_fingerprint(parsed)};
    ordering_sighting *slot = &self->datagrams[seen.sequence % ORDERING_MEMORY];
    bool number_known = slot->fingerprint != 0 && slot->sequence == seen.sequence;
    if (number_known && slot->fingerprint == seen.fingerprint) {
        return (ordering_arrival){ARRIVAL_REPEATED, 0};
    }

    uint32_t behind = self->highest - seen.sequence;
    bool resent = header->flags & PACKET_RETRANSMISSION;
    if (self->started && resent && ahead <= -ORDERING_MEMORY) {
        return self->missing > 0 ? fill_in(self, behind) : (ordering_arrival){ARRIVAL_REPEATED, 0};
    }
    ordering_arrival result = {ARRIVAL_LATE, 0};
    if (!self->started || ahead > LONGEST_GAP || ahead <= -ORDERING_MEMORY ||
        (number_known && !resent && ahead < 0)) {
        result = restart(self, seen.sequence);
    } else if (ahead > 0) {
        result = move_ahead(self, seen.sequence);
    } else if (!number_known) {
        result = fill_in(self, behind);
    }
    *slot = seen;
    return result;
}

/* The pieces of a longer message have only their count in common. */
static uint32_t message_fingerprint(const fragment *piece) {
    return (piece->count == 1 ? checksum_hash(piece->data, piece->size) : piece->count) |
           0x80000000U;
}

bool ordering_has_message(const ordering *self, const fragment *piece) {
    const ordering_sighting *slot = &self->messages[piece->sequence % ORDERING_MEMORY];
    return slot->sequence == piece->sequence && slot->fingerprint == message_fingerprint(piece);
}

void ordering_note_message(ordering *self, const fragment *piece) {
    self->messages[piece->sequence % ORDERING_MEMORY] =
        (ordering_sighting){piece->sequence, message_fingerprint(piece)};
}
