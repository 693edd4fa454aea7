#include "proxy/events/rewrite/splicer.h"

#include <stdlib.h>

#include "protocol/transport/checksum.h"
#include "protocol/transport/ordering.h"
#include "proxy/events/rewrite/renumbering.h"
#include "proxy/support/base/id_map.h"
#include "proxy/support/base/memory.h"

/* Of the latest messages, in bytes. It is far more than any sender keeps for resending. */
enum { MEMORY_LIMIT = 64 << 20, FLAGS_AT = 4, SIZE_AT = 16 };

typedef enum spliced_fate { FATE_KEPT, FATE_CHANGED, FATE_DROPPED, FATE_PART_SENT } spliced_fate;

typedef struct spliced_message {
    struct spliced_message *newer;
    uint64_t key;
    spliced_fate fate;
    message_number number;
    size_t old_size, new_size; /* 0 unless it was changed */
    uint8_t bytes[];           /* the old, then the new */
} spliced_message;

/* One direction of one session. */
typedef struct splicer_lane {
    renumbering numbers;
    bool has_begun, has_sent;
    uint32_t unknown;      /* the lowest message that is not yet known */
    uint32_t highest_sent; /* of those that were rebuilt */
} splicer_lane;

struct splicer {
    splicer_fallback fallback;
    id_map lanes, messages;
    spliced_message *oldest, *newest;
    size_t bytes_held;
    text out, data;
};

splicer *splicer_create(splicer_fallback fallback) {
    splicer *self = memory_new(1, sizeof *self);
    self->fallback = fallback;
    return self;
}

static void forget_oldest(splicer *self) {
    spliced_message *oldest = self->oldest;
    if (id_map_get(&self->messages, oldest->key) == oldest) {
        id_map_remove(&self->messages, oldest->key);
    }
    self->bytes_held -= sizeof *oldest + oldest->old_size + oldest->new_size;
    self->oldest = oldest->newer;
    free(oldest);
}

void splicer_destroy(splicer *self) {
    while (self->oldest) {
        forget_oldest(self);
    }
    for (size_t i = 0; i < self->lanes.capacity; i++) {
        splicer_lane *lane = self->lanes.slots[i].value;
        if (lane) {
            renumbering_free(&lane->numbers);
        }
        free(lane);
    }
    id_map_free(&self->lanes);
    id_map_free(&self->messages);
    text_free(&self->out);
    text_free(&self->data);
    free(self);
}

static uint64_t lane_key(uint32_t session, direction way) {
    return (uint64_t)session << 33 | (uint64_t)(way == TO_CLIENT) << 32;
}

static uint64_t message_key(uint32_t session, direction way, uint32_t sequence, uint32_t id) {
    uint64_t key = lane_key(session, way) | sequence;
    if (renumbering_is_counted(way, id)) {
        return key;
    }
    key *= UINT64_C(0x9E3779B97F4A7C15);
    return ((key ^ key >> 32) + id) | UINT64_C(1) << 63;
}

static uint64_t piece_key(const session_placement *where, const fragment *piece) {
    return message_key(where->session, where->direction, piece->sequence, piece->id);
}

static splicer_lane *lane_at(splicer *self, uint64_t key) {
    splicer_lane *lane = id_map_get(&self->lanes, key);
    if (!lane) {
        lane = memory_new(1, sizeof *lane);
        id_map_put(&self->lanes, key, lane);
    }
    return lane;
}

static spliced_message *remember(splicer *self, const spliced_message *head) {
    while (self->oldest && self->bytes_held > MEMORY_LIMIT) {
        forget_oldest(self);
    }
    size_t size = sizeof *head + head->old_size + head->new_size;
    spliced_message *kept = memcpy(memory_new(1, size), head, sizeof *head);
    *(self->oldest ? &self->newest->newer : &self->oldest) = kept;
    self->newest = kept;
    self->bytes_held += size;
    id_map_put(&self->messages, kept->key, kept);
    return kept;
}

static bool is_known(const splicer *self, uint64_t key) {
    const spliced_message *known = id_map_get(&self->messages, key);
    return known && known->fate != FATE_PART_SENT;
}

static void pass_known(const splicer *self, splicer_lane *lane, uint64_t key) {
    while (is_known(self, key | lane->unknown)) {
        lane->unknown++;
    }
}

static spliced_message *decide(splicer *self, const event *happened, spliced_fate fate,
                               size_t new_size) {
    uint64_t key = lane_key(happened->session, happened->direction);
    splicer_lane *lane = lane_at(self, key);
    uint64_t own_key = message_key(happened->session, happened->direction,
                                   happened->message_sequence, happened->message_id);
    const spliced_message *former = id_map_get(&self->messages, own_key);
    bool leaves_gap = renumbering_is_counted(happened->direction, happened->message_id) ||
                      happened->message->envelope != ENVELOPE_NONE;
    bool is_overtaken = leaves_gap && lane->has_sent &&
                        !ordering_is_before(lane->highest_sent, happened->message_sequence);
    if (former && former->fate == FATE_PART_SENT) { /* the rest goes the way of the first part */
        fate = self->fallback.edit ? FATE_PART_SENT : FATE_KEPT;
    } else if (fate == FATE_DROPPED && is_overtaken) {
        fate = FATE_KEPT;
    }
    spliced_message *decided = remember(
        self, &(spliced_message){
                  .key = own_key,
                  .fate = fate,
                  .number = renumbering_see(&lane->numbers, happened, fate == FATE_DROPPED),
                  .old_size = fate == FATE_CHANGED ? happened->message->size : 0,
                  .new_size = fate == FATE_CHANGED ? new_size : 0});
    lane->unknown = lane->has_begun ? lane->unknown : happened->message_sequence;
    lane->has_begun = true;
    pass_known(self, lane, key);
    return decided;
}

void splicer_keep(splicer *self, const event *happened) {
    decide(self, happened, FATE_KEPT, 0);
}

bool splicer_change(splicer *self, const event *happened, const uint8_t *bytes, size_t size) {
    spliced_message *decided = decide(self, happened, FATE_CHANGED, size);
    if (decided->fate == FATE_CHANGED && decided->old_size > 0) {
        memcpy(decided->bytes, happened->message->bytes, decided->old_size);
        memcpy(decided->bytes + decided->old_size, bytes, size);
    }
    return decided->fate == FATE_CHANGED;
}

bool splicer_drop(splicer *self, const event *happened) {
    return decide(self, happened, FATE_DROPPED, 0)->fate == FATE_DROPPED;
}

bool splicer_knows(const splicer *self, const session_placement *where, const packet *parsed,
                   bool and_earlier) {
    uint64_t key = lane_key(where->session, where->direction);
    const splicer_lane *lane = id_map_get(&self->lanes, key);
    fragment piece;
    for (size_t at = parsed->options_end; packet_next_fragment(parsed, &at, &piece);) {
        if (!lane || !id_map_get(&self->messages, piece_key(where, &piece)) ||
            (and_earlier && renumbering_is_counted(where->direction, piece.id) &&
             ordering_is_before(lane->unknown, piece.sequence))) {
            return false;
        }
    }
    return true;
}

/* Where the piece lies in the old message. False for a damaged copy, which lies nowhere in it. */
static bool locate(const spliced_message *changed, const fragment *piece, size_t *offset) {
    bool is_last = piece->index + 1 == piece->count;
    *offset = is_last ? changed->old_size - piece->size : piece->index * piece->size;
    return piece->size <= changed->old_size && *offset <= changed->old_size - piece->size &&
           (piece->count > 1 || *offset == 0) &&
           memcmp(changed->bytes + *offset, piece->data, piece->size) == 0;
}

/* `known` is NULL for a piece of no known message. */
static void add_piece(splicer *self, const splicer_lane *lane, const spliced_message *known,
                      fragment piece, direction way) {
    self->data.size = 0;
    text_add_bytes(&self->data, piece.data, piece.size);
    uint8_t *data = (uint8_t *)text_reserve(&self->data, 1) - piece.size;
    if (!known && self->fallback.edit) {
        self->fallback.edit(self->fallback.context, data, &piece, way);
    }
    if (known && piece.index == 0) {
        renumbering_edit_order(&lane->numbers, known->number, data, piece.size);
    }
    piece.sequence = renumbering_sequence(&lane->numbers, piece.sequence);
    piece.data = data;
    size_t size = FRAGMENT_HEADER_SIZE + piece.size;
    byte_writer out = {.bytes = (uint8_t *)text_reserve(&self->out, size), .capacity = size};
    packet_write_fragment(&out, &piece);
    self->out.size += out.size;
}

/* A message of another size is cut afresh. Its old last piece makes way for any further ones. */
static void add_recut(splicer *self, const splicer_lane *lane, const spliced_message *changed,
                      fragment piece, direction way) {
    size_t count = (changed->new_size + FRAGMENT_DATA_LIMIT - 1) / FRAGMENT_DATA_LIMIT;
    size_t end = piece.index + 1 == piece.count ? count : piece.index + 1U;
    piece.count = (uint16_t)count;
    for (; piece.index < end && piece.index < count; piece.index++) {
        size_t offset = (size_t)piece.index * FRAGMENT_DATA_LIMIT;
        size_t left = changed->new_size - offset;
        piece.data = changed->bytes + changed->old_size + offset;
        piece.size = left < FRAGMENT_DATA_LIMIT ? left : FRAGMENT_DATA_LIMIT;
        add_piece(self, lane, changed, piece, way);
    }
}

static void splice(splicer *self, const session_placement *where, fragment piece) {
    uint64_t key = lane_key(where->session, where->direction);
    splicer_lane *lane = lane_at(self, key);
    const spliced_message *known = id_map_get(&self->messages, piece_key(where, &piece));
    if (!known && piece.count > 1) {
        remember(self, &(spliced_message){.key = piece_key(where, &piece), .fate = FATE_PART_SENT});
    }
    if (known && (!lane->has_sent || ordering_is_before(lane->highest_sent, piece.sequence))) {
        lane->highest_sent = piece.sequence;
        lane->has_sent = true;
    }
    if (known && ordering_is_before(lane->unknown, piece.sequence)) {
        lane->unknown = piece.sequence; /* nothing before it can be dropped now */
        pass_known(self, lane, key);
    }
    size_t offset = 0;
    if (!known || known->fate == FATE_PART_SENT ||
        (known->fate == FATE_CHANGED && !locate(known, &piece, &offset))) {
        add_piece(self, lane, NULL, piece, where->direction);
    } else if (known->old_size != known->new_size) {
        add_recut(self, lane, known, piece, where->direction);
    } else if (known->fate != FATE_DROPPED) {
        piece.data =
            known->fate == FATE_KEPT ? piece.data : known->bytes + known->old_size + offset;
        add_piece(self, lane, known, piece, where->direction);
    }
}

datagram splicer_rebuild(splicer *self, const session_placement *where, const datagram *seen) {
    packet parsed;
    if (packet_parse(&parsed, seen->bytes, seen->size) == PACKET_TOO_SHORT ||
        parsed.fragments_end <= parsed.options_end) {
        return *seen;
    }
    self->out.size = 0;
    text_add_bytes(&self->out, seen->bytes, parsed.options_end);
    fragment piece;
    for (size_t at = parsed.options_end; packet_next_fragment(&parsed, &at, &piece);) {
        splice(self, where, piece);
    }
    bool is_emptied = self->out.size == parsed.options_end;
    text_add_bytes(&self->out, seen->bytes + parsed.fragments_end,
                   seen->size - parsed.fragments_end);
    if (self->out.size > DATAGRAM_SIZE_LIMIT) {
        return *seen;
    }
    uint8_t *bytes = (uint8_t *)self->out.bytes;
    store_u32(bytes + FLAGS_AT, parsed.header.flags & ~(is_emptied ? PACKET_FRAGMENTS : 0U));
    store_u16(bytes + SIZE_AT, (uint16_t)(parsed.header.size + self->out.size - seen->size));
    packet_sign_as_is(bytes, self->out.size, packet_key(&parsed));
    datagram rebuilt = *seen;
    rebuilt.bytes = bytes;
    rebuilt.size = self->out.size;
    return rebuilt;
}
