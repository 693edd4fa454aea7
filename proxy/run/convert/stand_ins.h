/* Gives each network address a stand-in from 198.18.0.0/15, which RFC 2544 sets aside for tests. */
#pragma once

#include "proxy/support/base/datagram.h"
#include "proxy/support/base/id_map.h"

/* Starts zeroed. */
typedef struct stand_ins {
    id_map by_address;
    uint32_t handed_out;
} stand_ins;

/* Note every address first, so that no stand-in is one of the real ones. */
void stand_ins_note(stand_ins *self, const endpoint *real);

/* Always IPv4. The port stays. */
void stand_ins_replace(stand_ins *self, endpoint *where);

void stand_ins_free(stand_ins *self);
