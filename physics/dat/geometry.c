/* Gfx objects and environments, which are both made of vertices, polygons and trees.
 *
 *   vertex     id, UV count, position, normal, UVs
 *   polygon    id, corner count, texture mode, sides, two surfaces, vertex ids, UV indexes
 *   gfx object flags, surfaces, vertices, [physics polygons, tree], sort centre,
 *              [drawn polygons, tree], [degrade id]
 *   room       id, three counts, vertices, drawn polygons, portal ids, boundary tree,
 *              physics polygons, tree, [drawing tree] */
#include "physics/dat/layouts.h"

#include <stdlib.h>

enum {
    GFX_HAS_PHYSICS = 0x1,
    GFX_HAS_DRAWING = 0x2,
    GFX_HAS_DEGRADE = 0x8,

    VERTEX_TYPE = 1, /* the only one that the client can read */
    VERTEX_MIN_BYTES = 28,
    UV_BYTES = 8,

    POLYGON_MIN_BYTES = 12,
    NO_FRONT_UVS = 0x4,
    NO_BACK_UVS = 0x8,
    ONE_SIDE = 0,
    TWO_SURFACES = 2,

    ROOM_MIN_BYTES = 24,
};

/* A boundary plane whose normal's squared length is further than this from 1 was never set. */
#define UNIT_NORMAL_TOLERANCE 0.1F

typedef struct listed_vertex {
    uint16_t id;
    vec3 position;
} listed_vertex;

typedef struct vertex_list {
    listed_vertex *items; /* by id */
    uint32_t count;
} vertex_list;

typedef struct polygon_head {
    uint16_t id;
    uint8_t corner_count;
    bool two_sided;
    size_t uv_lists;
} polygon_head;

static int compare_vertices(const void *a, const void *b) {
    return ((const listed_vertex *)a)->id - ((const listed_vertex *)b)->id;
}

static bool ascending(const char *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *)) {
    for (size_t i = 1; i < count; i++) {
        if (compare(items + (i - 1) * size, items + i * size) >= 0) {
            return false;
        }
    }
    return true;
}

/* Retail's are in order already; files that other tools wrote may not be. */
static void sort_by_id(dat_reader *reader, void *items, size_t count, size_t size,
                       int (*compare)(const void *, const void *)) {
    if (dat_reading(reader) && !ascending(items, count, size, compare)) {
        qsort(items, count, size, compare);
        if (!ascending(items, count, size, compare)) {
            dat_reject(reader, "two vertices or polygons have the same id");
        }
    }
}

plane dat_polygon_plane(const vec3 *vertices, size_t count) {
    vec3 area = VEC3_ZERO;
    for (size_t i = 2; i < count; i++) {
        area = vec3_add(area, vec3_cross(vec3_sub(vertices[i - 1], vertices[0]),
                                         vec3_sub(vertices[i], vertices[0])));
    }
    const vec3 normal = vec3_normalize(area);
    float total = 0.0F;
    for (size_t i = 0; i < count; i++) {
        total += vec3_dot(normal, vertices[i]);
    }
    return (plane){normal, -(total / (float)count)};
}

/* Polygons copy their corners, so the vertices go in `scratch` and not in the record. */
static vertex_list read_vertices(dat_reader *reader, dat_arena *scratch) {
    if (dat_read_u32(reader) != VERTEX_TYPE) {
        dat_reject(reader, "its vertices are of an unknown type");
    }
    vertex_list vertices = {.count = dat_read_count(reader, VERTEX_MIN_BYTES)};
    dat_arena *kept = reader->arena;
    reader->arena = scratch;
    vertices.items = dat_new(reader, vertices.count, sizeof *vertices.items);
    reader->arena = kept;
    for (uint32_t i = 0; i < vertices.count && dat_reading(reader); i++) {
        vertices.items[i].id = dat_read_u16(reader);
        uint16_t uv_count = dat_read_u16(reader);
        vertices.items[i].position = dat_read_vec3(reader);
        dat_skip(reader, 1, DAT_VEC3_BYTES);
        dat_skip(reader, uv_count, UV_BYTES);
    }
    sort_by_id(reader, vertices.items, vertices.count, sizeof *vertices.items, compare_vertices);
    return vertices;
}

static polygon_head read_polygon_head(dat_reader *reader) {
    polygon_head head = {.id = dat_read_u16(reader)};
    head.corner_count = dat_read_u8(reader);
    const uint8_t texture_mode = dat_read_u8(reader);
    const uint32_t sides = dat_read_u32(reader);
    dat_skip(reader, 2, sizeof(uint16_t));
    head.two_sided = sides != ONE_SIDE;
    head.uv_lists = ((texture_mode & NO_FRONT_UVS) == 0 ? 1U : 0U) +
                    (sides == TWO_SURFACES && (texture_mode & NO_BACK_UVS) == 0 ? 1U : 0U);
    return head;
}

static void skip_polygons(dat_reader *reader, uint32_t count) {
    for (uint32_t i = 0; i < count && dat_reading(reader); i++) {
        const polygon_head head = read_polygon_head(reader);
        dat_skip(reader, head.corner_count, sizeof(uint16_t) + head.uv_lists);
    }
}

static vec3 read_corner(dat_reader *reader, const vertex_list *vertices) {
    const listed_vertex key = {.id = dat_read_u16(reader)};
    const listed_vertex *found =
        bsearch(&key, vertices->items, vertices->count, sizeof key, compare_vertices);
    if (found == NULL) {
        dat_reject(reader, "a polygon names a vertex that is not there");
        return VEC3_ZERO;
    }
    return found->position;
}

static dat_polygon read_polygon(dat_reader *reader, const vertex_list *vertices) {
    const polygon_head head = read_polygon_head(reader);
    if (head.corner_count < 3) {
        dat_reject(reader, "a polygon has fewer than three corners");
    }
    vec3 *corners = dat_new(reader, head.corner_count, sizeof *corners);
    if (corners == NULL) {
        return (dat_polygon){0};
    }
    for (size_t i = 0; i < head.corner_count; i++) {
        corners[i] = read_corner(reader, vertices);
    }
    dat_skip(reader, head.corner_count, head.uv_lists);
    return (dat_polygon){.plane = dat_polygon_plane(corners, head.corner_count),
                         .vertices = corners,
                         .vertex_count = head.corner_count,
                         .id = head.id,
                         .two_sided = head.two_sided};
}

static const dat_polygon *read_polygons(dat_reader *reader, uint32_t count,
                                        const vertex_list *vertices) {
    dat_polygon *polygons =
        dat_new(reader, dat_fit(reader, count, POLYGON_MIN_BYTES), sizeof *polygons);
    for (uint32_t i = 0; i < count && dat_reading(reader); i++) {
        polygons[i] = read_polygon(reader, vertices);
    }
    sort_by_id(reader, polygons, count, sizeof *polygons, dat_polygon_compare);
    return polygons;
}

static dat_mesh read_mesh(dat_reader *reader, uint32_t polygon_count, const vertex_list *vertices) {
    dat_mesh mesh = {.polygon_count = polygon_count, .box = DAT_BOX_EMPTY};
    mesh.polygons = read_polygons(reader, polygon_count, vertices);
    for (uint32_t i = 0; i < polygon_count && dat_reading(reader); i++) {
        for (size_t corner = 0; corner < mesh.polygons[i].vertex_count; corner++) {
            mesh.box = dat_box_with_point(mesh.box, mesh.polygons[i].vertices[corner]);
        }
    }
    mesh.box = dat_box_or_origin(mesh.box);
    mesh.root = dat_read_tree(reader, DAT_TREE_PHYSICS, &mesh);
    return mesh;
}

void dat_read_gfx_object(dat_reader *reader, void *record) {
    dat_gfx_object *gfx = record;
    const uint32_t flags = dat_read_u32(reader);
    dat_skip(reader, dat_fit(reader, dat_read_packed(reader), DAT_WORD), DAT_WORD);

    dat_arena scratch = {0};
    const vertex_list vertices = read_vertices(reader, &scratch);
    gfx->drawn = DAT_BOX_EMPTY;
    for (uint32_t i = 0; i < vertices.count && dat_reading(reader); i++) {
        gfx->drawn = dat_box_with_point(gfx->drawn, vertices.items[i].position);
    }
    gfx->drawn = dat_box_or_origin(gfx->drawn);
    dat_mesh *mesh = (flags & GFX_HAS_PHYSICS) != 0 ? dat_new(reader, 1, sizeof *mesh) : NULL;
    if (mesh != NULL) {
        *mesh = read_mesh(reader, dat_read_packed(reader), &vertices);
        gfx->physics = mesh;
    }
    dat_arena_free(&scratch);

    dat_skip(reader, 1, DAT_VEC3_BYTES);
    if ((flags & GFX_HAS_DRAWING) != 0) {
        skip_polygons(reader, dat_read_packed(reader));
        dat_read_tree(reader, DAT_TREE_DRAWING, NULL);
    }
    if ((flags & GFX_HAS_DEGRADE) != 0) {
        dat_skip(reader, 1, DAT_WORD);
    }
}

/* The client only ever follows a boundary tree's front children, so it is a list of planes. */
static void read_boundary(dat_reader *reader, dat_room *room) {
    const dat_bsp_node *root = dat_read_tree(reader, DAT_TREE_BOUNDARY, NULL);
    size_t length = 0;
    for (const dat_bsp_node *node = root; node != NULL; node = node->front) {
        length++;
    }
    plane *planes = dat_new(reader, length, sizeof *planes);
    for (const dat_bsp_node *node = root; node != NULL && planes != NULL; node = node->front) {
        if (fabsf(vec3_length_squared(node->plane.normal) - 1.0F) < UNIT_NORMAL_TOLERANCE) {
            planes[room->boundary_count++] = node->plane;
        }
    }
    room->boundary = planes;
}

static void read_room(dat_reader *reader, dat_room *room) {
    room->id = dat_read_u32(reader);
    room->drawn_count = dat_read_u32(reader);
    const uint32_t physics_count = dat_read_u32(reader);
    const uint32_t portal_count = dat_read_count(reader, sizeof(uint16_t));

    dat_arena scratch = {0};
    const vertex_list vertices = read_vertices(reader, &scratch);
    room->drawn = read_polygons(reader, room->drawn_count, &vertices);
    dat_skip(reader, portal_count, sizeof(uint16_t));
    dat_align(reader);
    read_boundary(reader, room);
    room->physics = read_mesh(reader, physics_count, &vertices);
    dat_arena_free(&scratch);

    if (dat_read_u32(reader) != 0) {
        dat_read_tree(reader, DAT_TREE_DRAWING, NULL);
    }
    dat_align(reader);
}

void dat_read_environment(dat_reader *reader, void *record) {
    dat_environment *environment = record;
    environment->room_count = dat_read_count(reader, ROOM_MIN_BYTES);
    dat_room *rooms = dat_new(reader, environment->room_count, sizeof *rooms);
    for (uint32_t i = 0; i < environment->room_count && dat_reading(reader); i++) {
        read_room(reader, &rooms[i]);
    }
    environment->rooms = rooms;
}
