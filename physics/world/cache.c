#include "physics/world/cache.h"

#include <stdlib.h>
#include <string.h>

/* A record, or the reason that there is none. */
typedef struct cached_record {
    world_link link;
    dat_record *record;
    dat_error error;
} cached_record;

bool world_out_of_memory(dat_error *error) {
    return dat_fail(error, DAT_FAULT_MEMORY, DAT_FILE_PORTAL, 0, "out of memory");
}

world_cache *world_cache_create(const dat_files *files, size_t budget_bytes, dat_error *error) {
    world_cache *cache = calloc(1, sizeof *cache);
    if (cache == NULL) {
        world_out_of_memory(error);
        return NULL;
    }
    cache->files = files;
    cache->budget_bytes = budget_bytes;
    cache->generation = 1;
    cache->region = dat_load(files, DAT_KIND_REGION, DAT_REGION_ID, error);
    if (cache->region == NULL) {
        free(cache);
        return NULL;
    }
    return cache;
}

static void empty(world_cache *cache) {
    for (size_t i = 0; i < WORLD_INDEX_BUCKETS; i++) {
        for (world_link *link = cache->records.buckets[i]; link; link = link->next) {
            dat_free(((cached_record *)link)->record);
        }
    }
    dat_arena_free(&cache->arena);
    cache->records = cache->blocks = (world_index){0};
    cache->record_bytes = 0;
    cache->generation++;
}

void world_cache_destroy(world_cache *cache) {
    if (cache != NULL) {
        empty(cache);
        dat_free(cache->region);
        free(cache);
    }
}

size_t world_cache_bytes(const world_cache *cache) {
    return cache->arena.bytes + cache->record_bytes;
}

void world_trim(world_map *world) {
    if (world_cache_bytes(world->cache) > world->cache->budget_bytes) {
        empty(world->cache);
    }
}

void world_cache_note(world_cache *cache, const dat_error *error) {
    if (cache->damage.fault == DAT_FAULT_NONE) {
        cache->damage = *error;
    }
}

const void *world_cache_record(world_cache *cache, dat_kind kind, uint32_t id, dat_error *error) {
    if (dat_kind_of(DAT_FILE_PORTAL, id) != kind) {
        return dat_load(cache->files, kind, id, error); /* which refuses it, and says why */
    }
    cached_record *cached = world_index_find(&cache->records, id);
    if (cached == NULL) {
        cached = dat_arena_take(&cache->arena, 1, sizeof *cached);
        if (cached == NULL) {
            world_out_of_memory(error);
            return NULL;
        }
        cached->record = dat_load(cache->files, kind, id, &cached->error);
        cache->record_bytes += cached->record != NULL ? cached->record->arena.bytes : 0;
        world_index_add(&cache->records, &cached->link, id);
    }
    if (cached->record == NULL) {
        *error = cached->error;
    }
    return cached->record;
}

void *world_grow(dat_arena *arena, const void *items, size_t count, size_t item_size) {
    const bool full = (count & (count - 1)) == 0; /* the capacity is a power of two */
    if (!full) {
        return (void *)items;
    }
    void *grown = dat_arena_take(arena, count > 0 ? 2 * count : 1, item_size);
    if (grown != NULL && count > 0) {
        memcpy(grown, items, count * item_size);
    }
    return grown;
}

bool world_objects_append(dat_arena *arena, world_objects *list, const world_object *object) {
    const world_object **items = (const world_object **)world_grow(arena, (const void *)list->items,
                                                                   list->count, sizeof(void *));
    if (items == NULL) {
        return false;
    }
    items[list->count++] = object;
    list->items = items;
    return true;
}

static int compare_id_with_cell(const void *id, const void *cell) {
    const cell_id wanted = *(const cell_id *)id;
    const cell_id found = ((const world_cell *)cell)->id;
    return (wanted > found) - (wanted < found);
}

world_cell *world_block_room(const world_block *block, cell_id id) {
    const size_t room_count = block->cell_count - block->outdoor_count;
    if (room_count == 0 || !cell_is_indoor(id)) {
        return NULL;
    }
    world_cell *rooms = block->cells + block->outdoor_count;
    const size_t usual = (size_t)cell_index(id) - CELL_FIRST_INDOOR; /* retail's have no gaps */
    if (usual < room_count && rooms[usual].id == id) {
        return &rooms[usual];
    }
    return bsearch(&id, rooms, room_count, sizeof *rooms, compare_id_with_cell);
}
