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
