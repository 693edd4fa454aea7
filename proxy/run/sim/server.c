#include "proxy/run/sim/server.h"

#include <stdlib.h>

#include "protocol/transport/login.h"
#include "proxy/support/base/memory.h"

enum {
    SERVER_ID = 0x0B,              /* what ACE puts in its headers */
    ACCOUNT_ROOM = 64,             /* bytes */
    HANDSHAKE_PATIENCE = 15000000, /* microseconds */
    SILENCE_PATIENCE = 60000000,   /* microseconds */
};

typedef struct visitor {
    sim_server *server;
    endpoint address; /* where its login came from */
    char account[ACCOUNT_ROOM];
    uint32_t login_timestamp;
    connect_request offer;
    int64_t arrived;
    channel *channel; /* NULL until it has answered on the second port */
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
    channel_destroy(self->visitors[index]->channel);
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
           !endpoint_equal(&self->visitors[index]->address, address)) {
        index++;
    }
    return index;
}

static visitor *admit(sim_server *self, const endpoint *address, const login_request *login) {
    visitor *newcomer = memory_new(1, sizeof *newcomer);
    newcomer->server = self;
    newcomer->address = *address;
    newcomer->arrived = self->now;
    snprintf(newcomer->account, sizeof newcomer->account, "%.*s", (int)login->account.size,
             (const char *)login->account.bytes);
    newcomer->login_timestamp = login->timestamp;
    newcomer->offer.cookie = dice_roll(&self->dice);
    newcomer->offer.server_seed = (uint32_t)dice_roll(&self->dice);
    newcomer->offer.client_seed = (uint32_t)dice_roll(&self->dice);
    self->visitors[self->visitor_count++] = newcomer;
    return newcomer;
}

static void make_offer(sim_server *self, const visitor *newcomer) {
    uint8_t bytes[PACKET_BODY_LIMIT];
    byte_writer option = write_into(bytes, sizeof bytes);
    packet_write_connect_request(&option, &newcomer->offer);
    datagram route = {.source = self->settings.local, .destination = newcomer->address};
    packet_header header = {.flags = PACKET_CONNECT_REQUEST, .id = SERVER_ID, .iteration = 1};
    channel_send_unsequenced(self->sink, route, header, &option);
}

/* On a link that reorders, a repeat of the login can arrive after the handshake has ended. */
static bool is_late_repeat(const visitor *guest, const login_request *login, int64_t now) {
    return login->timestamp == guest->login_timestamp && now - guest->arrived <= HANDSHAKE_PATIENCE;
}

/* A login that is only being repeated gets the same offer. Any other begins afresh. */
static void take_login(sim_server *self, const endpoint *address, const login_request *login) {
    size_t index = index_of(self, address);
    if (index < self->visitor_count) {
        if (self->visitors[index]->channel == NULL) {
            make_offer(self, self->visitors[index]);
            return;
        }
        if (is_late_repeat(self->visitors[index], login, self->now)) {
            return;
        }
        dismiss(self, index);
    }
    if (self->visitor_count < SIM_SERVER_CLIENT_LIMIT) {
        make_offer(self, admit(self, address, login));
    } else if (!self->said_full) {
        notice("the stand-in server is full, with %d clients", SIM_SERVER_CLIENT_LIMIT);
        self->said_full = true;
    }
}

static void take_message(void *context, const uint8_t *bytes, size_t size) {
    visitor *sender = context;
    server_game_take_message(&sender->game, bytes, size, sender->server->now);
}

/* From here on the server sends from its second port, to wherever this answer came from. */
static void connect_visitor(sim_server *self, visitor *newcomer, const datagram *answer) {
    channel_settings link = {
        .is_server = true,
        .id = SERVER_ID,
        .send_seed = newcomer->offer.server_seed,
        .receive_seed = newcomer->offer.client_seed,
        .local = answer->destination,
        .remote = answer->source,
        .sink = self->sink,
        .deliver = take_message,
        .context = newcomer,
        .counts = &self->counts,
    };
    newcomer->channel = channel_create(&link, self->now);
    server_game_open(&newcomer->game, &self->settings.game, &self->messenger, newcomer->channel,
                     newcomer->account);
}

static void take_connect_response(sim_server *self, const datagram *in, const packet *parsed) {
    byte_reader option = packet_option(parsed, PACKET_CONNECT_RESPONSE);
    uint64_t cookie = read_u64(&option);
    for (size_t i = 0; i < self->visitor_count && !option.failed; i++) {
        if (self->visitors[i]->channel == NULL && self->visitors[i]->offer.cookie == cookie) {
            connect_visitor(self, self->visitors[i], in);
        }
    }
}

static void take_traffic(sim_server *self, const datagram *in, const packet *parsed) {
    size_t index = index_of(self, &in->source);
    if (index == self->visitor_count || self->visitors[index]->channel == NULL) {
        return;
    }
    if ((parsed->header.flags & PACKET_DISCONNECT) != 0) {
        dismiss(self, index);
    } else {
        channel_receive(self->visitors[index]->channel, parsed, self->now);
    }
}

void sim_server_receive(sim_server *self, const datagram *in, int64_t now) {
    self->now = now;
    packet parsed;
    login_request login;
    if (packet_parse(&parsed, in->bytes, in->size) != PACKET_OK) {
        self->counts.rejected++;
    } else if (in->destination.port != self->settings.local.port) {
        take_connect_response(self, in, &parsed);
    } else if (login_read(&parsed, &login)) {
        take_login(self, &in->source, &login);
    } else {
        take_traffic(self, in, &parsed);
    }
}

static bool has_gone(const visitor *guest, int64_t now) {
    return guest->channel != NULL ? channel_silence(guest->channel, now) > SILENCE_PATIENCE
                                  : now - guest->arrived > HANDSHAKE_PATIENCE;
}

void sim_server_run(sim_server *self, int64_t now) {
    self->now = now;
    for (size_t i = self->visitor_count; i-- > 0;) {
        visitor *guest = self->visitors[i];
        if (has_gone(guest, now)) {
            dismiss(self, i);
        } else if (guest->channel != NULL) {
            server_game_run(&guest->game, now);
            channel_run(guest->channel, now);
        }
    }
}

channel_counts sim_server_counts(const sim_server *self) {
    return self->counts;
}
