/* A stand-in for ACE: a small game for each of a host's clients. */
#pragma once

#include "proxy/run/sim/host.h"
#include "proxy/run/sim/server_game.h"

typedef struct sim_server_settings {
    server_game_settings game;
    uint64_t seed; /* for the host */
} sim_server_settings;

/* What its games share. The owner frees the messenger. */
typedef struct sim_server {
    const server_game_settings *settings;
    messenger messenger;
} sim_server;

host_game sim_server_game(sim_server *self);
