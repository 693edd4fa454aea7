/* The messages that the simulated client and server exchange, by the catalogue's layouts. */
#pragma once

#include "protocol/connection/channel.h"
#include "proxy/game/wire/writing.h"
#include "proxy/run/sim/actor.h"
#include "proxy/support/base/datagram.h"

/* What one party needs to read and write messages. Starts zeroed, but for `layouts`. */
typedef struct messenger {
    const catalogue *layouts;
    field_tree incoming;
    field_tree outgoing;
} messenger;

void messenger_free(messenger *self);

/* Valid until the next one is read. */
message messenger_read(messenger *self, const uint8_t *bytes, size_t size, direction way);

void messenger_send_movement(messenger *self, channel *to, const wire_message *source);

/* For any other message: add its fields to the tree that this returns, and then send it by name. */
field_tree *messenger_begin(messenger *self);
void messenger_send(messenger *self, channel *to, const char *name);

/* `cp1252` is text as the wire has it, and must last until the message is sent. */
void messages_add_game_text(field_tree *fields, const char *name, const char *cp1252);

bool messages_is_named(const message *decoded, const char *name);
