/* The world that a body moves through: cells read from the DAT files as they are needed, and the
 * objects that a server has created.
 *
 * A `world_cache` holds what comes from the files. A `world` is one session's view: a cache, which
 * it may share, and that session's own objects. A cache and its worlds belong to one thread.
 *
 * What a query returns stays valid until world_trim() is called on any world of the same cache, or
 * that world's objects change. Coordinates are relative to the landblock of the cell named beside
 * them, indoors too. */
#pragma once

#include "physics/dat/records.h"
#include "physics/world/strips.h"

/* The bits of an object's physics state that bear on collision. */
#define WORLD_STATE_STATIC 0x1U
#define WORLD_STATE_ETHEREAL 0x4U
#define WORLD_STATE_IGNORE_COLLISIONS 0x10U
#define WORLD_STATE_MISSILE 0x40U
#define WORLD_STATE_HIDDEN 0x4000U
#define WORLD_STATE_PHYSICS_BSP 0x10000U

/* What the server's description of an object says of it. */
#define WORLD_TRAIT_CREATURE 0x1U
#define WORLD_TRAIT_PLAYER 0x2U
#define WORLD_TRAIT_PK 0x4U
#define WORLD_TRAIT_PK_LITE 0x8U
#define WORLD_TRAIT_IMPENETRABLE 0x10U

/* The poses that a setup is placed in, the second for choice. */
enum { WORLD_PLACEMENT_DEFAULT = 0, WORLD_PLACEMENT_RESTING = 101 };

typedef struct world_cell world_cell;

typedef enum world_source {
    WORLD_STATIC,
    WORLD_SCENERY,
    WORLD_BUILDING,
    WORLD_FROM_SERVER
} world_source;

/* An object collides by one kind of shape alone. */
typedef enum world_shape {
    WORLD_SHAPE_NONE,
    WORLD_SHAPE_MESH,
    WORLD_SHAPE_CYLINDERS,
    WORLD_SHAPE_SPHERES
} world_shape;

/* A part in place. A point of its mesh or box is scaled, then carried by `frame`. */
typedef struct world_part {
    sphere bounds; /* in landblock coordinates */
    frame frame;
    float scale;
    uint32_t index; /* among its setup's parts */
    uint32_t gfx_id;
    const dat_mesh *mesh; /* NULL for a drawn-only part */
    dat_box box;
} world_part;

/* Everything in it is scaled, and placed in the landblock of `cell`, which is not always the
 * landblock of a cell that lists it. Only the array that `shape` names has entries. */
typedef struct world_object {
    sphere bounds; /* around its shapes; around what is drawn if it has none */
    dat_box box;   /* the same, and tighter */
    uint32_t cell;
    world_shape shape;
    uint32_t shape_count;
    const world_part *meshes;
    const dat_cylinder *cylinders;
    const sphere *spheres;

    world_source source;
    uint32_t id; /* the server's, and 0 for an object from the files */
    uint32_t model_id;
    uint32_t state;
    uint32_t traits;
    frame frame;
    float scale;

    /* The parts that can be seen and not touched, for diagnosis. None if cylinders or spheres
     * stand in for them. */
    uint32_t drawn_count;
    const world_part *drawn;

    /* Likewise, the shapes that its model has and that it does not collide by. */
    uint32_t unused_meshes;
    uint32_t unused_cylinders;
    uint32_t unused_spheres;
} world_object;

typedef struct world_objects {
    const world_object *const *items;
    uint32_t count;
} world_objects;

typedef enum world_water { WORLD_DRY, WORLD_PARTLY_WATER, WORLD_ALL_WATER } world_water;

typedef struct world_portal {
    const world_cell *other;    /* NULL if it leads outdoors */
    const dat_polygon *opening; /* in the cell's frame; NULL for the way into a building */
} world_portal;

struct world_cell {
    uint32_t id;
    bool indoors;

    /* From the files, in their order: all that overlap the cell, wherever they are rooted. */
    world_objects buildings; /* shells; outdoors only */
    world_objects solids;    /* statics and scenery that have a shape */
    world_objects drawn;     /* those that have none */
    world_strips solid_strips;

    const world_portal *portals; /* outdoors, the ways into the cell's buildings */
    uint32_t portal_count;

    /* Outdoors. */
    dat_polygon terrain[2]; /* the southern triangle, from the south-west corner; the northern */
    bool cut_sw_to_ne;
    world_water water;
    uint8_t wet_corners; /* bit 2 x east + north */
    bool open_sea;       /* the whole landblock is water, which no walker may enter */

    /* Indoors. */
    frame frame;
    const dat_room *room; /* in `frame` */
    uint32_t environment_id;
};

typedef struct world_cache world_cache;
typedef struct world_map world_map;

/* Several hundred landblocks of a town's density. */
#define WORLD_DEFAULT_CACHE_BYTES ((size_t)64 << 20)

/* Reads the region record. `files` must outlive the cache, and the cache its worlds. */
world_cache *world_cache_create(const dat_files *files, size_t budget_bytes, dat_error *error);
void world_cache_destroy(world_cache *cache);
size_t world_cache_bytes(const world_cache *cache);

/* NULL when out of memory. */
world_map *world_create(world_cache *cache);
void world_destroy(world_map *world);
const dat_files *world_files(const world_map *world);

/* Brings the cache back within its budget, and costs one comparison when it already is. Call it
 * between sweeps, while holding no cell or object. */
void world_trim(world_map *world);

/* ---- Cells ---- */

/* NULL if the files lack the cell, or its landblock is damaged. */
const world_cell *world_find_cell(world_map *world, uint32_t id);

/* Why world_find_cell() gives NULL for that id. */
dat_error world_cell_error(world_map *world, uint32_t id);

/* The first damaged record that the cache has met, or that a sound record named in vain; or NULL.
 * Land that is simply absent does not count. */
const dat_error *world_damage(const world_map *world);

/* The cells of a landblock (named by any id in it): the 64 outdoors, if it has land, and then those
 * indoors by id. */
const world_cell *world_landblock_cells(world_map *world, uint32_t id, size_t *count);

/* The triangle of an outdoor cell that is over or under `point`. NULL if the cell is not. */
static inline const dat_polygon *world_terrain_under(const world_cell *cell, vec3 point) {
    if (cell->indoors) {
        return NULL;
    }
    const vec3 south_west = cell->terrain[0].vertices[0];
    const vec3 at = vec3_sub(point, south_west);
    if (!(at.x >= 0.0F && at.x <= CELL_SIZE && at.y >= 0.0F && at.y <= CELL_SIZE)) {
        return NULL;
    }
    const bool southern = cell->cut_sw_to_ne ? at.y <= at.x : at.x + at.y <= CELL_SIZE;
    return &cell->terrain[southern ? 0 : 1];
}

/* How far below the terrain a body's feet rest at `point`, in metres. */
float world_water_depth(const world_cell *cell, vec3 point);

bool world_cell_contains(const world_cell *cell, vec3 point);

/* Well above the 4 outdoor cells and handful of rooms that a body can touch at once. */
#define WORLD_MAX_TOUCHED_CELLS 32

typedef struct world_touched {
    const world_cell *cells[WORLD_MAX_TOUCHED_CELLS];
    uint32_t count;
    /* The cell with the first sphere's centre in it, indoors for choice. NULL if there is none. */
    const world_cell *home;
    bool indoors; /* some cell is */
} world_touched;

/* The cells that the spheres reach from `from_cell`, over land and through portals. An indoor
 * `from_cell` comes first; outdoors, the cell under the first sphere does. */
void world_find_cells(world_map *world, uint32_t from_cell, const sphere *spheres,
                      size_t sphere_count, world_touched *touched);

/* The height of the terrain at x and y, which may lie beyond the landblock of `cell`. */
bool world_ground_height(world_map *world, uint32_t cell, float x, float y, float *height);

/* ---- Objects that a server creates ---- */

/* Far more than a server keeps in one client's view. */
#define WORLD_MAX_SERVER_OBJECTS 16384

typedef struct world_object_def {
    uint32_t id;
    uint32_t setup;
    uint32_t motion_table; /* 0 for the setup's own; its resting pose places a door's parts */
    uint32_t placement;    /* 0 for the usual one */
    uint32_t state;
    uint32_t traits;
    float scale;   /* 0 for 1 */
    uint32_t cell; /* 0 while it is nowhere: held, or in a pack */
    frame frame;
} world_object_def;

/* Adds the object, in place of any with its id. Fails, leaving none, if its setup cannot be read or
 * the world is full. It calls world_trim(). */
bool world_add_object(world_map *world, const world_object_def *def, dat_error *error);

/* These ignore an unknown id. Cell 0, or a frame that is not finite, takes the object away until it
 * is moved again. They are cheap: the work waits until a query comes near the object. */
void world_move_object(world_map *world, uint32_t id, uint32_t cell, frame placement);
void world_set_object_state(world_map *world, uint32_t id, uint32_t state);
void world_remove_object(world_map *world, uint32_t id);
void world_remove_all_objects(world_map *world);

/* The server's objects that overlap a cell, ethereal and shapeless ones too, and the mover's own.
 */
world_objects world_server_objects(world_map *world, const world_cell *cell);

/* ---- Diagnosis ---- */

typedef struct world_drawn_part {
    uint32_t object_id; /* 0 for an object from the files */
    uint32_t model_id;
    uint32_t gfx_id;
    vec3 origin;    /* of the part, in the landblock asked about */
    float distance; /* from the point to the part's box */
} world_drawn_part;

/* The drawn-only parts within `reach` of `point`, nearest first. Returns how many it wrote. */
size_t world_drawn_parts_near(world_map *world, uint32_t cell, vec3 point, float reach,
                              world_drawn_part *parts, size_t capacity);
