/* Joins one direction's fragments into messages, in whatever order they come. */
#pragma once

#include "protocol/transport/packet.h"

enum {
    REASSEMBLY_FRAGMENT_LIMIT = 8192, /* in one message: 3.5 MiB */
    REASSEMBLY_MESSAGE_LIMIT = 256,   /* unfinished at once; the stalest makes way */
    REASSEMBLY_BYTE_LIMIT = 4 << 20,  /* held at once; likewise */
};

typedef struct partial_message partial_message;

/* Starts zeroed. */
typedef struct reassembly {
    partial_message *partials; /* the one most lately added to comes first */
    size_t partial_count;
    size_t bytes_held;
    uint64_t abandoned; /* unfinished messages that had to make way */
    uint8_t *joined;
} reassembly;

typedef enum reassembly_status {
    REASSEMBLY_COMPLETE, /* `bytes` and `size` hold the message until the next call */
    REASSEMBLY_WAITING,
    REASSEMBLY_REPEATED, /* this piece was already there */
    REASSEMBLY_MISMATCH, /* its count differs from that of its message's other pieces */
    REASSEMBLY_TOO_LARGE,
} reassembly_status;

typedef struct reassembly_result {
    reassembly_status status;
    const uint8_t *bytes;
    size_t size;
} reassembly_result;

reassembly_result reassembly_add(reassembly *self, const fragment *piece);

/* Abandons what is unfinished, and frees all memory. */
void reassembly_clear(reassembly *self);
