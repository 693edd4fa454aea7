/* The game that the stand-in server runs for one client: its character, and a second player.
 * It answers by the model of ACE. */
#pragma once

#include "proxy/game/ace/ace.h"
#include "proxy/run/sim/messages.h"

typedef struct server_game_settings {
    position start;
    body_model model;
    float run_rate;       /* of the client's character */
    actor_role companion; /* the second player */
    planted_fault fault;  /* the server plants only those that are its own doing */
} server_game_settings;

typedef struct server_game {
    const server_game_settings *settings;
    messenger *messenger;
    channel *channel;
    bool is_in_play;
    int64_t play_began;
    double seconds; /* of play so far */
    double forced_at;
    ace_player client, other;
    actor companion;
} server_game;

/* Shows the client its character list. `self` must stay where it is, and borrows the rest. */
void server_game_open(server_game *self, const server_game_settings *settings, messenger *sender,
                      channel *link, const char *account);

void server_game_take_message(server_game *self, const uint8_t *bytes, size_t size, int64_t now);

/* One frame of the second player. */
void server_game_run(server_game *self, int64_t now);
