#include "proxy/run/sim/messages.h"

/* Bytes. The longest that the simulator sends is its greeting, of about 600. */
enum { MESSAGE_ROOM = 2048 };

void messenger_free(messenger *self) {
    field_tree_free(&self->incoming);
    field_tree_free(&self->outgoing);
}

message messenger_read(messenger *self, const uint8_t *bytes, size_t size, direction way) {
    return message_decode(self->layouts, bytes, size, way, MESSAGE_ON_WIRE, &self->incoming);
}

static void queue(channel *to, channel_lane lane, const byte_writer *out, bool is_written) {
    if (is_written) {
        channel_queue(to, lane, out);
    } else {
        notice("the simulator could not encode one of its messages");
    }
}

void messenger_send_movement(messenger *self, channel *to, const wire_message *source) {
    uint8_t bytes[MESSAGE_ROOM];
    byte_writer out = write_into(bytes, sizeof bytes);
    bool is_written = wire_message_write(self->layouts, source, &out);
    bool is_action = is_written && load_u32(bytes) == OPCODE_GAME_ACTION;
    queue(to, is_action ? CHANNEL_ACTIONS : CHANNEL_PHYSICS, &out, is_written);
}

field_tree *messenger_begin(messenger *self) {
    field_tree_start(&self->outgoing);
    return &self->outgoing;
}

static channel_lane lane_of(const message_type *type) {
    if (type->envelope == ENVELOPE_ACTION) {
        return CHANNEL_ACTIONS;
    }
    return type->direction == TO_SERVER ? CHANNEL_LOGIN : CHANNEL_INTERFACE;
}

void messenger_send(messenger *self, channel *to, const char *name) {
    const message_type *type = catalogue_find(self->layouts, name);
    uint8_t bytes[MESSAGE_ROOM];
    byte_writer out = write_into(bytes, sizeof bytes);
    const field *fields = field_tree_finish(&self->outgoing);
    bool is_written = type != NULL && message_encode(self->layouts, type, fields, &out);
    queue(to, is_written ? lane_of(type) : CHANNEL_INTERFACE, &out, is_written);
}

void messages_add_game_text(field_tree *fields, const char *name, const char *cp1252) {
    field node = {.name = name, .kind = FIELD_CP1252, .length = (uint32_t)strlen(cp1252)};
    node.value.bytes = (const uint8_t *)cp1252;
    field_add(fields, node);
}

bool messages_is_named(const message *decoded, const char *name) {
    return decoded->problem == NULL && strcmp(decoded->name, name) == 0;
}
