/* All that a scripted body takes from the user's game files, opened and closed together. With no
 * files it is empty, and a body has the built-in gait and no world. */
#pragma once

#include "physics/body/kinds.h"
#include "proxy/gamedata/gamedata.h"

typedef struct stage {
    gamedata *files;
    struct world_cache *cache;
    world_map *world;
    body_kinds *kinds;
} stage;

/* `folder` is what --dat gives, or NULL. On failure there is nothing to close. */
bool stage_open(stage *self, const char *folder, failure *why);
void stage_close(stage *self);

/* body_human_def(), with the shape and gait of `model` if there are files. */
bool stage_describe_body(stage *self, body_model model, body_def *def, failure *why);

/* Fails, naming the file and the record, if there are files and they cannot give the cell. */
bool stage_check_cell(const stage *self, uint32_t cell, failure *why);

/* Fails if a record that some body has needed so far turned out to be damaged or missing. */
bool stage_check(const stage *self, failure *why);
