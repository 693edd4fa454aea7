/* Scrubs messages that span fragments, in the datagrams where their pieces lie. */
#pragma once

#include "protocol/transport/packet.h"
#include "proxy/run/convert/placed.h"
#include "proxy/run/convert/scrub_message.h"
#include "proxy/support/base/id_map.h"

/* Starts zeroed. */
typedef struct piece_table {
    id_map messages; /* by session, direction and message sequence */
    text joined;
} piece_table;

/* Notes where a piece lies. `data` is the piece's own, and must stay there until it is settled. */
void pieces_note(piece_table *self, const session_placement *where, const fragment *piece,
                 uint8_t *data);

/* Settles the message that a piece belongs to, if that is still to do, with every copy of every
 * piece noted so far. If one is missing the message cannot be read, and all are zeroed. */
void pieces_settle(piece_table *self, const session_placement *where, const fragment *piece,
                   message_scrubber *scrubber);

/* Every piece must have been settled. */
void pieces_free(piece_table *self);
