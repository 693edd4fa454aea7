/* A server's door: it accepts any account and password, shakes hands on two ports, and runs a game
 * for each client. It has no socket and reads no clock. */
#pragma once

#include "protocol/connection/channel.h"
#include "proxy/run/sim/sink.h"

enum { HOST_CLIENT_LIMIT = 256 };

/* What is played with each client. Times are microseconds. */
typedef struct host_game {
    /* Returns what the others are given as `game`. It may keep the pointers. */
    void *(*open)(void *context, channel *link, const char *account, const endpoint *client);
    void (*take_message)(void *game, const uint8_t *bytes, size_t size, int64_t now);
    void (*run)(void *game, int64_t now);
    void (*close)(void *game);
    void *context;
} host_game;

typedef struct host host;

/* The login port is `port`. `seed` is for cookies and checksum keys. */
host *host_create(host_game game, uint16_t port, uint64_t seed, datagram_sink sink);
void host_destroy(host *self); /* accepts NULL */

/* `in->destination` says which of the two ports it came to. */
void host_receive(host *self, const datagram *in, int64_t now);

/* One frame: moves each game on, and sends all that is due. */
void host_run(host *self, int64_t now);

/* Says goodbye to every client. */
void host_close(host *self);

/* Over all the clients that it has had. */
channel_counts host_counts(const host *self);
