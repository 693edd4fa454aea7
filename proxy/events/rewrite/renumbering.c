#include "proxy/events/rewrite/renumbering.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"

/* Places by which an action may come early without the count having started again. */
enum { ORDER_SHUFFLE = 8 };

static size_t count_below(const number_list *list, uint64_t number) {
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle] < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void insert(number_list *list, uint64_t number) {
    size_t at = count_below(list, number);
    if (at < list->count && list->items[at] == number) {
        return;
    }
    list->items = memory_grow(list->items, &list->capacity, list->count + 1, sizeof number);
    memmove(list->items + at + 1, list->items + at, (list->count++ - at) * sizeof number);
    list->items[at] = number;
}

static size_t order_offset(envelope wrapper) {
    return wrapper == ENVELOPE_ACTION ? 4 : 8;
}

message_number renumbering_see(renumbering *self, const event *happened, bool is_dropped) {
    const message *decoded = happened->message;
    uint32_t sequence = happened->message_sequence;
    message_number number = {.envelope = decoded->envelope};
    if (is_dropped && renumbering_is_counted(happened->direction, happened->message_id)) {
        insert(&self->sequences, sequence);
    }
    if (number.envelope == ENVELOPE_NONE) {
        return number;
    }
    number.order = load_u32(decoded->bytes + order_offset(number.envelope));
    if (sequence > self->last_sequence) {
        if ((uint64_t)number.order + ORDER_SHUFFLE < self->last_order) {
            self->round++;
            self->round_began = sequence;
        }
        self->last_sequence = sequence;
        self->last_order = number.order;
    }
    number.round = self->round - (sequence < self->round_began);
    if (is_dropped) {
        insert(&self->orders, (uint64_t)number.round << 32 | number.order);
    }
    return number;
}

uint32_t renumbering_sequence(const renumbering *self, uint32_t sequence) {
    return sequence - (uint32_t)count_below(&self->sequences, sequence);
}

void renumbering_edit_order(const renumbering *self, message_number number, uint8_t *data,
                            size_t size) {
    size_t at = order_offset(number.envelope);
    uint64_t round = (uint64_t)number.round << 32;
    size_t gone =
        count_below(&self->orders, round | number.order) - count_below(&self->orders, round);
    /* An order number that a rule has set stays as it was set. */
    if (number.envelope != ENVELOPE_NONE && size >= at + 4 && load_u32(data + at) == number.order) {
        store_u32(data + at, number.order - (uint32_t)gone);
    }
}

void renumbering_free(renumbering *self) {
    free(self->sequences.items);
    free(self->orders.items);
}
