#include "proxy/show/inspector/model/history.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "proxy/show/inspector/model/byte_set.h"
#include "proxy/support/base/memory.h"

/* Rows are kept, and dropped, a block at a time. */
enum { BLOCK_ROWS = 1024, BLOCK_SLOTS = 1 << 16 };

/* How far past the limit memory may run while a reader holds a pin, before new rows are refused. */
enum { PINNED_OVERRUN_FACTOR = 2 };

/* The rows' own bytes are laid end to end in pieces of this size, since the arena would pad each.
 */
enum { PIECE_BYTES = 4096 };

/* Each row could have a context of its own, but most blocks have a few dozen. */
enum { SHELF_CONTEXTS = 32 };

typedef struct context_shelf {
    const kept_context *contexts[SHELF_CONTEXTS];
} context_shelf;

typedef struct block {
    history_row rows[BLOCK_ROWS];
    context_shelf *shelves[BLOCK_ROWS / SHELF_CONTEXTS];
    dat_arena arena;
} block;

struct history {
    block **blocks; /* a ring */
    size_t memory_limit;
    size_t memory;
    _Atomic uint32_t first;
    _Atomic uint32_t end;
    pthread_mutex_t pin_lock; /* over `pins`, and changes to `first` */
    unsigned pins;

    /* Of the newest block. */
    byte_set shared; /* names and shapes */
    byte_set contexts;
    const byte_set_member *last_shape; /* or NULL */
    uint8_t *room;
    size_t room_size;

    kept_event packed;
};

static block **slot_of(const history *self, uint32_t id) {
    return &self->blocks[id / BLOCK_ROWS % BLOCK_SLOTS];
}

static void free_block(block **slot) {
    if (*slot) {
        dat_arena_free(&(*slot)->arena);
        free(*slot);
        *slot = NULL;
    }
}

history *history_create(size_t memory_limit) {
    history *self = memory_new(1, sizeof *self);
    self->blocks = memory_new(BLOCK_SLOTS, sizeof(block *));
    self->memory_limit = memory_limit;
    pthread_mutex_init(&self->pin_lock, NULL);
    return self;
}

void history_destroy(history *self) {
    for (uint64_t id = self->first; id <= self->end; id += BLOCK_ROWS) {
        free_block(slot_of(self, (uint32_t)id));
    }
    pthread_mutex_destroy(&self->pin_lock);
    byte_set_free(&self->shared);
    byte_set_free(&self->contexts);
    kept_event_free(&self->packed);
    free(self->blocks);
    free(self);
}

row_range history_range(history *self) {
    uint32_t first = self->first;
    return (row_range){first, self->end};
}

row_range history_pin(history *self) {
    pthread_mutex_lock(&self->pin_lock);
    self->pins++;
    pthread_mutex_unlock(&self->pin_lock);
    return history_range(self);
}

void history_unpin(history *self) {
    pthread_mutex_lock(&self->pin_lock);
    self->pins--;
    pthread_mutex_unlock(&self->pin_lock);
}

static bool is_over_limit(const history *self, size_t factor) {
    return self->memory / factor > self->memory_limit ||
           (self->end - self->first) / BLOCK_ROWS / factor >=
               BLOCK_SLOTS / PINNED_OVERRUN_FACTOR - 1;
}

static void drop_oldest(history *self) {
    pthread_mutex_lock(&self->pin_lock);
    while (self->pins == 0 && is_over_limit(self, 1) && self->end - self->first >= BLOCK_ROWS) {
        block **oldest = slot_of(self, self->first);
        self->memory -= sizeof **oldest + (*oldest)->arena.bytes;
        free_block(oldest);
        self->first += BLOCK_ROWS;
    }
    pthread_mutex_unlock(&self->pin_lock);
}

static block *newest_block(history *self) {
    block **slot = slot_of(self, self->end);
    if (!*slot) {
        *slot = memory_new(1, sizeof **slot);
        self->memory += sizeof **slot;
        byte_set_free(&self->shared);
        byte_set_free(&self->contexts);
        self->last_shape = NULL;
        self->room_size = 0;
    }
    return *slot;
}

static const char *share_string(history *self, block *home, const char *string) {
    const byte_set_member *member =
        string ? byte_set_add(&self->shared, &home->arena, string, strlen(string) + 1) : NULL;
    return member ? (const char *)member->bytes : NULL;
}

/* One sample mostly has the shape of the last, and comparing is quicker than hashing. */
static const uint8_t *share_shape(history *self, block *home, const text *shape) {
    const byte_set_member *last = self->last_shape;
    if (!last || last->size != shape->size || memcmp(last->bytes, shape->bytes, shape->size) != 0) {
        self->last_shape = byte_set_add(&self->shared, &home->arena, shape->bytes, shape->size);
    }
    return self->last_shape ? self->last_shape->bytes : NULL;
}

static const uint8_t *store(history *self, block *home, const text *bytes) {
    if (bytes->size > self->room_size) {
        self->room_size = bytes->size > PIECE_BYTES ? bytes->size : PIECE_BYTES;
        self->room = dat_arena_take(&home->arena, 1, self->room_size);
    }
    if (!self->room) {
        self->room_size = 0;
        return NULL;
    }
    const uint8_t *stored = memcpy(self->room, bytes->bytes, bytes->size);
    self->room += bytes->size;
    self->room_size -= bytes->size;
    return stored;
}

static bool shelve(block *home, const byte_set_member *member) {
    context_shelf **shelf = &home->shelves[member->number / SHELF_CONTEXTS];
    if (!*shelf) {
        *shelf = dat_arena_take(&home->arena, 1, sizeof **shelf);
    }
    const kept_context **place =
        *shelf ? &(*shelf)->contexts[member->number % SHELF_CONTEXTS] : NULL;
    if (place && !*place) {
        *place = (const void *)member->bytes;
    }
    return place != NULL;
}

static bool keep(history *self, block *home, history_row *row) {
    const text *shape = &self->packed.shape;
    kept_context *context = &self->packed.context;
    context->file = share_string(self, home, context->file);
    context->name = share_string(self, home, context->name);
    context->shape = shape->size > 0 ? share_shape(self, home, shape) : NULL;
    row->kept = context->shape || shape->size == 0 ? store(self, home, &self->packed.own) : NULL;
    const byte_set_member *member =
        row->kept ? byte_set_add(&self->contexts, &home->arena, context, sizeof *context) : NULL;
    row->context = member ? (uint16_t)member->number : 0;
    return member && shelve(home, member);
}

bool history_append(history *self, const event *happened, history_row row, const text *sweeps) {
    if (is_over_limit(self, 1)) {
        drop_oldest(self);
    }
    bool fills_block = self->end - self->first < BLOCK_ROWS; /* so that it can be dropped */
    if (self->end == UINT32_MAX || (is_over_limit(self, PINNED_OVERRUN_FACTOR) && !fills_block)) {
        return false;
    }
    block *home = newest_block(self);
    size_t before = home->arena.bytes;
    kept_event_pack(&self->packed, happened, row.at, sweeps);
    row.type = (uint8_t)happened->type;
    row.packet = (uint32_t)happened->packet;
    bool is_kept = keep(self, home, &row);
    self->memory += home->arena.bytes - before;
    if (!is_kept) {
        return false;
    }
    home->rows[self->end % BLOCK_ROWS] = row;
    self->end++;
    return true;
}

const history_row *history_row_at(const history *self, uint32_t id) {
    return &(*slot_of(self, id))->rows[id % BLOCK_ROWS];
}

uint32_t history_locate(const history *self, row_range range, int64_t at) {
    while (range.end - range.first > 1) {
        uint32_t middle = range.first + (range.end - range.first) / 2;
        if (history_row_at(self, middle)->at <= at) {
            range.first = middle;
        } else {
            range.end = middle;
        }
    }
    return range.first;
}

event *history_revive(const history *self, uint32_t id, const catalogue *layouts,
                      revived_event *room) {
    const history_row *row = history_row_at(self, id);
    room->happened = (event){.type = row->type, .t = row->at, .packet = row->packet};
    const context_shelf *shelf = (*slot_of(self, id))->shelves[row->context / SHELF_CONTEXTS];
    kept_event_unpack(shelf->contexts[row->context % SHELF_CONTEXTS], row->kept, layouts, room);
    return &room->happened;
}
