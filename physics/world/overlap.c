/* The cells that an object overlaps, and those that a moving body touches. */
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

/* Whether a sphere, given in the landblock of `from`, reaches what lies beyond the portal. */
static bool passes(const world_cell *cell, const world_portal *portal, cell_id from, sphere ball) {
    const vec3 center = vec3_sub(ball.center, cell_block_offset(from, cell->id));
    if (portal->other != NULL) {
        return room_within(portal->other, center, ball.radius + ROOM_MARGIN);
    }
    const vec3 local = frame_to_local(cell->frame, center);
    return fabsf(plane_distance(portal->opening->plane, local)) < ball.radius + PHYSICS_EPSILON;
}

static void add_once(const world_cell **cells, uint32_t *count, uint32_t capacity,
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

/* ---- Objects ---- */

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
        if (passes(cell, portal, object->cell, object->bounds)) {
            overlap->outdoors = overlap->outdoors || portal->other == NULL;
            add_once(overlap->rooms, &overlap->room_count, WORLD_MAX_OVERLAPPED_ROOMS,
                     portal->other);
        }
    }
}

void world_find_overlap(const world_block *block, const world_object *object,
                        world_overlap *overlap) {
    overlap->room_count = 0;
    overlap->outdoors = !cell_is_indoor(object->cell);
    add_once(overlap->rooms, &overlap->room_count, WORLD_MAX_OVERLAPPED_ROOMS,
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

/* ---- Bodies ---- */

struct search {
    world_map *world;
    cell_id from;
    const sphere *spheres;
    size_t sphere_count;
    world_touched *touched;
    bool added_land;
};

static void touch(world_touched *touched, const world_cell *cell) {
    add_once(touched->cells, &touched->count, WORLD_MAX_TOUCHED_CELLS, cell);
}

/* -1, 0 or 1: the way in which a sphere `along` a cell reaches out of it. */
static int overhang(float along, float radius) {
    if (along > CELL_SIZE - radius) {
        return 1;
    }
    return along < radius ? -1 : 0;
}

static void touch_beside(const struct search *search, cell_id cell, int east, int north) {
    const cell_id beside =
        cell_from_world_grid(cell_world_column(cell) + east, cell_world_row(cell) + north);
    touch(search->touched, beside != CELL_NONE ? world_find_cell(search->world, beside) : NULL);
}

static void touch_land_under(const struct search *search, sphere ball) {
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

static void touch_land(struct search *search) {
    for (size_t i = 0; !search->added_land && i < search->sphere_count; i++) {
        touch_land_under(search, search->spheres[i]);
    }
    search->added_land = true;
}

static void touch_through_portals(struct search *search, const world_cell *cell) {
    bool reaches_outdoors = false;
    for (uint32_t i = 0; i < cell->portal_count; i++) {
        const world_portal *portal = &cell->portals[i];
        for (size_t j = 0; j < search->sphere_count; j++) {
            if (passes(cell, portal, search->from, search->spheres[j])) {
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
static void choose_home(const struct search *search) {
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
    struct search search = {world, from_cell, spheres, sphere_count, touched, false};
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
