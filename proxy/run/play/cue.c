#include "proxy/run/play/cue.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"

enum { MESSAGE_ROOM = 2048 }; /* bytes; more than any that is made here */

bool cue_is_among(const cue *self, const char *const *names) {
    while (*names && !cue_is(self, *names)) {
        names++;
    }
    return *names != NULL;
}

void cue_list_free(cue_list *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->items[i].bytes);
    }
    free(self->items);
    field_tree_free(&self->tree);
}

cue *cue_list_copy(cue_list *self, const cue *original) {
    cue added = *original;
    added.bytes = original->bytes ? memory_copy(original->bytes, original->size) : NULL;
    added.is_prompt = self->is_prompt;
    self->items = memory_grow(self->items, &self->capacity, self->count + 1, sizeof added);
    self->items[self->count] = added;
    return &self->items[self->count++];
}

cue *cue_list_wait(cue_list *self, const char *name, int64_t patience) {
    return cue_list_copy(
        self,
        &(cue){.t = self->t, .type = catalogue_find(self->layouts, name), .patience = patience});
}

static channel_lane lane_of(const message_type *type) {
    if (strcmp(type->family, "patching.layout") == 0) {
        return CHANNEL_DATA_FILES;
    }
    if (type->direction == TO_SERVER) {
        return type->envelope == ENVELOPE_ACTION ? CHANNEL_ACTIONS : CHANNEL_LOGIN;
    }
    bool is_physics = type->is_movement || strcmp(type->family, "objects.layout") == 0;
    return is_physics ? CHANNEL_PHYSICS : CHANNEL_INTERFACE;
}

static cue *add_made(cue_list *self, const message_type *type, const byte_writer *out) {
    return cue_list_copy(self, &(cue){.t = self->t,
                                      .type = type,
                                      .direction = type->direction,
                                      .bytes = out->bytes,
                                      .size = out->size,
                                      .queue = (uint16_t)lane_of(type)});
}

cue *cue_list_add_movement(cue_list *self, const wire_message *source) {
    uint8_t bytes[MESSAGE_ROOM];
    byte_writer out = write_into(bytes, sizeof bytes);
    wire_message_write(self->layouts, source, &out);
    cue *added =
        add_made(self, message_check(self->layouts, bytes, out.size, TO_CLIENT).type, &out);
    added->object = source->object_id;
    return added;
}

field_tree *cue_list_begin(cue_list *self) {
    field_tree_start(&self->tree);
    field_add_integer(&self->tree, "order_sequence", 0);
    return &self->tree;
}

cue *cue_list_add(cue_list *self, const char *name) {
    const message_type *type = catalogue_find(self->layouts, name);
    uint8_t bytes[MESSAGE_ROOM];
    byte_writer out = write_into(bytes, sizeof bytes);
    message_encode(self->layouts, type, field_tree_finish(&self->tree), &out);
    return add_made(self, type, &out);
}

message cue_list_decode(cue_list *self, const cue *which) {
    return message_decode(self->layouts, which->bytes, which->size, which->direction,
                          MESSAGE_ON_WIRE, &self->tree);
}

bool cue_list_read_movement(cue_list *self, const cue *which, wire_message *out) {
    message decoded = cue_list_decode(self, which);
    return wire_message_read(&decoded, out);
}
