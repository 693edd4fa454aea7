#include "proxy/run/sim/host.h"

#include <stdlib.h>

#include "protocol/connection/connection.h"
#include "proxy/support/base/dice.h"
#include "proxy/support/base/memory.h"

enum { ACCOUNT_ROOM = 64 }; /* bytes */

typedef struct visitor {
    host *server;
    endpoint addresses[2]; /* from where it sent to each of the two ports */
    endpoint reached;      /* the address that it logged in at */
    char account[ACCOUNT_ROOM];
    connection link;
    void *game; /* NULL until it is open */
} visitor;

struct host {
    host_game game;
    uint16_t port;
    datagram_sink sink;
    channel_counts counts;
    dice dice;
    int64_t now;
    visitor *visitors[HOST_CLIENT_LIMIT];
    size_t visitor_count;
    bool said_full;
};

host *host_create(host_game game, uint16_t port, uint64_t seed, datagram_sink sink) {
    host *self = memory_new(1, sizeof *self);
    *self = (host){.game = game, .port = port, .sink = sink, .dice = {seed}};
    return self;
}

static void dismiss(host *self, size_t index) {
    if (self->visitors[index]->game != NULL) {
        self->game.close(self->visitors[index]->game);
    }
    connection_free(&self->visitors[index]->link);
    free(self->visitors[index]);
    self->visitors[index] = self->visitors[--self->visitor_count];
}

void host_destroy(host *self) {
    if (self == NULL) {
        return;
    }
    while (self->visitor_count > 0) {
        dismiss(self, 0);
    }
    free(self);
}

/* The count of visitors when there is no such one. */
static size_t index_of(const host *self, const endpoint *address) {
    size_t index = 0;
    while (index < self->visitor_count &&
           !endpoint_equal(&self->visitors[index]->addresses[0], address)) {
        index++;
    }
    return index;
}

static void send_datagram(void *context, unsigned port_offset, const uint8_t *bytes, size_t size) {
    const visitor *guest = context;
    const host *self = guest->server;
    datagram out = {.source = guest->reached,
                    .destination = guest->addresses[port_offset],
                    .bytes = bytes,
                    .size = size};
    out.source.port = (uint16_t)(out.source.port + port_offset);
    self->sink.send(self->sink.context, &out);
}

static void take_message(void *context, const uint8_t *bytes, size_t size) {
    visitor *sender = context;
    sender->server->game.take_message(sender->game, bytes, size, sender->server->now);
}

static void admit(host *self, const datagram *in, const login_request *login) {
    visitor *newcomer = self->visitors[self->visitor_count++] = memory_new(1, sizeof *newcomer);
    newcomer->server = self;
    newcomer->addresses[0] = in->source;
    newcomer->reached = in->destination;
    snprintf(newcomer->account, sizeof newcomer->account, "%.*s", (int)login->account.size,
             (const char *)login->account.bytes);
    connect_request offer = {.cookie = dice_roll(&self->dice)};
    offer.server_seed = (uint32_t)dice_roll(&self->dice);
    offer.client_seed = (uint32_t)dice_roll(&self->dice);
    channel_owner owner = {send_datagram, take_message, newcomer, &self->counts};
    connection_accept(&newcomer->link, owner, login, offer, self->now);
}

static void take_login(host *self, const datagram *in, const login_request *login) {
    size_t index = index_of(self, &in->source);
    if (index < self->visitor_count) {
        if (connection_take_repeat(&self->visitors[index]->link, login, self->now)) {
            return;
        }
        dismiss(self, index);
    }
    if (self->visitor_count < HOST_CLIENT_LIMIT) {
        admit(self, in, login);
    } else if (!self->said_full) {
        notice("the stand-in server is full, with %d clients", HOST_CLIENT_LIMIT);
        self->said_full = true;
    }
}

static void take_connect_response(host *self, const datagram *in, const packet *parsed) {
    for (size_t i = 0; i < self->visitor_count; i++) {
        visitor *guest = self->visitors[i];
        if (connection_take_response(&guest->link, parsed, self->now)) {
            guest->addresses[1] = in->source;
            guest->game = self->game.open(self->game.context, &guest->link.channel, guest->account,
                                          &guest->addresses[0]);
        }
    }
}

void host_receive(host *self, const datagram *in, int64_t now) {
    self->now = now;
    packet parsed;
    login_request login;
    size_t index = index_of(self, &in->source);
    if (packet_parse_leniently(&parsed, in->bytes, in->size) != PACKET_OK) {
        self->counts.rejected++;
    } else if (in->destination.port != self->port) {
        take_connect_response(self, in, &parsed);
    } else if (login_read(&parsed, &login)) {
        take_login(self, in, &login);
    } else if (index < self->visitor_count) {
        connection_receive(&self->visitors[index]->link, &parsed, now);
    }
}

void host_run(host *self, int64_t now) {
    self->now = now;
    for (size_t i = self->visitor_count; i-- > 0;) {
        visitor *guest = self->visitors[i];
        if (guest->link.stage == CONNECTION_OPEN) {
            self->game.run(guest->game, now);
        }
        connection_run(&guest->link, now);
        if (guest->link.stage == CONNECTION_CLOSED) {
            dismiss(self, i);
        }
    }
}

void host_close(host *self) {
    for (size_t i = 0; i < self->visitor_count; i++) {
        connection_close(&self->visitors[i]->link);
    }
}

channel_counts host_counts(const host *self) {
    return self->counts;
}
