#include "proxy/game/gamedata/geometry.h"

#include "physics/constants.h"
#include "physics/math/trig.h"
#include "proxy/support/base/id_map.h"

enum { ROUND_SIDES = 16, SPHERE_BANDS = 8, MAX_CORNERS = UINT8_MAX };

typedef struct tour {
    world_map *world;
    const geometry_visitor *visitor;
    id_map seen; /* objects, by address */
    geometry_shape shape;
} tour;

const char *geometry_kind_name(geometry_kind kind) {
    static const char *const names[] = {"terrain",  "cell",   "building", "bsp",
                                        "cylinder", "sphere", "portal",   "drawn_only"};
    return names[kind];
}

static void begin_shape(tour *trip, geometry_shape shape) {
    trip->shape = shape;
    if (trip->visitor->shape != NULL) {
        trip->visitor->shape(trip->visitor->context, &trip->shape);
    }
}

static void add_face(const tour *trip, const vec3 *corners, size_t count, vec3 normal) {
    const bool solid = trip->shape.kind < GEOMETRY_PORTAL;
    const geometry_face face = {corners, count, normal, solid && normal.z >= PHYSICS_WALKABLE_Z};
    trip->visitor->face(trip->visitor->context, &trip->shape, &face);
}

static void add_facet(const tour *trip, const vec3 *corners, size_t count) {
    add_face(trip, corners, count, dat_polygon_plane(corners, count).normal);
}

static void add_polygons(const tour *trip, const dat_polygon *polygons, size_t count,
                         frame placement, float scale) {
    for (const dat_polygon *polygon = polygons; polygon < polygons + count; polygon++) {
        vec3 corners[MAX_CORNERS];
        for (size_t i = 0; i < polygon->vertex_count; i++) {
            corners[i] = frame_to_parent(placement, vec3_scale(polygon->vertices[i], scale));
        }
        add_face(trip, corners, polygon->vertex_count,
                 quaternion_rotate(placement.rotation, polygon->plane.normal));
    }
}

static void add_box(const tour *trip, dat_box box, frame placement, float scale) {
    static const uint8_t sides[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    for (size_t side = 0; side < 6; side++) {
        vec3 corners[4];
        for (size_t i = 0; i < 4; i++) {
            const vec3 corner = dat_box_corner(box, sides[side][i]);
            corners[i] = frame_to_parent(placement, vec3_scale(corner, scale));
        }
        add_facet(trip, corners, 4);
    }
}

/* A level circle, `rise` above the shape's base. */
typedef struct ring {
    float radius;
    float rise;
} ring;

static vec3 ring_point(const tour *trip, ring circle, int side) {
    const trig_pair angle = trig_sincos(2.0 * TRIG_PI * (side % ROUND_SIDES) / ROUND_SIDES);
    return vec3_add(trip->shape.round.base, (vec3){circle.radius * (float)angle.cosine,
                                                   circle.radius * (float)angle.sine, circle.rise});
}

static void add_band(const tour *trip, ring lower, ring upper) {
    for (int side = 0; side < ROUND_SIDES; side++) {
        vec3 corners[4];
        size_t count = 0;
        corners[count++] = ring_point(trip, lower, side);
        if (lower.radius != 0.0F) {
            corners[count++] = ring_point(trip, lower, side + 1);
        }
        corners[count++] = ring_point(trip, upper, side + 1);
        if (upper.radius != 0.0F || count < 3) {
            corners[count++] = ring_point(trip, upper, side);
        }
        add_facet(trip, corners, count);
    }
}

static void add_cylinder(const tour *trip) {
    const ring bottom = {trip->shape.round.radius, 0.0F};
    const ring top = {trip->shape.round.radius, trip->shape.round.height};
    vec3 lid[ROUND_SIDES];
    vec3 base[ROUND_SIDES];
    for (int side = 0; side < ROUND_SIDES; side++) {
        lid[side] = ring_point(trip, top, side);
        base[side] = ring_point(trip, bottom, ROUND_SIDES - side);
    }
    add_face(trip, lid, ROUND_SIDES, VEC3_UP);
    add_face(trip, base, ROUND_SIDES, vec3_negate(VEC3_UP));
    add_band(trip, bottom, top);
}

static void add_sphere(const tour *trip) {
    const float radius = trip->shape.round.radius;
    ring lower = {0.0F, -radius};
    for (int band = 1; band <= SPHERE_BANDS; band++) {
        const trig_pair angle = trig_sincos(TRIG_PI * band / SPHERE_BANDS);
        const ring upper = {band < SPHERE_BANDS ? radius * (float)angle.sine : 0.0F,
                            -radius * (float)angle.cosine};
        add_band(trip, lower, upper);
        lower = upper;
    }
}

static void visit_part(tour *trip, geometry_shape shape, const world_part *part, vec3 offset) {
    const frame placement = {vec3_add(part->frame.origin, offset), part->frame.rotation};
    shape.kind = shape.object->source == WORLD_BUILDING ? GEOMETRY_BUILDING : GEOMETRY_BSP;
    shape.kind = part->mesh != NULL ? shape.kind : GEOMETRY_DRAWN_ONLY;
    shape.index = part->index;
    shape.gfx_id = part->gfx_id;
    begin_shape(trip, shape);
    if (part->mesh != NULL) {
        add_polygons(trip, part->mesh->polygons, part->mesh->polygon_count, placement, part->scale);
    } else {
        add_box(trip, part->box, placement, part->scale);
    }
}

static void visit_round_shape(tour *trip, geometry_shape shape, vec3 offset) {
    const world_object *object = shape.object;
    if (object->shape == WORLD_SHAPE_CYLINDERS) {
        shape.kind = GEOMETRY_CYLINDER;
        shape.round = object->cylinders[shape.index];
    } else {
        shape.kind = GEOMETRY_SPHERE;
        shape.round.base = object->spheres[shape.index].center;
        shape.round.radius = object->spheres[shape.index].radius;
    }
    shape.round.base = vec3_add(shape.round.base, offset);
    begin_shape(trip, shape);
    (shape.kind == GEOMETRY_CYLINDER ? add_cylinder : add_sphere)(trip);
}

static void visit_object(tour *trip, const world_cell *cell, const world_object *object) {
    const vec3 offset = cell_block_offset(cell->id, object->cell);
    geometry_shape shape = {.cell = cell, .object = object};
    for (shape.index = 0; shape.index < object->shape_count; shape.index++) {
        if (object->shape == WORLD_SHAPE_MESH) {
            visit_part(trip, shape, &object->meshes[shape.index], offset);
        } else {
            visit_round_shape(trip, shape, offset);
        }
    }
    for (uint32_t i = 0; i < object->drawn_count; i++) {
        visit_part(trip, shape, &object->drawn[i], offset);
    }
}

static void visit_objects(tour *trip, const world_cell *cell, world_objects objects) {
    for (uint32_t i = 0; i < objects.count; i++) {
        const uint64_t address = (uintptr_t)objects.items[i];
        if (id_map_get(&trip->seen, address) == NULL) {
            id_map_put(&trip->seen, address, trip);
            visit_object(trip, cell, objects.items[i]);
        }
    }
}

static void visit_room(tour *trip, const world_cell *cell) {
    const dat_mesh *walls = &cell->room->physics;
    begin_shape(trip, (geometry_shape){.kind = GEOMETRY_CELL, .cell = cell});
    add_polygons(trip, walls->polygons, walls->polygon_count, cell->frame, 1.0F);
    for (uint32_t i = 0; i < cell->portal_count; i++) {
        begin_shape(trip, (geometry_shape){.kind = GEOMETRY_PORTAL, .cell = cell, .index = i});
        add_polygons(trip, cell->portals[i].opening, 1, cell->frame, 1.0F);
    }
}

static void visit_cell(tour *trip, const world_cell *cell) {
    if (cell->indoors) {
        visit_room(trip, cell);
    } else {
        begin_shape(trip, (geometry_shape){.kind = GEOMETRY_TERRAIN, .cell = cell});
        add_polygons(trip, cell->terrain, 2, FRAME_IDENTITY, 1.0F);
    }
    visit_objects(trip, cell, cell->buildings);
    visit_objects(trip, cell, cell->solids);
    visit_objects(trip, cell, cell->drawn);
    visit_objects(trip, cell, world_server_objects(trip->world, cell));
}

bool geometry_visit(world_map *world, uint32_t id, const geometry_visitor *visitor,
                    dat_error *error) {
    world_trim(world);
    size_t count = 1;
    const world_cell *cells = cell_index(id) == DAT_LANDBLOCK_SUFFIX
                                  ? world_landblock_cells(world, id, &count)
                                  : world_find_cell(world, id);
    if (cells == NULL) {
        *error = world_cell_error(world, id);
        return false;
    }
    tour trip = {.world = world, .visitor = visitor};
    for (size_t i = 0; i < count; i++) {
        visit_cell(&trip, &cells[i]);
    }
    id_map_free(&trip.seen);
    return true;
}
