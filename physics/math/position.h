/* Places in the world: a cell, and a frame inside the cell's landblock.
 *
 * A cell id is 0xXXYYCCCC. XX and YY count 192 m landblocks east and north. CCCC is 1 to 64 for
 * the 24 m outdoor cells (8 * column + row + 1) and 0x100 or more indoors. Coordinates run from
 * the landblock's south-west corner, indoors too, where they may lie outside 0 to 192. */
#pragma once

#include <stdint.h>

#include "physics/math/frame.h"

#define CELL_SIZE 24.0F       /* metres */
#define LANDBLOCK_SIZE 192.0F /* metres */

enum {
    CELL_NONE = 0,
    CELL_FIRST_INDOOR = 0x100,
    CELLS_PER_SIDE = 8,
    LANDBLOCKS_PER_SIDE = 255,
};

typedef uint32_t cell_id;

typedef struct position {
    cell_id cell;
    frame frame;
} position;

/* The landblock's number, 0xXXYY. */
static inline uint16_t cell_landblock(cell_id cell) {
    return (uint16_t)(cell >> 16);
}

static inline int cell_landblock_x(cell_id cell) {
    return (int)(cell >> 24);
}

static inline int cell_landblock_y(cell_id cell) {
    return (int)((cell >> 16) & 0xFFU);
}

/* The cell's number inside its landblock, 0xCCCC. */
static inline uint16_t cell_index(cell_id cell) {
    return (uint16_t)(cell & 0xFFFFU);
}

static inline bool cell_is_outdoor(cell_id cell) {
    return cell_index(cell) >= 1 && cell_index(cell) <= CELLS_PER_SIDE * CELLS_PER_SIDE;
}

static inline bool cell_is_indoor(cell_id cell) {
    return cell_index(cell) >= CELL_FIRST_INDOOR;
}

/* An outdoor cell's column (eastwards) and row (northwards), counted across the whole world. */
static inline int cell_world_column(cell_id cell) {
    return cell_landblock_x(cell) * CELLS_PER_SIDE + (cell_index(cell) - 1) / CELLS_PER_SIDE;
}

static inline int cell_world_row(cell_id cell) {
    return cell_landblock_y(cell) * CELLS_PER_SIDE + (cell_index(cell) - 1) % CELLS_PER_SIDE;
}

/* The outdoor cell at a column and row of the whole world; CELL_NONE beyond its edge. */
cell_id cell_from_world_grid(int column, int row);

/* The outdoor cell over (x, y), which count from the landblock of `near` and may lie outside it.
 * CELL_NONE beyond the world's edge, or if x or y is not finite. */
cell_id cell_outdoor_at(cell_id near, float x, float y);

/* Where the landblock of `to` begins, seen from that of `from`. Add it to a point in to's
 * coordinates to have the point in from's. */
static inline vec3 cell_block_offset(cell_id from, cell_id to) {
    if (cell_landblock(from) == cell_landblock(to)) {
        return VEC3_ZERO;
    }
    return (vec3){(float)(cell_landblock_x(to) - cell_landblock_x(from)) * LANDBLOCK_SIZE,
                  (float)(cell_landblock_y(to) - cell_landblock_y(from)) * LANDBLOCK_SIZE, 0.0F};
}

/* An upright position. */
position position_make(cell_id cell, vec3 origin, float heading);

/* The origin of `place` in the coordinates of the landblock of `cell`. */
static inline vec3 position_origin_in(position place, cell_id cell) {
    return vec3_add(place.frame.origin, cell_block_offset(cell, place.cell));
}

/* The displacement from `from` to `to` in world axes, across landblocks. */
static inline vec3 position_offset(position from, position to) {
    return vec3_sub(position_origin_in(to, from.cell), from.frame.origin);
}

static inline float position_heading(position place) {
    return quaternion_heading(place.frame.rotation);
}

/* `place` moved by `offset` in world axes, with no regard for what is in the way. Outdoors the
 * cell and landblock follow the point; indoors, and beyond the world's edge, the cell stays. */
position position_moved(position place, vec3 offset);

static inline float position_distance_xy(position from, position to) {
    return vec3_length(vec3_horizontal(position_offset(from, to)));
}
