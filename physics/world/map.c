/* A world, and finding its cells. */
#include "physics/world/block.h"
#include "physics/world/overlap.h"
#include "physics/world/terrain.h"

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

/* ---- The cells that a body touches ---- */

struct touch_search {
    world_map *world;
    cell_id from;
    const sphere *spheres;
    size_t sphere_count;
    world_touched *touched;
    bool added_land;
};

static void touch(world_touched *touched, const world_cell *cell) {
    world_cells_add(touched->cells, &touched->count, WORLD_MAX_TOUCHED_CELLS, cell);
}

/* -1, 0 or 1: the way in which a sphere `along` a cell reaches out of it. */
static int overhang(float along, float radius) {
    if (along > CELL_SIZE - radius) {
        return 1;
    }
    return along < radius ? -1 : 0;
}

static void touch_beside(const struct touch_search *search, cell_id cell, int east, int north) {
    const cell_id beside =
        cell_from_world_grid(cell_world_column(cell) + east, cell_world_row(cell) + north);
    touch(search->touched, beside != CELL_NONE ? world_find_cell(search->world, beside) : NULL);
}

static void touch_land_under(const struct touch_search *search, sphere ball) {
    const cell_id cell = cell_outdoor_at(search->from, ball.center.x, ball.center.y);
    if (cell == CELL_NONE) {
        return;
    }
    touch(search->touched, world_find_cell(search->world, cell));
    const vec3 at = vec3_sub(
        ball.center, vec3_add(cell_block_offset(search->from, cell), world_cell_corner(cell)));
    const int east = overhang(at.x, ball.radius);
    const int north = overhang(at.y, ball.radius);
    if (east != 0) {
        touch_beside(search, cell, east, 0);
    }
    if (east != 0 && north != 0) {
        touch_beside(search, cell, east, north);
    }
    if (north != 0) {
        touch_beside(search, cell, 0, north);
    }
}

static void touch_land(struct touch_search *search) {
    for (size_t i = 0; !search->added_land && i < search->sphere_count; i++) {
        touch_land_under(search, search->spheres[i]);
    }
    search->added_land = true;
}

static void touch_through_portals(struct touch_search *search, const world_cell *cell) {
    bool reaches_outdoors = false;
    for (uint32_t i = 0; i < cell->portal_count; i++) {
        const world_portal *portal = &cell->portals[i];
        for (size_t j = 0; j < search->sphere_count; j++) {
            if (world_portal_passes(cell, portal, search->from, search->spheres[j])) {
                reaches_outdoors = reaches_outdoors || portal->other == NULL;
                touch(search->touched, portal->other);
                break;
            }
        }
    }
    if (reaches_outdoors) {
        touch_land(search);
    }
}

/* As in the client, the first room wins, and on the very edge of two outdoor cells, the last. */
static void choose_home(const struct touch_search *search) {
    world_touched *touched = search->touched;
    for (uint32_t i = 0; i < touched->count; i++) {
        const world_cell *cell = touched->cells[i];
        const vec3 center =
            vec3_sub(search->spheres[0].center, cell_block_offset(search->from, cell->id));
        touched->indoors = touched->indoors || cell->indoors;
        if ((touched->home == NULL || !touched->home->indoors) &&
            world_cell_contains(cell, center)) {
            touched->home = cell;
        }
    }
}

/* The usual case: every sphere is well inside one outdoor cell that has no building. */
static bool stays_in_open_cell(const world_cell *cell, const sphere *spheres, size_t count) {
    if (cell == NULL || cell->indoors || cell->portal_count > 0) {
        return false;
    }
    const vec3 corner = world_cell_corner(cell->id);
    for (size_t i = 0; i < count; i++) {
        const vec3 at = vec3_sub(spheres[i].center, corner);
        const float near = spheres[i].radius;
        const float far = CELL_SIZE - near;
        if (!(at.x > near && at.x < far && at.y > near && at.y < far)) {
            return false;
        }
    }
    return true;
}

void world_find_cells(world_map *world, uint32_t from_cell, const sphere *spheres,
                      size_t sphere_count, world_touched *touched) {
    const world_cell *from = world_find_cell(world, from_cell);
    touched->indoors = false;
    if (stays_in_open_cell(from, spheres, sphere_count)) {
        touched->home = touched->cells[0] = from;
        touched->count = 1;
        return;
    }
    touched->home = NULL;
    touched->count = 0;
    struct touch_search search = {world, from_cell, spheres, sphere_count, touched, false};
    if (cell_is_indoor(from_cell)) {
        touch(touched, from);
    } else {
        touch_land(&search);
    }
    for (uint32_t i = 0; i < touched->count; i++) {
        touch_through_portals(&search, touched->cells[i]);
    }
    choose_home(&search);
}
