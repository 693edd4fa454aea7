/* Puts changed messages back into the datagrams that carried them, and closes the gaps that dropped
 * ones leave in the message numbers and the order numbers.
 *
 * No datagram is added or taken out, so sequences, keys and acks hold as they are. A datagram is
 * rebuilt from what is remembered of its messages, so a resent one comes out like the first. */
#pragma once

#include "protocol/transport/packet.h"
#include "proxy/events/timeline/event.h"
#include "proxy/events/timeline/health.h"

typedef struct splicer splicer;

/* Is given the data of each piece that belongs to no known message, and may overwrite it. */
typedef struct splicer_fallback {
    void (*edit)(void *context, uint8_t *data, const fragment *piece, direction way);
    void *context;
} splicer_fallback;

splicer *splicer_create(splicer_fallback fallback);
void splicer_destroy(splicer *self);

/* Each message that the tracker gives must come to one of these three. The last two fail, and keep
 * it, when what has been rebuilt already rules the change out. */
void splicer_keep(splicer *self, const event *happened);
bool splicer_change(splicer *self, const event *happened, const uint8_t *bytes, size_t size);
bool splicer_drop(splicer *self, const event *happened);

/* Whether all of the datagram's messages are known, and with `and_earlier` all before them too. */
bool splicer_knows(const splicer *self, const session_placement *where, const packet *parsed,
                   bool and_earlier);

/* Returns the datagram as it should now be, signed with its own key. Its bytes are the splicer's
 * until the next call. */
datagram splicer_rebuild(splicer *self, const session_placement *where, const datagram *seen);
