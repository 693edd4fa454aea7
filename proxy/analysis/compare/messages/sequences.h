/* `sequence`, of the server: the counters that it keeps for each object must rise. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* An object takes the slot of any other whose id ends alike. */
enum { SEQUENCE_SLOTS = 256 };

typedef struct sequence_counter {
    bool is_known;
    uint16_t value;
    uint8_t setbacks; /* in a row */
    uint16_t peak;    /* the newest so far, which is the one that a client has */
    unsigned ignored; /* messages in a row that were not newer than that */
    uint64_t packet;
    uint32_t content; /* a checksum of the message */
} sequence_counter;

typedef struct sequence_slot {
    uint32_t object;
    uint16_t instance;
    sequence_counter counters[ANSWER_KINDS];
} sequence_slot;

/* Starts zeroed. */
typedef struct sequence_watch {
    sequence_slot slots[SEQUENCE_SLOTS];
} sequence_watch;

/* Takes a message that carries that counter. False if it is older than one that came before. */
bool sequences_check(sequence_watch *self, check_context *context, const wire_message *given,
                     answer_kind kind);

/* The object was created or deleted. */
void sequences_forget(sequence_watch *self, uint32_t object);
