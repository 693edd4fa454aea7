/* A datagram's fragments in the order in which their receiver applies them. Retail often packs its
 * actions last first, so those are put in the order of their numbers. The rest keep their places.
 */
#pragma once

#include "protocol/transport/packet.h"

/* Starts zeroed, and reuses its memory. The owner frees `pieces`. */
typedef struct fragment_order {
    fragment *pieces;
    size_t count;
    size_t capacity;
} fragment_order;

void fragment_order_read(fragment_order *self, const packet *parsed);
