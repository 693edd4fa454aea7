#include "proxy/events/timeline/chain.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"

chain *chain_create(uint32_t number) {
    chain *self = memory_new(1, sizeof *self);
    self->number = number;
    self->users = 1;
    self->lookup = object_store_table(&self->objects);
    return self;
}

void chain_release(chain *self) {
    if (--self->users == 0) {
        object_store_free(&self->objects);
        free(self);
    }
}

void chain_note_referral(chain *self, const packet *parsed, uint32_t session) {
    packet_referral sent;
    if (packet_read_referral(parsed, &sent)) {
        self->is_referred = true;
        self->referral = sent;
        self->referrer = session;
    }
}

bool chain_leads_to(const chain *self, const endpoint *server, const packet *parsed) {
    if (!self->is_referred) {
        return false;
    }
    byte_reader cookie = packet_option(parsed, PACKET_WORLD_LOGIN_REQUEST);
    if (!cookie.failed) {
        return read_u64(&cookie) == self->referral.cookie;
    }
    return (unsigned)(server->port - self->referral.port) <= 1 &&
           memcmp(server->address, self->referral.address, sizeof self->referral.address) == 0;
}
