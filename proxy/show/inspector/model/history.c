#include "proxy/show/inspector/model/history.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "proxy/show/inspector/model/byte_set.h"
#include "proxy/show/inspector/model/packed_fields.h"
#include "proxy/support/base/memory.h"

/* Rows are kept, and dropped, a block at a time. */
enum { BLOCK_ROWS = 1024, BLOCK_SLOTS = 1 << 16 };

/* How far past the limit memory may run while a reader holds a pin, before new rows are refused. */
enum { PINNED_OVERRUN_FACTOR = 2 };

struct kept_event {
    event header;
    known_object object;
    const uint8_t *shape; /* of the details; NULL for a message */
    size_t size;
    uint8_t payload[]; /* track records, then the message's bytes or the details' values */
};

typedef struct block {
    history_row rows[BLOCK_ROWS];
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

    byte_set shared; /* names and shapes in the newest block */
    text shape;
    text values;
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
    text_free(&self->shape);
    text_free(&self->values);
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
    }
    return *slot;
}

static const uint8_t *share(history *self, block *home, const void *bytes, size_t size) {
    const byte_set_member *member = byte_set_add(&self->shared, &home->arena, bytes, size);
    return member ? member->bytes : NULL;
}

static const char *share_string(history *self, block *home, const char *string) {
    return string ? (const char *)share(self, home, string, strlen(string) + 1) : NULL;
}

static struct kept_event *keep(history *self, block *home, const event *happened,
                               const track_records *records) {
    const uint8_t *shape = NULL;
    self->shape.size = self->values.size = 0;
    if (happened->message) {
        text_add_bytes(&self->values, happened->message->bytes, happened->message->size);
    } else {
        static const field nothing = {.span = 1};
        fields_pack(happened->details ? happened->details : &nothing, &self->shape, &self->values);
        shape = share(self, home, self->shape.bytes, self->shape.size);
    }
    size_t head = (size_t)records->count * TRACK_RECORD_SIZE;
    struct kept_event *kept =
        dat_arena_take(&home->arena, 1, sizeof *kept + head + self->values.size);
    if (!kept || (!happened->message && !shape)) {
        return NULL;
    }
    const known_object *object = object_table_find(happened->objects, happened->object);
    if (object) {
        kept->object = *object;
        kept->object.name = share_string(self, home, object->name);
    }
    kept->header = *happened;
    kept->header.file = share_string(self, home, happened->file);
    kept->header.objects = NULL;
    kept->header.message = NULL;
    kept->header.details = NULL;
    kept->shape = shape;
    kept->size = self->values.size;
    memcpy(kept->payload, records->bytes, head);
    memcpy(kept->payload + head, text_string(&self->values), kept->size);
    return kept;
}

bool history_append(history *self, const event *happened, history_row row,
                    const track_records *records) {
    if (is_over_limit(self, 1)) {
        drop_oldest(self);
    }
    bool fills_block = self->end - self->first < BLOCK_ROWS; /* so that it can be dropped */
    if (self->end == UINT32_MAX || (is_over_limit(self, PINNED_OVERRUN_FACTOR) && !fills_block)) {
        return false;
    }
    block *home = newest_block(self);
    size_t before = home->arena.bytes;
    row.kept = keep(self, home, happened, records);
    row.record_count = records->count;
    self->memory += home->arena.bytes - before;
    if (!row.kept) {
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

const uint8_t *history_row_records(const history_row *row) {
    return row->kept->payload;
}

const event *history_row_header(const history_row *row) {
    return &row->kept->header;
}

const known_object *history_row_object(const history_row *row) {
    return &row->kept->object;
}

event *history_revive(const history_row *row, const catalogue *layouts, revived_event *room) {
    const struct kept_event *kept = row->kept;
    const uint8_t *body = kept->payload + (size_t)row->record_count * TRACK_RECORD_SIZE;
    room->happened = kept->header;
    if (kept->shape) {
        room->happened.details = fields_unpack(kept->shape, body, &room->tree);
    } else {
        room->said = message_decode(layouts, body, kept->size, kept->header.direction,
                                    MESSAGE_ON_WIRE, &room->tree);
        room->happened.message = &room->said;
    }
    return &room->happened;
}
