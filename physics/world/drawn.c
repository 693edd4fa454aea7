/* The parts near a point that can be seen and not touched. A client that makes shapes from what it
 * draws is stopped by these. */
#include "physics/world/world.h"

struct drawn_search {
    cell_id cell;
    vec3 point;
    float reach;
    world_drawn_part *parts;
    size_t count;
    size_t capacity;
};

static bool same_part(const world_drawn_part *a, const world_drawn_part *b) {
    return a->object_id == b->object_id && a->model_id == b->model_id && a->gfx_id == b->gfx_id &&
           vec3_equal(a->origin, b->origin);
}

/* An object is listed in each cell that it overlaps, so a part may be offered more than once. */
static void offer(struct drawn_search *nearest, world_drawn_part part) {
    size_t rank = 0;
    for (; rank < nearest->count && nearest->parts[rank].distance <= part.distance; rank++) {
        if (same_part(&nearest->parts[rank], &part)) {
            return;
        }
    }
    if (rank == nearest->capacity) {
        return;
    }
    nearest->count += nearest->count < nearest->capacity ? 1 : 0;
    for (size_t i = nearest->count - 1; i > rank; i--) {
        nearest->parts[i] = nearest->parts[i - 1];
    }
    nearest->parts[rank] = part;
}

static void search_object(struct drawn_search *nearest, const world_object *object) {
    const vec3 offset = cell_block_offset(nearest->cell, object->cell);
    for (uint32_t i = 0; i < object->drawn_count; i++) {
        const world_part *part = &object->drawn[i];
        const vec3 local = frame_to_local(part->frame, vec3_sub(nearest->point, offset));
        const dat_box box = {vec3_scale(part->box.low, part->scale),
                             vec3_scale(part->box.high, part->scale)};
        const float distance = dat_box_distance(box, local);
        if (distance <= nearest->reach) {
            offer(nearest, (world_drawn_part){object->id, object->model_id, part->gfx_id,
                                              vec3_add(part->frame.origin, offset), distance});
        }
    }
}

static void search_list(struct drawn_search *nearest, world_objects objects) {
    for (uint32_t i = 0; i < objects.count; i++) {
        search_object(nearest, objects.items[i]);
    }
}

size_t world_drawn_parts_near(world_map *world, uint32_t cell, vec3 point, float reach,
                              world_drawn_part *parts, size_t capacity) {
    struct drawn_search nearest = {cell, point, reach, parts, 0, capacity};
    world_touched touched;
    world_find_cells(world, cell, &(sphere){point, reach}, 1, &touched);
    for (uint32_t i = 0; i < touched.count; i++) {
        search_list(&nearest, touched.cells[i]->drawn);
        search_list(&nearest, touched.cells[i]->solids);
        search_list(&nearest, touched.cells[i]->buildings);
        search_list(&nearest, world_server_objects(world, touched.cells[i]));
    }
    return nearest.count;
}
