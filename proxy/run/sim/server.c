#include "proxy/run/sim/server.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"

static void *open_game(void *context, channel *link, const char *account, const endpoint *client) {
    (void)client;
    sim_server *self = context;
    server_game *game = memory_new(1, sizeof *game);
    server_game_open(game, self->settings, &self->messenger, link, account);
    return game;
}

static void take_message(void *game, const uint8_t *bytes, size_t size, int64_t now) {
    server_game_take_message(game, bytes, size, now);
}

static void run(void *game, int64_t now) {
    server_game_run(game, now);
}

host_game sim_server_game(sim_server *self) {
    return (host_game){open_game, take_message, run, free, self};
}
