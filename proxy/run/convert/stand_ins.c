#include "proxy/run/convert/stand_ins.h"

#include <stdlib.h>

#include "protocol/bytes.h"
#include "proxy/support/base/digest.h"
#include "proxy/support/base/memory.h"

static const uint32_t RANGE_START = 0xC6120000;

static uint64_t key_of(const endpoint *where) {
    return digest_add(DIGEST_START, where->address, sizeof where->address);
}

/* Its version is 0 until one has been chosen. */
static endpoint *stand_in_for(stand_ins *self, const endpoint *real) {
    endpoint *stand_in = id_map_get(&self->by_address, key_of(real));
    if (!stand_in) {
        stand_in = memory_new(1, sizeof *stand_in);
        id_map_put(&self->by_address, key_of(real), stand_in);
    }
    return stand_in;
}

void stand_ins_note(stand_ins *self, const endpoint *real) {
    stand_in_for(self, real);
}

void stand_ins_replace(stand_ins *self, endpoint *where) {
    endpoint *stand_in = stand_in_for(self, where);
    while (stand_in->version == 0) {
        uint32_t address = RANGE_START + ++self->handed_out;
        store_u16_big(stand_in->address, (uint16_t)(address >> 16));
        store_u16_big(stand_in->address + 2, (uint16_t)address);
        stand_in->version = id_map_get(&self->by_address, key_of(stand_in)) ? 0 : 4;
    }
    stand_in->port = where->port;
    *where = *stand_in;
}

void stand_ins_free(stand_ins *self) {
    id_map_free_with_values(&self->by_address);
}
