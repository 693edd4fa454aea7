#include "physics/constants.h"
#include "physics/math/trig.h"
#include "proxy/game/gamedata/describe.h"
#include "proxy/game/gamedata/geometry.h"
#include "proxy/support/base/memory.h"

#include <stdlib.h>

#define REACH 2.0F /* metres from the point, within which a shape is listed */

enum { FLOOR_TRIES = 16 };

/* What one shape has to do with the point. */
typedef struct near_shape {
    geometry_kind kind;
    uint32_t model, gfx, index; /* a cell's id is its model */
    bool has_origin;
    vec3 origin;
    size_t order;   /* of meeting, which settles ties */
    float distance; /* to its nearest face */
    vec3 normal;    /* of that face */
    bool walkable;
} near_shape;

typedef struct survey {
    position place;
    near_shape *seen;
    size_t count, capacity;
} survey;

/* From the origin to a convex face, whose corners count from `offset`. */
static float distance_to_face(const geometry_face *face, vec3 offset) {
    float nearest = INFINITY;
    bool is_over = true;
    for (size_t i = 0; i < face->corner_count; i++) {
        const vec3 from = vec3_add(face->corners[i], offset);
        const vec3 edge = vec3_sub(face->corners[(i + 1) % face->corner_count], face->corners[i]);
        const float length = vec3_length_squared(edge);
        const float share =
            length > 0.0F ? fminf(fmaxf(-vec3_dot(from, edge) / length, 0.0F), 1.0F) : 0.0F;
        nearest = fminf(nearest, vec3_length(vec3_add_scaled(from, edge, share)));
        is_over &= vec3_dot(vec3_cross(from, edge), face->normal) > 0.0F;
    }
    return is_over && face->corner_count > 0
               ? fabsf(vec3_dot(vec3_add(face->corners[0], offset), face->normal))
               : nearest;
}

static void see_shape(void *context, const geometry_shape *shape) {
    survey *self = context;
    const world_object *object = shape->object;
    self->seen = memory_grow(self->seen, &self->capacity, self->count + 1, sizeof(near_shape));
    self->seen[self->count] = (near_shape){
        .order = self->count,
        .has_origin = object != NULL,
        .kind = shape->kind,
        .model = object != NULL ? object->model_id : shape->cell->id,
        .gfx = shape->gfx_id,
        .index = shape->index,
        .origin = object != NULL ? vec3_add(object->frame.origin,
                                            cell_block_offset(self->place.cell, object->cell))
                                 : VEC3_ZERO,
        .distance = INFINITY};
    self->count++;
}

static void see_face(void *context, const geometry_shape *shape, const geometry_face *face) {
    survey *self = context;
    near_shape *last = &self->seen[self->count - 1];
    const float distance =
        distance_to_face(face, vec3_negate(position_origin_in(self->place, shape->cell->id)));
    /* Of two faces that meet there, the one that could be stood on says more. */
    if (distance < last->distance - PHYSICS_EPSILON ||
        (distance < last->distance + PHYSICS_EPSILON && face->normal.z > last->normal.z)) {
        last->distance = distance;
        last->normal = face->normal;
        last->walkable = face->walkable;
    }
}

static int by_distance(const void *first, const void *second) {
    const near_shape *a = first;
    const near_shape *b = second;
    if (a->distance != b->distance) {
        return a->distance < b->distance ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

/* A shape is met in every cell that it overlaps. */
static bool is_listed(const near_shape *first, const near_shape *shape) {
    for (const near_shape *other = first; other < shape; other++) {
        if (other->kind == shape->kind && other->model == shape->model &&
            other->index == shape->index && vec3_equal(other->origin, shape->origin)) {
            return true;
        }
    }
    return false;
}

static double slope_of(vec3 normal) {
    return trig_degrees(trig_acos(fmin(fmax(normal.z, -1.0), 1.0)));
}

static void add_near_shape(text *out, const near_shape *seen) {
    text_printf(out, "  %.2f m  %-10s 0x%08X", (double)seen->distance,
                geometry_kind_name(seen->kind), (unsigned)seen->model);
    if (seen->gfx != 0 && seen->gfx != seen->model) {
        text_printf(out, " part %u (0x%08X)", (unsigned)seen->index, (unsigned)seen->gfx);
    }
    if (seen->has_origin) {
        text_printf(out, " at (%.2f, %.2f, %.2f)", (double)seen->origin.x, (double)seen->origin.y,
                    (double)seen->origin.z);
    }
    if (seen->kind >= GEOMETRY_PORTAL) {
        text_add(out, ": does not collide\n");
    } else if (seen->walkable) {
        text_printf(out, ": walkable, at %.0f degrees\n", slope_of(seen->normal));
    } else if (seen->normal.z < -PHYSICS_LANDING_Z) {
        text_add(out, ": collides; the nearest face looks down\n");
    } else {
        text_printf(out, ": too steep to walk on, at %.0f degrees\n", slope_of(seen->normal));
    }
}

static bool add_shapes(world_map *world, position place, text *out, dat_error *error) {
    world_touched touched;
    world_find_cells(world, place.cell, &(sphere){place.frame.origin, REACH}, 1, &touched);
    cell_id cells[WORLD_MAX_TOUCHED_CELLS];
    for (uint32_t i = 0; i < touched.count; i++) {
        cells[i] = touched.cells[i]->id; /* a visit may empty the cache */
    }
    survey self = {.place = place};
    bool is_read = true;
    for (uint32_t i = 0; is_read && i < touched.count; i++) {
        is_read =
            geometry_visit(world, cells[i], &(geometry_visitor){see_shape, see_face, &self}, error);
    }
    if (self.count > 0) {
        qsort(self.seen, self.count, sizeof *self.seen, by_distance);
    }
    const bool has_any = self.count > 0 && self.seen->distance <= REACH;
    text_printf(out, has_any ? "Within %.0f m:\n" : "Nothing is within %.0f m.\n", (double)REACH);
    for (size_t i = 0; i < self.count && self.seen[i].distance <= REACH; i++) {
        if (!is_listed(self.seen, &self.seen[i])) {
            add_near_shape(out, &self.seen[i]);
        }
    }
    free(self.seen);
    return is_read;
}

static void add_cell(world_map *world, position place, cell_id named, text *out) {
    const vec3 point = place.frame.origin;
    world_touched touched;
    world_find_cells(
        world, place.cell,
        &(sphere){vec3_add_scaled(point, VEC3_UP, HUMAN_LOWER_SPHERE_HEIGHT), HUMAN_RADIUS}, 1,
        &touched);
    const world_cell *home = touched.home;
    text_printf(out, "(%.3f, %.3f, %.3f) is ", (double)point.x, (double)point.y, (double)point.z);
    if (home == NULL) {
        text_printf(out, "outside 0x%08X and the cells next to it.\n", (unsigned)place.cell);
        return;
    }
    text_printf(out, "%s, in cell 0x%08X", home->indoors ? "indoors" : "outdoors",
                (unsigned)home->id);
    if (home->id != named && cell_index(named) != DAT_LANDBLOCK_SUFFIX) {
        text_printf(out, " and not 0x%08X", (unsigned)named);
    }
    float height = 0.0F;
    if (!home->indoors && world_ground_height(world, place.cell, point.x, point.y, &height)) {
        text_printf(out, ". The terrain is at z %.3f%s", (double)height,
                    home->open_sea             ? ", in open sea, which no body may enter"
                    : home->water != WORLD_DRY ? ", in or by water"
                                               : "");
    }
    text_add(out, ".\n");
}

static void add_shape_name(text *out, sweep_shape shape) {
    text_printf(
        out, "%s 0x%08X", sweep_shape_kind_name(shape.kind),
        (unsigned)(shape.model != 0 && shape.kind != SWEEP_SHAPE_CELL ? shape.model : shape.cell));
}

/* A body that is inside something cannot take the smallest step, whichever way it tries. */
static sweep_result try_steps(sweep_request request) {
    sweep_result result = {0};
    for (int i = 0; i < 4; i++) {
        request.target = request.from.frame;
        request.target.origin = vec3_add_scaled(
            request.target.origin, heading_direction(90.0F * (float)i), HUMAN_RADIUS / 10);
        result = sweep(&request);
        if (vec3_length(position_offset(request.from, result.position)) > HUMAN_RADIUS / 20) {
            return (sweep_result){0};
        }
    }
    return result;
}

/* The nearest floor: on a ramp, the terrain beneath it is within a step too. */
static sweep_result find_floor(const sweep_request *request) {
    const sweep_mover *mover = request->mover;
    const float deepest = fmaxf(mover->step_up, mover->step_down);
    sweep_result rest = {0};
    for (int part = 1; part <= FLOOR_TRIES && !rest.footing.contact; part++) {
        const float reach = deepest * (float)part / FLOOR_TRIES;
        rest = sweep_settle(request, fminf(reach, mover->step_up), fminf(reach, mover->step_down));
    }
    return rest;
}

static void add_footing(world_map *world, const sweep_mover *mover, position place, text *out) {
    sweep_request request = {.world = world, .mover = mover, .from = place};
    const sweep_result rest = find_floor(&request);
    if (rest.status != SWEEP_DONE || !rest.footing.contact) {
        text_printf(
            out,
            "A human cannot stand here: there is no floor from %.1f m below to %.1f m above.\n",
            (double)mover->step_down, (double)mover->step_up);
        return;
    }
    request.from = rest.position;
    request.footing = rest.footing;
    const sweep_result stuck = rest.footing.walkable ? try_steps(request) : (sweep_result){0};
    const double z = rest.position.frame.origin.z;
    if (stuck.hit) {
        text_printf(out, "A human cannot walk here: at z %.3f its body is in ", z);
        add_shape_name(out, stuck.shape);
        text_add(out, ".\n");
    } else if (rest.footing.walkable) {
        text_printf(out,
                    "A human can walk here, with its feet at z %.3f, on a slope of %.0f degrees.\n",
                    z, slope_of(rest.footing.ground.normal));
    } else {
        text_printf(out,
                    "A human cannot walk here: at z %.3f the slope is %.0f degrees, and the limit "
                    "is %.1f.\n",
                    z, slope_of(rest.footing.ground.normal),
                    slope_of((vec3){0, 0, PHYSICS_WALKABLE_Z}));
    }
}

bool describe_place(world_map *world, const sweep_mover *mover, position place, text *out,
                    dat_error *error) {
    const cell_id named = place.cell;
    if (cell_index(named) == DAT_LANDBLOCK_SUFFIX) {
        place.cell = (named & 0xFFFF0000U) | 1U;
    }
    place = position_moved(place, VEC3_ZERO);
    if (world_find_cell(world, place.cell) == NULL) {
        *error = world_cell_error(world, place.cell);
        return false;
    }
    add_cell(world, place, named, out);
    add_footing(world, mover, place, out);
    return add_shapes(world, place, out, error);
}
