/* Inside physics/world: the land of one landblock. */
#pragma once

#include "physics/world/cache.h"

static inline unsigned world_terrain_type(uint16_t terrain) {
    return (terrain >> 2) & 0x1FU;
}

/* Fills in the landblock's 64 outdoor cells, with nothing in them. False when out of memory. */
bool world_make_land(world_cache *cache, const dat_landblock *land, world_cell *cells);

/* The index of the outdoor cell under `point`, or -1 beyond the landblock. */
int world_land_index(vec3 point);

/* Whether `point`, which must be within the landblock, is on a road. */
bool world_on_road(const dat_landblock *land, vec3 point);

/* The south-west corner of an outdoor cell, at height 0. */
static inline vec3 world_cell_corner(cell_id cell) {
    const int column = (cell_index(cell) - 1) / CELLS_PER_SIDE;
    const int row = (cell_index(cell) - 1) % CELLS_PER_SIDE;
    return (vec3){(float)column * CELL_SIZE, (float)row * CELL_SIZE, 0.0F};
}
