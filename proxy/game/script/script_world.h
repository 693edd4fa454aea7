/* All that a scripted body takes from the user's game files, opened and closed together. With no
 * files it is empty, and a body has the built-in gait and no world. */
#pragma once

#include "physics/body/kinds.h"
#include "proxy/game/gamedata/gamedata.h"

typedef struct script_world {
    gamedata *files;
    world_cache *cache;
    world_map *world;
    body_kinds *kinds;
} script_world;

/* `folder` is what --dat gives, or NULL. On failure there is nothing to close. */
bool script_world_open(script_world *self, const char *folder, failure *why);
/* The same, taking over files that are open. Given the NULL of a failed opening, it fails. */
bool script_world_adopt(script_world *self, gamedata *files, failure *why);
void script_world_close(script_world *self);

/* body_human_def(), with the shape and gait of `model` if there are files. */
bool script_world_describe_body(script_world *self, body_model model, body_def *def, failure *why);

/* Fails, naming the file and the record, if there are files and they cannot give the cell. */
bool script_world_check_cell(const script_world *self, uint32_t cell, failure *why);

/* Fails if a record that some body has needed so far turned out to be damaged or missing. */
bool script_world_check(const script_world *self, failure *why);
