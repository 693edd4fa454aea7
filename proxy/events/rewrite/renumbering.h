/* Closes the gaps that dropped messages leave in one direction's two counts: that of all messages,
 * and the order numbers of actions or events. Receivers wait at a gap in either. */
#pragma once

#include "proxy/events/timeline/event.h"

/* Ascending. */
typedef struct number_list {
    uint64_t *items;
    size_t count, capacity;
} number_list;

/* Starts zeroed. Order numbers start again with each character, so they come in rounds. */
typedef struct renumbering {
    number_list sequences, orders; /* of those dropped; an order has its round above it */
    uint32_t round, round_began;   /* the latter is a message's sequence */
    uint32_t last_sequence, last_order;
} renumbering;

typedef struct message_number {
    envelope envelope;
    uint32_t round, order;
} message_number;

/* Whether a fragment's sequence counts the messages of its connection. Turbine's servers put their
 * own number in the id. Their sequences have gaps anyway, and one serves for all the updates of a
 * thing, such as a body's positions, which only the id tells apart. */
static inline bool renumbering_is_counted(direction way, uint32_t id) {
    return way == TO_SERVER || (id & 0x00FF0000) == 0;
}

/* Takes each message once. */
message_number renumbering_see(renumbering *self, const event *happened, bool is_dropped);

uint32_t renumbering_sequence(const renumbering *self, uint32_t sequence);

/* Mends the order number in a message's first piece. */
void renumbering_edit_order(const renumbering *self, message_number number, uint8_t *data,
                            size_t size);

void renumbering_free(renumbering *self);
