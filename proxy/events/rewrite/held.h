/* Copies of datagrams that wait their turn. */
#pragma once

#include "proxy/events/timeline/health.h"

typedef struct held_datagram {
    struct held_datagram *next;
    datagram seen;
    session_placement where;
    session_placement label; /* the caller's own */
    uint8_t bytes[];
} held_datagram;

/* Starts zeroed. */
typedef struct held_queue {
    held_datagram *first, *last;
    size_t bytes;
} held_queue;

held_datagram *held_queue_add(held_queue *self, const datagram *seen,
                              const session_placement *where);

/* The first, for free(). There must be one. */
held_datagram *held_queue_take(held_queue *self);
