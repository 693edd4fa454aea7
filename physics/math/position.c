#include "physics/math/position.h"

enum { WORLD_CELLS_PER_SIDE = LANDBLOCKS_PER_SIDE * CELLS_PER_SIDE };

#define WORLD_SIZE (LANDBLOCK_SIZE * (float)LANDBLOCKS_PER_SIDE) /* metres */

cell_id cell_from_world_grid(int column, int row) {
    if (column < 0 || row < 0 || column >= WORLD_CELLS_PER_SIDE || row >= WORLD_CELLS_PER_SIDE) {
        return CELL_NONE;
    }
    uint32_t east = (uint32_t)column;
    uint32_t north = (uint32_t)row;
    uint32_t index = (east % CELLS_PER_SIDE) * CELLS_PER_SIDE + north % CELLS_PER_SIDE + 1;
    return (east / CELLS_PER_SIDE) << 24 | (north / CELLS_PER_SIDE) << 16 | index;
}

/* How many whole cells lie before `coordinate`, rounding down. */
static int cells_before(float coordinate) {
    int count = (int)(coordinate / CELL_SIZE);
    return (float)count * CELL_SIZE > coordinate ? count - 1 : count;
}

cell_id cell_outdoor_at(cell_id near, float x, float y) {
    bool in_range = fabsf(x) <= WORLD_SIZE && fabsf(y) <= WORLD_SIZE;
    if (!in_range) {
        return CELL_NONE;
    }
    return cell_from_world_grid(cell_landblock_x(near) * CELLS_PER_SIDE + cells_before(x),
                                cell_landblock_y(near) * CELLS_PER_SIDE + cells_before(y));
}

position position_make(cell_id cell, vec3 origin, float heading) {
    return (position){cell, {origin, quaternion_from_heading(heading)}};
}

position position_moved(position place, vec3 offset) {
    place.frame.origin = vec3_add(place.frame.origin, offset);
    if (cell_is_indoor(place.cell)) {
        return place;
    }
    cell_id cell = cell_outdoor_at(place.cell, place.frame.origin.x, place.frame.origin.y);
    if (cell != CELL_NONE) {
        place.frame.origin = position_origin_in(place, cell);
        place.cell = cell;
    }
    return place;
}
