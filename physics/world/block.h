/* Inside physics/world: a landblock, read when it is first asked for. */
#pragma once

#include "physics/world/cache.h"

/* Reads the landblock of `cell` and adds it to the cache. NULL only when out of memory. */
const world_block *world_block_load(world_cache *cache, cell_id cell);

static inline const world_block *world_block_of(world_cache *cache, cell_id cell) {
    const world_block *block = world_index_find(&cache->blocks, cell_landblock(cell));
    return block != NULL ? block : world_block_load(cache, cell);
}
