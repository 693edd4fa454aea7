#include "proxy/events/timeline/fragment_order.h"

#include <stdlib.h>

#include "protocol/codec/message.h"
#include "protocol/movement/movement.h"
#include "proxy/support/base/memory.h"

static inline bool is_report(const fragment *piece) {
    if (piece->size < 12 || load_u32(piece->data) != OPCODE_GAME_ACTION || piece->count != 1) {
        return false;
    }
    uint32_t action = load_u32(piece->data + 8);
    return action == WIRE_MOVE_TO_STATE || action == WIRE_JUMP ||
           action == WIRE_AUTONOMOUS_POSITION;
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
    size_t report_count = 0;
    fragment *piece = self->pieces;
    for (size_t at = parsed->options_end; packet_next_fragment(parsed, &at, piece); piece++) {
        report_count += is_report(piece);
    }
    self->count = (size_t)(piece - self->pieces);
    if (report_count < 2) {
        return;
    }
    fragment *reports = self->pieces + self->count;
    for (size_t i = 0, next = 0; i < self->count; i++) {
        if (is_report(&self->pieces[i])) {
            reports[next++] = self->pieces[i];
        }
    }
    qsort(reports, report_count, sizeof *reports, by_order_number);
    for (size_t i = 0; i < self->count; i++) {
        if (is_report(&self->pieces[i])) {
            self->pieces[i] = *reports++;
        }
    }
}
