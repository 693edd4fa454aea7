/* One end of a connection, from its handshake to its goodbye:
 *
 *     client  -- LoginRequest, to the login port -------->  server
 *             <- ConnectRequest: cookie and seeds --------
 *             -- ConnectResponse, to the second port ---->
 *
 * Messages then travel on its channel: to the login port, and from the second. */
#pragma once

#include "protocol/connection/channel.h"
#include "protocol/transport/login.h"

typedef enum connection_stage {
    CONNECTION_LOGGING_IN, /* a client, until the ConnectRequest */
    CONNECTION_CONNECTING, /* until the ConnectResponse; a client, until that is answered */
    CONNECTION_OPEN,
    CONNECTION_CLOSED,
} connection_stage;

typedef struct connection {
    connection_stage stage;
    channel channel;
    const char *problem; /* once closed by the other end's doing: what it did, as a clause */

    const char *account, *password; /* a client's */
    uint32_t login_timestamp;
    connect_request offer;
    int64_t stage_began, retry_due;
} connection;

/* A client's end. It borrows the two Windows-1252 strings. */
void connection_dial(connection *self, channel_owner owner, const char *account,
                     const char *password, int64_t now);

/* A server's end, which answers `login` with `offer`. */
void connection_accept(connection *self, channel_owner owner, const login_request *login,
                       connect_request offer, int64_t now);

/* For a server: another login from the same address. False if that one is to begin afresh. */
bool connection_take_repeat(connection *self, const login_request *login, int64_t now);

/* For a server: whether this packet, from any address, is the awaited ConnectResponse. */
bool connection_take_response(connection *self, const packet *parsed, int64_t now);

/* Any other packet from the other end. */
void connection_receive(connection *self, const packet *parsed, int64_t now);

/* Sends all that is due, or closes when the other end has been silent too long. */
void connection_run(connection *self, int64_t now);

/* Says goodbye. */
void connection_close(connection *self);

void connection_free(connection *self);
