/* Inside physics/world: what a cache and a world hold.
 *
 * A cache that has outgrown its budget is emptied whole. Landblocks are quick to read again, and so
 * nothing needs a reference count. */
#pragma once

#include "physics/world/index.h"
#include "physics/world/world.h"

enum { WORLD_OUTDOOR_CELLS = CELLS_PER_SIDE * CELLS_PER_SIDE };

/* A landblock, or the reason that there is none. */
typedef struct world_block {
    world_link link; /* by the landblock's number */
    world_cell *cells;
    uint32_t outdoor_count; /* 64, or 0 without land */
    uint32_t cell_count;    /* outdoors, then indoors by id */
    bool unusable;
    dat_error error; /* why it is unusable, or has no land */
} world_block;

struct world_cache {
    const dat_files *files;
    dat_region *region;
    size_t budget_bytes;
    uint64_t generation; /* counts from 1, and rises when the cache is emptied */
    dat_error damage;

    dat_arena arena; /* the blocks and all that is in them */
    world_index blocks;
    world_index records; /* of the portal file */
    size_t record_bytes;
};

struct world_map {
    world_cache *cache;
    struct server_object_table *created; /* NULL until the first object is added */
};

/* A record of the portal file, which the cache owns. NULL on failure. */
const void *world_cache_record(world_cache *cache, dat_kind kind, uint32_t id, dat_error *error);

/* Keeps `error` for world_damage(), if it is the first. */
void world_cache_note(world_cache *cache, const dat_error *error);

/* The indoor cell of `block` with that id, or NULL. */
world_cell *world_block_room(const world_block *block, cell_id id);

/* Room for one more in an array of `count` items that has only ever been grown by this function.
 * Returns the array, which may have moved, or NULL when out of memory. */
void *world_grow(dat_arena *arena, const void *items, size_t count, size_t item_size);

bool world_objects_append(dat_arena *arena, world_objects *list, const world_object *object);

bool world_out_of_memory(dat_error *error);
