#include "proxy/run/convert/scrub_pieces.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"

typedef struct piece_copy {
    uint8_t *data;
    uint16_t size;
    uint16_t index;
    uint16_t count;
    uint32_t arrival;
} piece_copy;

typedef struct piece_list {
    piece_copy *copies;
    size_t count;
} piece_list;

static uint64_t key_of(const session_placement *where, const fragment *piece) {
    return (uint64_t)where->session << 33 | (uint64_t)(where->direction == TO_CLIENT) << 32 |
           piece->sequence;
}

void pieces_note(piece_table *self, const session_placement *where, const fragment *piece,
                 uint8_t *data) {
    piece_list *list = id_map_get(&self->messages, key_of(where, piece));
    if (!list) {
        list = memory_new(1, sizeof *list);
        id_map_put(&self->messages, key_of(where, piece), list);
    }
    if ((list->count & (list->count - 1)) == 0) { /* full at each power of two */
        list->copies = memory_resize(list->copies, 2 * list->count + 1, sizeof *list->copies);
    }
    list->copies[list->count] = (piece_copy){data, (uint16_t)piece->size, piece->index,
                                             piece->count, (uint32_t)list->count};
    list->count++;
}

/* The latest copy of a piece is the one believed: it may be the resending of a damaged one. */
static int by_index_then_latest(const void *first, const void *second) {
    const piece_copy *a = first;
    const piece_copy *b = second;
    return a->index != b->index ? a->index - b->index
                                : (a->arrival < b->arrival) - (a->arrival > b->arrival);
}

static bool is_believed(const piece_list *list, size_t at) {
    return at == 0 || list->copies[at].index != list->copies[at - 1].index;
}

static bool join(const piece_list *list, text *joined) {
    size_t expected = list->copies[0].count;
    size_t found = 0;
    joined->size = 0;
    for (size_t at = 0; at < list->count; at++) {
        const piece_copy *copy = &list->copies[at];
        if (is_believed(list, at)) {
            found += copy->index == found && copy->count == expected;
            text_add_bytes(joined, copy->data, copy->size);
        }
    }
    return found == expected && list->copies[list->count - 1].index == expected - 1;
}

static void share_out(const piece_list *list, const uint8_t *joined) {
    size_t size = 0;
    for (size_t at = 0; at < list->count; at++) {
        const piece_copy *copy = &list->copies[at];
        if (is_believed(list, at)) {
            joined += size;
            size = copy->size;
        }
        memset(copy->data, 0, copy->size);
        memcpy(copy->data, joined, copy->size < size ? copy->size : size);
    }
}

void pieces_settle(piece_table *self, const session_placement *where, const fragment *piece,
                   message_scrubber *scrubber) {
    piece_list *list = id_map_remove(&self->messages, key_of(where, piece));
    if (!list) {
        return;
    }
    qsort(list->copies, list->count, sizeof *list->copies, by_index_then_latest);
    if (join(list, &self->joined)) {
        uint8_t *joined = (uint8_t *)text_reserve(&self->joined, 1) - self->joined.size;
        scrub_message(scrubber, joined, self->joined.size, where->direction);
        share_out(list, joined);
    } else {
        for (size_t at = 0; at < list->count; at++) {
            memset(list->copies[at].data, 0, list->copies[at].size);
        }
        scrubber->blanked++;
    }
    free(list->copies);
    free(list);
}

void pieces_free(piece_table *self) {
    id_map_free(&self->messages);
    text_free(&self->joined);
}
