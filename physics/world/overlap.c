#include "physics/world/overlap.h"

#include "physics/constants.h"
#include "physics/world/terrain.h"

/* Metres by which a sphere may miss a room and still count as touching it. From ACE. */
#define ROOM_MARGIN 0.01F

/* Whether `point` is no more than `margin` behind any plane of the room. */
static bool room_within(const world_cell *cell, vec3 point, float margin) {
    const vec3 local = frame_to_local(cell->frame, point);
    for (uint32_t i = 0; i < cell->room->boundary_count; i++) {
        if (!(plane_distance(cell->room->boundary[i], local) >= -margin)) {
            return false;
        }
    }
    return true;
}

bool world_cell_contains(const world_cell *cell, vec3 point) {
    return cell->indoors ? room_within(cell, point, PHYSICS_EPSILON)
                         : world_terrain_under(cell, point) != NULL;
}

bool world_portal_passes(const world_cell *cell, const world_portal *portal, cell_id from,
                         sphere ball) {
    const vec3 center = vec3_sub(ball.center, cell_block_offset(from, cell->id));
    if (portal->other != NULL) {
        return room_within(portal->other, center, ball.radius + ROOM_MARGIN);
    }
    const vec3 local = frame_to_local(cell->frame, center);
    return fabsf(plane_distance(portal->opening->plane, local)) < ball.radius + PHYSICS_EPSILON;
}

static bool over_square(const world_object *object, cell_id cell, vec3 corner, float side) {
    const vec3 low = vec3_add(corner, cell_block_offset(object->cell, cell));
    return object->box.high.x >= low.x && object->box.low.x <= low.x + side &&
           object->box.high.y >= low.y && object->box.low.y <= low.y + side;
}

bool world_object_over(const world_object *object, cell_id cell) {
    return over_square(object, cell, world_cell_corner(cell), CELL_SIZE);
}

bool world_object_over_landblock(const world_object *object, cell_id cell) {
    return over_square(object, cell, VEC3_ZERO, LANDBLOCK_SIZE);
}

static void spread_from(const world_cell *cell, const world_object *object,
                        world_overlap *overlap) {
    for (uint32_t i = 0; i < cell->portal_count; i++) {
        const world_portal *portal = &cell->portals[i];
        if (world_portal_passes(cell, portal, object->cell, object->bounds)) {
            overlap->outdoors = overlap->outdoors || portal->other == NULL;
            world_cells_add(overlap->rooms, &overlap->room_count, WORLD_MAX_OVERLAPPED_ROOMS,
                            portal->other);
        }
    }
}

void world_find_overlap(const world_block *block, const world_object *object,
                        world_overlap *overlap) {
    overlap->room_count = 0;
    overlap->outdoors = !cell_is_indoor(object->cell);
    world_cells_add(overlap->rooms, &overlap->room_count, WORLD_MAX_OVERLAPPED_ROOMS,
                    world_block_room(block, object->cell));
    for (uint32_t i = 0; overlap->outdoors && i < block->outdoor_count; i++) {
        const world_cell *cell = &block->cells[i];
        if (cell->portal_count > 0 && world_object_over(object, cell->id)) {
            spread_from(cell, object, overlap);
        }
    }
    for (uint32_t i = 0; i < overlap->room_count; i++) {
        spread_from(overlap->rooms[i], object, overlap);
    }
}
