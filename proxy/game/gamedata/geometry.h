/* The collision geometry of a cell or a landblock, as `world dump` writes it and the page draws it.
 *
 * An `id` here is a cell, or 0xXXYYFFFF for a whole landblock with its indoor cells. Coordinates
 * are those of that landblock. Each shape comes once, even if it overlaps several cells; the
 * world's wire objects are included. */
#pragma once

#include "physics/world/world.h"
#include "proxy/support/base/text.h"

typedef enum geometry_kind {
    GEOMETRY_TERRAIN,
    GEOMETRY_CELL, /* an indoor cell's walls, floor and ceiling */
    GEOMETRY_BUILDING,
    GEOMETRY_BSP,
    GEOMETRY_CYLINDER,
    GEOMETRY_SPHERE,
    GEOMETRY_PORTAL,     /* an opening; not solid */
    GEOMETRY_DRAWN_ONLY, /* the box around a part that is only drawn; not solid */
} geometry_kind;

typedef struct geometry_shape {
    geometry_kind kind;
    const world_cell *cell;     /* where it was found */
    const world_object *object; /* NULL for terrain, a cell or a portal */
    uint32_t index;             /* which part, cylinder, sphere or portal */
    uint32_t gfx_id;            /* of a part */
    dat_cylinder round;         /* of a cylinder; a sphere has its centre in `base` */
} geometry_shape;

/* Convex, and anticlockwise from the front: fan it from the first corner to get triangles.
 * Cylinders and spheres come as facets. */
typedef struct geometry_face {
    const vec3 *corners;
    size_t corner_count;
    vec3 normal;
    bool walkable;
} geometry_face;

/* Each shape is announced, and then its faces follow. `shape` may be NULL. */
typedef struct geometry_visitor {
    void (*shape)(void *context, const geometry_shape *shape);
    void (*face)(void *context, const geometry_shape *shape, const geometry_face *face);
    void *context;
} geometry_visitor;

/* Fails if the files have nothing under that id. It calls world_trim() first. */
bool geometry_visit(world_map *world, uint32_t id, const geometry_visitor *visitor,
                    dat_error *error);

/* "terrain", "cell", "building", "bsp", "cylinder", "sphere", "portal" or "drawn_only". */
const char *geometry_kind_name(geometry_kind kind);

/* These add nothing when they fail. docs/world.md describes both forms. */
bool geometry_write_json(world_map *world, uint32_t id, text *out, dat_error *error);
bool geometry_write_obj(world_map *world, uint32_t id, text *out, dat_error *error);
