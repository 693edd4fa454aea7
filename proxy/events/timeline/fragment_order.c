#include "proxy/events/timeline/fragment_order.h"

#include <stdlib.h>

#include "protocol/codec/message.h"
#include "proxy/support/base/memory.h"

static bool is_action(const fragment *piece) {
    return piece->count == 1 && piece->size >= 8 && load_u32(piece->data) == OPCODE_GAME_ACTION;
}

/* Equal numbers stay as they came. */
static int by_order_number(const void *first, const void *second) {
    const uint8_t *a = ((const fragment *)first)->data;
    const uint8_t *b = ((const fragment *)second)->data;
    if (load_u32(a + 4) != load_u32(b + 4)) {
        return load_u32(a + 4) < load_u32(b + 4) ? -1 : 1;
    }
    return (a > b) - (a < b);
}

void fragment_order_read(fragment_order *self, const packet *parsed) {
    /* Room for as many as could fit, and as many again in which to sort. */
    size_t most = (parsed->fragments_end - parsed->options_end) / FRAGMENT_HEADER_SIZE + 1;
    self->pieces = memory_grow(self->pieces, &self->capacity, 2 * most, sizeof(fragment));
    size_t action_count = 0;
    fragment *piece = self->pieces;
    for (size_t at = parsed->options_end; packet_next_fragment(parsed, &at, piece); piece++) {
        action_count += is_action(piece);
    }
    self->count = (size_t)(piece - self->pieces);
    if (action_count < 2) {
        return;
    }
    fragment *actions = self->pieces + self->count;
    for (size_t i = 0, next = 0; i < self->count; i++) {
        if (is_action(&self->pieces[i])) {
            actions[next++] = self->pieces[i];
        }
    }
    qsort(actions, action_count, sizeof *actions, by_order_number);
    for (size_t i = 0; i < self->count; i++) {
        if (is_action(&self->pieces[i])) {
            self->pieces[i] = *actions++;
        }
    }
}
