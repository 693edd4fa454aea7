#include "physics/world/cache.h"

#include <stdlib.h>

world_map *world_create(world_cache *cache) {
    world_map *world = calloc(1, sizeof *world);
    if (world != NULL) {
        world->cache = cache;
    }
    return world;
}

void world_destroy(world_map *world) {
    if (world != NULL) {
        world_remove_all_objects(world);
        free(world);
    }
}

const dat_files *world_files(const world_map *world) {
    return world->cache->files;
}

const dat_error *world_damage(const world_map *world) {
    return world->cache->damage.fault != DAT_FAULT_NONE ? &world->cache->damage : NULL;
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

const world_cell *world_find_cell(world_map *world, uint32_t id) {
    const world_block *block = world_block_of(world->cache, id);
    if (block == NULL) {
        return NULL;
    }
    const uint32_t outdoor = (uint32_t)cell_index(id) - 1;
    return outdoor < block->outdoor_count ? &block->cells[outdoor] : world_block_room(block, id);
}

dat_error world_cell_error(world_map *world, uint32_t id) {
    const world_block *block = world_block_of(world->cache, id);
    dat_error error;
    if (block == NULL) {
        world_out_of_memory(&error);
    } else if (block->unusable || (cell_is_outdoor(id) && block->outdoor_count == 0)) {
        error = block->error;
    } else {
        dat_fail(&error, DAT_FAULT_MISSING, DAT_FILE_CELL, id, "%s",
                 cell_is_indoor(id) ? "not in the file"
                                    : "no such cell: ids end in 0001 to 0040, or 0100 and above");
    }
    return error;
}

const world_cell *world_landblock_cells(world_map *world, uint32_t id, size_t *count) {
    const world_block *block = world_block_of(world->cache, id);
    *count = block != NULL ? block->cell_count : 0;
    return *count > 0 ? block->cells : NULL;
}

bool world_ground_height(world_map *world, uint32_t cell, float x, float y, float *height) {
    const cell_id id = cell_outdoor_at(cell, x, y);
    const world_cell *under = id != CELL_NONE ? world_find_cell(world, id) : NULL;
    const vec3 point = vec3_sub((vec3){x, y, 0.0F}, cell_block_offset(cell, id));
    const dat_polygon *ground = under != NULL ? world_terrain_under(under, point) : NULL;
    if (ground != NULL) {
        *height = plane_height_at(ground->plane, point.x, point.y);
    }
    return ground != NULL;
}
