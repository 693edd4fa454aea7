/* The user's game files: the folder given to --dat, mapped into memory.
 *
 * An open gamedata never changes, so threads may share it. Each thread makes its own cache:
 *
 *     world_cache *cache = gamedata_new_cache(files, why);
 *     world_map *world = world_create(cache);      one for each session
 */
#pragma once

#include "physics/world/world.h"
#include "proxy/support/base/failure.h"

typedef struct gamedata gamedata;

/* Maps client_portal.dat and client_cell_1.dat, in any letter case, and checks their headers and
 * the region record. NULL on failure. */
gamedata *gamedata_open(const char *folder, failure *why);

/* The same without reading the region, for a caller that wants to report on it. */
gamedata *gamedata_map(const char *folder, failure *why);

/* Like gamedata_map, from the two files' bytes, which must outlive it. */
gamedata *gamedata_borrow(const void *portal, size_t portal_size, const void *cell,
                          size_t cell_size, failure *why);

/* NULL is allowed. Every cache must have been destroyed. */
void gamedata_close(gamedata *files);

const dat_files *gamedata_files(const gamedata *files);
const char *gamedata_path(const gamedata *files, dat_file file);

/* A cache of the default size, for world_cache_destroy(). NULL on failure. */
world_cache *gamedata_new_cache(const gamedata *files, failure *why);

/* A world with a cache to itself, for a caller that needs only one. */
typedef struct gamedata_world {
    world_cache *cache;
    world_map *world;
} gamedata_world;

bool gamedata_world_open(gamedata_world *place, const gamedata *files, failure *why);

/* Accepts a zeroed one. */
void gamedata_world_close(gamedata_world *place);

/* Puts a DAT error into words, "PATH: setup 0x02000001: cause", and returns false. */
bool gamedata_explain(const gamedata *files, const dat_error *cause, failure *why);
