#include "proxy/run/sim/server.h"

#include <stdlib.h>

#include "protocol/connection/connection.h"
#include "proxy/support/base/memory.h"

enum { ACCOUNT_ROOM = 64 }; /* bytes */

typedef struct visitor {
    sim_server *server;
    endpoint addresses[2]; /* from where it sent to each of the two ports */
    char account[ACCOUNT_ROOM];
    connection link;
    server_game game;
} visitor;

struct sim_server {
    sim_server_settings settings;
    datagram_sink sink;
    messenger messenger;
    channel_counts counts;
    dice dice;
    int64_t now;
    visitor *visitors[SIM_SERVER_CLIENT_LIMIT];
    size_t visitor_count;
    bool said_full;
};

sim_server *sim_server_create(const sim_server_settings *settings, const catalogue *layouts,
                              datagram_sink sink) {
    sim_server *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->sink = sink;
    self->messenger.layouts = layouts;
    self->dice.state = settings->seed;
    return self;
}

static void dismiss(sim_server *self, size_t index) {
    connection_free(&self->visitors[index]->link);
    free(self->visitors[index]);
    self->visitors[index] = self->visitors[--self->visitor_count];
}

void sim_server_destroy(sim_server *self) {
    if (self == NULL) {
        return;
    }
    while (self->visitor_count > 0) {
        dismiss(self, 0);
    }
    messenger_free(&self->messenger);
    free(self);
}

/* The count of visitors when there is no such one. */
static size_t index_of(const sim_server *self, const endpoint *address) {
    size_t index = 0;
    while (index < self->visitor_count &&
           !endpoint_equal(&self->visitors[index]->addresses[0], address)) {
        index++;
    }
    return index;
}

static void send_datagram(void *context, unsigned port_offset, const uint8_t *bytes, size_t size) {
    const visitor *guest = context;
    const sim_server *self = guest->server;
    datagram out = {.source = self->settings.local,
                    .destination = guest->addresses[port_offset],
                    .bytes = bytes,
                    .size = size};
    out.source.port = (uint16_t)(out.source.port + port_offset);
    self->sink.send(self->sink.context, &out);
}

static void take_message(void *context, const uint8_t *bytes, size_t size) {
    visitor *sender = context;
    server_game_take_message(&sender->game, bytes, size, sender->server->now);
}

static void admit(sim_server *self, const endpoint *address, const login_request *login) {
    visitor *newcomer = self->visitors[self->visitor_count++] = memory_new(1, sizeof *newcomer);
    newcomer->server = self;
    newcomer->addresses[0] = *address;
    snprintf(newcomer->account, sizeof newcomer->account, "%.*s", (int)login->account.size,
             (const char *)login->account.bytes);
    connect_request offer = {.cookie = dice_roll(&self->dice)};
    offer.server_seed = (uint32_t)dice_roll(&self->dice);
    offer.client_seed = (uint32_t)dice_roll(&self->dice);
    channel_owner owner = {send_datagram, take_message, newcomer, &self->counts};
    connection_accept(&newcomer->link, owner, login, offer, self->now);
}

static void take_login(sim_server *self, const endpoint *address, const login_request *login) {
    size_t index = index_of(self, address);
    if (index < self->visitor_count) {
        if (connection_take_repeat(&self->visitors[index]->link, login, self->now)) {
            return;
        }
        dismiss(self, index);
    }
    if (self->visitor_count < SIM_SERVER_CLIENT_LIMIT) {
        admit(self, address, login);
    } else if (!self->said_full) {
        notice("the stand-in server is full, with %d clients", SIM_SERVER_CLIENT_LIMIT);
        self->said_full = true;
    }
}

static void take_connect_response(sim_server *self, const datagram *in, const packet *parsed) {
    for (size_t i = 0; i < self->visitor_count; i++) {
        visitor *guest = self->visitors[i];
        if (connection_take_response(&guest->link, parsed, self->now)) {
            guest->addresses[1] = in->source;
            server_game_open(&guest->game, &self->settings.game, &self->messenger,
                             &guest->link.channel, guest->account);
        }
    }
}

void sim_server_receive(sim_server *self, const datagram *in, int64_t now) {
    self->now = now;
    packet parsed;
    login_request login;
    size_t index = index_of(self, &in->source);
    if (packet_parse(&parsed, in->bytes, in->size) != PACKET_OK) {
        self->counts.rejected++;
    } else if (in->destination.port != self->settings.local.port) {
        take_connect_response(self, in, &parsed);
    } else if (login_read(&parsed, &login)) {
        take_login(self, &in->source, &login);
    } else if (index < self->visitor_count) {
        connection_receive(&self->visitors[index]->link, &parsed, now);
    }
}

void sim_server_run(sim_server *self, int64_t now) {
    self->now = now;
    for (size_t i = self->visitor_count; i-- > 0;) {
        visitor *guest = self->visitors[i];
        if (guest->link.stage == CONNECTION_OPEN) {
            server_game_run(&guest->game, now);
        }
        connection_run(&guest->link, now);
        if (guest->link.stage == CONNECTION_CLOSED) {
            dismiss(self, i);
        }
    }
}

channel_counts sim_server_counts(const sim_server *self) {
    return self->counts;
}
