#include "protocol/transport/reassembly.h"

#include <stdlib.h>

typedef struct held_piece {
    struct held_piece *next; /* by falling index, so that pieces sent in order go in at once */
    uint16_t index;
    uint16_t size;
    uint8_t data[];
} held_piece;

struct partial_message {
    partial_message *next;
    held_piece *pieces;
    uint32_t sequence;
    uint16_t count;
    uint16_t present;
    size_t size;
};

/* Unlinks the message that `link` points to. */
static void drop(reassembly *self, partial_message **link) {
    partial_message *partial = *link;
    *link = partial->next;
    while (partial->pieces) {
        held_piece *piece = partial->pieces;
        partial->pieces = piece->next;
        self->bytes_held -= sizeof *piece + piece->size;
        free(piece);
    }
    self->partial_count--;
    free(partial);
}

static void abandon_stalest(reassembly *self) {
    partial_message **link = &self->partials;
    while ((*link)->next) {
        link = &(*link)->next;
    }
    drop(self, link);
    self->abandoned++;
}

/* Moves the piece's message to the front, starting it if need be. NULL when out of memory. */
static partial_message *bring_forward(reassembly *self, const fragment *piece) {
    partial_message **link = &self->partials;
    while (*link && (*link)->sequence != piece->sequence) {
        link = &(*link)->next;
    }
    partial_message *partial = *link;
    if (partial) {
        *link = partial->next;
    } else {
        partial = malloc(sizeof *partial);
        if (!partial) {
            return NULL;
        }
        *partial = (partial_message){.sequence = piece->sequence, .count = piece->count};
        self->partial_count++;
    }
    partial->next = self->partials;
    self->partials = partial;
    return partial;
}

static reassembly_status hold(reassembly *self, partial_message *partial, const fragment *piece) {
    held_piece **link = &partial->pieces;
    while (*link && (*link)->index > piece->index) {
        link = &(*link)->next;
    }
    if (*link && (*link)->index == piece->index) {
        return REASSEMBLY_REPEATED;
    }
    held_piece *held = malloc(sizeof *held + piece->size);
    if (!held) {
        return REASSEMBLY_TOO_LARGE;
    }
    held->next = *link;
    held->index = piece->index;
    held->size = (uint16_t)piece->size;
    memcpy(held->data, piece->data, piece->size);
    *link = held;
    partial->size += piece->size;
    self->bytes_held += sizeof *held + piece->size;
    return ++partial->present == partial->count ? REASSEMBLY_COMPLETE : REASSEMBLY_WAITING;
}

static reassembly_result join_front(reassembly *self) {
    size_t size = self->partials->size;
    free(self->joined);
    self->joined = malloc(size + 1);
    size_t end = size;
    for (held_piece *piece = self->partials->pieces; piece && self->joined; piece = piece->next) {
        end -= piece->size;
        memcpy(self->joined + end, piece->data, piece->size);
    }
    drop(self, &self->partials);
    return (reassembly_result){self->joined ? REASSEMBLY_COMPLETE : REASSEMBLY_TOO_LARGE,
                               self->joined, size};
}

reassembly_result reassembly_add(reassembly *self, const fragment *piece) {
    if (piece->count == 1) {
        return (reassembly_result){REASSEMBLY_COMPLETE, piece->data, piece->size};
    }
    partial_message *partial =
        piece->count <= REASSEMBLY_FRAGMENT_LIMIT ? bring_forward(self, piece) : NULL;
    if (!partial) {
        return (reassembly_result){.status = REASSEMBLY_TOO_LARGE};
    }
    if (partial->count != piece->count) {
        return (reassembly_result){.status = REASSEMBLY_MISMATCH};
    }
    reassembly_status status = hold(self, partial, piece);
    if (status == REASSEMBLY_COMPLETE) {
        return join_front(self);
    }
    while (self->partials && (self->partial_count > REASSEMBLY_MESSAGE_LIMIT ||
                              self->bytes_held > REASSEMBLY_BYTE_LIMIT)) {
        abandon_stalest(self);
    }
    return (reassembly_result){.status = self->partials ? status : REASSEMBLY_TOO_LARGE};
}

void reassembly_clear(reassembly *self) {
    self->abandoned += self->partial_count;
    while (self->partials) {
        drop(self, &self->partials);
    }
    free(self->joined);
    self->joined = NULL;
}
