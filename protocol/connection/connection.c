#include "protocol/connection/connection.h"

/* Microseconds. */
enum {
    LOGIN_RETRY = 2000000, /* as retail: ACE aborts a session whose login it sees twice */
    RESPONSE_RETRY = 500000,
    CLIENT_HANDSHAKE_PATIENCE = 10000000,
    CLIENT_SILENCE_PATIENCE = 30000000,
    SERVER_HANDSHAKE_PATIENCE = 15000000,
    SERVER_SILENCE_PATIENCE = 60000000,
};

enum {
    SERVER_ID = 0x0B,    /* what ACE puts in its headers */
    EARLY_SEQUENCES = 4, /* of the client's, that may overtake a repeat of its login */
};

static void enter_stage(connection *self, connection_stage stage, int64_t now) {
    self->stage = stage;
    self->stage_began = self->retry_due = now;
}

static void lose(connection *self, const char *problem) {
    self->problem = problem;
    connection_close(self);
}

/* Sends a step of the handshake, or the goodbye. */
static void send_step(const connection *self, packet_flag step) {
    uint8_t bytes[PACKET_BODY_LIMIT];
    byte_writer option = write_into(bytes, sizeof bytes);
    if (step == PACKET_LOGIN_REQUEST) {
        login_write(&option, self->account, self->password, self->login_timestamp);
    } else if (step == PACKET_CONNECT_REQUEST) {
        packet_write_connect_request(&option, &self->offer);
    } else if (step == PACKET_CONNECT_RESPONSE) {
        write_u64(&option, self->offer.cookie);
    }
    packet_header header = {
        .flags = step, .id = self->channel.id, .iteration = step != PACKET_LOGIN_REQUEST};
    channel_send_unkeyed(&self->channel, header, &option);
}

void connection_dial(connection *self, channel_owner owner, const char *account,
                     const char *password, int64_t now) {
    *self = (connection){.channel.owner = owner, .account = account, .password = password};
    self->login_timestamp = (uint32_t)(now / CHANNEL_SECOND);
    enter_stage(self, CONNECTION_LOGGING_IN, now);
}

void connection_accept(connection *self, channel_owner owner, const login_request *login,
                       connect_request offer, int64_t now) {
    *self = (connection){.channel = {.owner = owner, .is_server = true, .id = SERVER_ID},
                         .login_timestamp = login->timestamp,
                         .offer = offer};
    enter_stage(self, CONNECTION_CONNECTING, now);
    send_step(self, PACKET_CONNECT_REQUEST);
}

bool connection_take_repeat(connection *self, const login_request *login, int64_t now) {
    if (self->stage == CONNECTION_CONNECTING) {
        send_step(self, PACKET_CONNECT_REQUEST);
        return true;
    }
    /* On a link that reorders, a repeat can arrive after the handshake has ended. */
    return self->stage == CONNECTION_OPEN && login->timestamp == self->login_timestamp &&
           self->channel.last_taken <= EARLY_SEQUENCES &&
           now - self->stage_began <= SERVER_HANDSHAKE_PATIENCE;
}

bool connection_take_response(connection *self, const packet *parsed, int64_t now) {
    byte_reader option = packet_option(parsed, PACKET_CONNECT_RESPONSE);
    if (self->stage != CONNECTION_CONNECTING || read_u64(&option) != self->offer.cookie ||
        option.failed) {
        return false;
    }
    channel_open(&self->channel, &self->offer, now);
    enter_stage(self, CONNECTION_OPEN, now);
    return true;
}

void connection_receive(connection *self, const packet *parsed, int64_t now) {
    uint32_t flags = parsed->header.flags;
    bool listens = self->stage == CONNECTION_OPEN ||
                   (self->stage == CONNECTION_CONNECTING && !self->channel.is_server);
    if (self->stage == CONNECTION_LOGGING_IN && packet_read_connect_request(parsed, &self->offer)) {
        self->channel.id = (uint16_t)self->offer.client_id;
        channel_open(&self->channel, &self->offer, now);
        enter_stage(self, CONNECTION_CONNECTING, now);
    } else if (listens && (flags & (PACKET_DISCONNECT | PACKET_NET_ERROR_DISCONNECT))) {
        self->stage = CONNECTION_CLOSED;
        lose(self, "closed the connection");
    } else if (listens && !(flags & PACKET_CONNECT_REQUEST)) {
        self->stage = CONNECTION_OPEN;
        channel_receive(&self->channel, parsed, now);
    }
}

static void shake_hands(connection *self, int64_t now) {
    bool is_server = self->channel.is_server;
    bool is_logging_in = self->stage == CONNECTION_LOGGING_IN;
    if (now - self->stage_began >
        (is_server ? SERVER_HANDSHAKE_PATIENCE : CLIENT_HANDSHAKE_PATIENCE)) {
        lose(self, is_logging_in ? "does not answer"
                                 : "answers, but not on the next port, which the game needs too");
    } else if (!is_server && now >= self->retry_due) {
        send_step(self, is_logging_in ? PACKET_LOGIN_REQUEST : PACKET_CONNECT_RESPONSE);
        self->retry_due = now + (is_logging_in ? LOGIN_RETRY : RESPONSE_RETRY);
    }
}

void connection_run(connection *self, int64_t now) {
    int64_t patience = self->channel.is_server ? SERVER_SILENCE_PATIENCE : CLIENT_SILENCE_PATIENCE;
    if (self->stage < CONNECTION_OPEN) {
        shake_hands(self, now);
    } else if (self->stage == CONNECTION_OPEN && now - self->channel.heard_at > patience) {
        lose(self, "has stopped answering");
    } else if (self->stage == CONNECTION_OPEN) {
        channel_run(&self->channel, now);
    }
}

void connection_close(connection *self) {
    if (self->channel.is_server ? self->stage == CONNECTION_OPEN
                                : self->stage != CONNECTION_CLOSED) {
        send_step(self, PACKET_DISCONNECT);
    }
    self->stage = CONNECTION_CLOSED;
}

void connection_free(connection *self) {
    channel_free(&self->channel);
}
