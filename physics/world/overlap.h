/* Inside physics/world: which cells an object overlaps. */
#pragma once

#include "physics/world/cache.h"

/* Far more than the rooms that one staircase or hall spans. */
enum { WORLD_MAX_OVERLAPPED_ROOMS = 128 };

typedef struct world_overlap {
    bool outdoors; /* it stands outdoors, or reaches there through a portal */
    uint32_t room_count;
    const world_cell *rooms[WORLD_MAX_OVERLAPPED_ROOMS];
} world_overlap;

/* The indoor cells of `block` that the object reaches from its own cell, through portals alone:
 * rooms that are not joined may share the same space. */
void world_find_overlap(const world_block *block, const world_object *object,
                        world_overlap *overlap);

/* Whether the object's box reaches over the square of an outdoor cell, in any landblock. */
bool world_object_over(const world_object *object, cell_id cell);

/* Whether it reaches over any outdoor cell in the landblock of `cell`. */
bool world_object_over_landblock(const world_object *object, cell_id cell);

/* Whether a sphere, given in the landblock of `from`, reaches what lies beyond the portal. */
bool world_portal_passes(const world_cell *cell, const world_portal *portal, cell_id from,
                         sphere ball);

/* Adds `cell` to a list, unless it is NULL or there already, or the list is full. */
static inline void world_cells_add(const world_cell **cells, uint32_t *count, uint32_t capacity,
                                   const world_cell *cell) {
    for (uint32_t i = 0; i < *count; i++) {
        if (cells[i] == cell) {
            return;
        }
    }
    if (cell != NULL && *count < capacity) {
        cells[(*count)++] = cell;
    }
}
