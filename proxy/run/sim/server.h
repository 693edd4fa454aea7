/* A stand-in for ACE. It accepts any account, shakes hands on two ports, and runs a small game for
 * each client. It has no socket and reads no clock. */
#pragma once

#include "proxy/run/sim/server_game.h"
#include "proxy/run/sim/sink.h"

enum { SIM_SERVER_CLIENT_LIMIT = 256 };

typedef struct sim_server_settings {
    server_game_settings game;
    endpoint local; /* the login port; the next one is used too */
    uint64_t seed;  /* for cookies and checksum keys */
} sim_server_settings;

typedef struct sim_server sim_server;

/* It borrows what the arguments point to. */
sim_server *sim_server_create(const sim_server_settings *settings, const catalogue *layouts,
                              datagram_sink sink);
void sim_server_destroy(sim_server *self); /* accepts NULL */

/* `in->destination` says which of the two ports it came to. Times are microseconds. */
void sim_server_receive(sim_server *self, const datagram *in, int64_t now);

/* One frame: moves each game on, and sends all that is due. */
void sim_server_run(sim_server *self, int64_t now);

/* Over all the clients that it has had. */
channel_counts sim_server_counts(const sim_server *self);
