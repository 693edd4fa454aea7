/* A datagram's fragments in the order in which they are applied. Retail often packs its actions
 * last first, so those that move the player are put in the order of their numbers. Nothing here
 * depends on the order of the rest, which stay where other decoders list them. */
#pragma once

#include "protocol/transport/packet.h"

/* Starts zeroed, and reuses its memory. The owner frees `pieces`. */
typedef struct fragment_order {
    fragment *pieces;
    size_t count;
    size_t capacity;
} fragment_order;

void fragment_order_read(fragment_order *self, const packet *parsed);
