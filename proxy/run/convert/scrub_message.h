/* Removes what is private from one whole message, in place and without changing its size. */
#pragma once

#include "protocol/codec/message.h"
#include "proxy/run/convert/secrets.h"

typedef struct message_scrubber {
    const catalogue *layouts;
    secrets known;
    field_tree tree;
    uint64_t blanked; /* messages that were zeroed, wholly or in part, for not being understood */
} message_scrubber;

/* Notes the account names and passwords among a message's fields. */
void scrub_learn_fields(message_scrubber *self, const field *fields);

/* Chat, accounts and secrets are overwritten. What cannot be decoded could hold any of them, and is
 * zeroed, except in a movement message. */
void scrub_message(message_scrubber *self, uint8_t *bytes, size_t size, direction way);
