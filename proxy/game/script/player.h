/* Plays a script: one body, a tick at a time.
 *
 *     if (script_player_start(&player, &script, def, surroundings, why)) {
 *         while (script_player_step(&player)) {
 *             use(player.tick, &player.body);
 *         }
 *     } */
#pragma once

#include "proxy/game/script/script.h"

/* A plain value that borrows its script. */
typedef struct script_player {
    const script *script;
    body_surroundings around;
    body body;
    body_report report; /* of the last tick */
    bool was_placed;    /* likewise */
    uint32_t tick;      /* how many have been played */
    size_t next_input, next_event;
} script_player;

/* `def` gives the body's gait, shape and rules: body_human_def(), after body_kinds_describe()
 * with the script's model if there is game data. The script gives the rest. With no world in
 * `around`, the ground is the script's level one. Fails if the world has no such start. */
bool script_player_start(script_player *self, const script *source, body_def def,
                         body_surroundings around, failure *why);

/* Finds the footing of a body that body_make() has just put at its start, as a script's is found.
 * Fails if the world has no such place. */
bool script_place_body(body *placed, const body_surroundings *around, script_footing footing,
                       failure *why);

/* Gives the body this tick's inputs and plays the tick. False once the script is over. */
bool script_player_step(script_player *self);
