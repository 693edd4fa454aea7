/* The DAT records that physics uses. Each is read by its whole layout, and keeps what bears on
 * movement. Every number kept is finite and every index is in range. */
#pragma once

#include "physics/dat/arena.h"
#include "physics/dat/box.h"
#include "physics/dat/container.h"
#include "physics/math/position.h"

enum dat_kind {
    DAT_KIND_REGION,
    DAT_KIND_SCENE,
    DAT_KIND_LANDBLOCK,
    DAT_KIND_LANDBLOCK_INFO,
    DAT_KIND_INDOOR_CELL,
    DAT_KIND_ENVIRONMENT,
    DAT_KIND_SETUP,
    DAT_KIND_GFX_OBJECT,
    DAT_KIND_MOTION_TABLE,
    DAT_KIND_ANIMATION,
    DAT_KIND_COUNT, /* also stands for a record that physics does not use */
};

#define DAT_REGION_ID 0x13000000U
#define DAT_HUMAN_SETUP_ID 0x02000001U
#define DAT_HUMAN_MOTION_TABLE_ID 0x09000001U

/* The low 16 bits of an id in the cell file. */
#define DAT_LAST_INDOOR_CELL 0xFFFDU
#define DAT_LANDBLOCK_INFO_SUFFIX 0xFFFEU
#define DAT_LANDBLOCK_SUFFIX 0xFFFFU

/* The first member of every record. */
struct dat_record {
    uint32_t id;
    uint32_t size;   /* bytes in the file */
    uint32_t unread; /* bytes left after the end of the layout; 0 in a sound record */
    struct dat_arena arena;
};

/* ---- Geometry ---- */

/* A flat convex face, wound anticlockwise as seen from its front. */
struct dat_polygon {
    plane plane; /* the normal is zero for a face with no area */
    const vec3 *vertices;
    uint16_t vertex_count; /* at least 3 */
    uint16_t id;
    bool two_sided;
};

/* The deepest tree accepted, so that a walk may recurse. */
#define DAT_BSP_MAX_DEPTH 512

struct dat_bsp_node {
    sphere bounds; /* around the faces below; meaningless in a leaf that has none */
    plane plane;   /* not in a leaf */
    /* Both NULL in a leaf. Retail's other nodes have both, but the format lets either be NULL. */
    const struct dat_bsp_node *front;
    const struct dat_bsp_node *back;
    const struct dat_polygon *const *polygons; /* only in a leaf */
    uint32_t polygon_count;
    bool leaf;
    bool solid;
};

/* Collision faces and the tree over them. */
struct dat_mesh {
    const struct dat_bsp_node *root;
    const struct dat_polygon *polygons;
    uint32_t polygon_count;
    struct dat_box box;
};

/* Upright whatever its object's rotation. */
struct dat_cylinder {
    vec3 base; /* the centre of the bottom */
    float radius;
    float height;
};

struct dat_gfx_object {
    struct dat_record record;
    const struct dat_mesh *physics; /* NULL for a part that is only drawn */
    struct dat_box drawn;           /* around all its vertices */
};

/* A pose of a setup: one frame for each part. */
struct dat_placement {
    uint32_t id;
    const frame *parts;
};

struct dat_setup {
    struct dat_record record;
    uint32_t part_count;
    const uint32_t *parts;   /* gfx object ids */
    const vec3 *part_scales; /* NULL when all are 1 */
    uint32_t placement_count;
    const struct dat_placement *placements;
    uint32_t cylinder_count;
    const struct dat_cylinder *cylinders;
    uint32_t sphere_count;
    const sphere *spheres;
    float height;
    float radius;
    float step_up;
    float step_down;
    sphere sorting_sphere;
    uint32_t default_animation;    /* 0 for none */
    uint32_t default_motion_table; /* 0 for none */
};

/* The shape of an indoor cell. */
struct dat_room {
    uint32_t id;
    struct dat_mesh physics;
    const struct dat_polygon *drawn; /* a portal's opening is one of these */
    uint32_t drawn_count;
    const plane *boundary; /* the room is what lies in front of all of them */
    uint32_t boundary_count;
};

struct dat_environment {
    struct dat_record record;
    uint32_t room_count;
    const struct dat_room *rooms;
};

/* ---- Land ---- */

#define DAT_HEIGHT_COUNT 256
#define DAT_LAND_SIDE_VERTICES 9
#define DAT_LAND_VERTICES (DAT_LAND_SIDE_VERTICES * DAT_LAND_SIDE_VERTICES)

struct dat_id_list {
    uint32_t count;
    const uint32_t *ids;
};

struct dat_region {
    struct dat_record record;
    float heights[DAT_HEIGHT_COUNT];
    uint32_t scene_table_count;
    const struct dat_id_list *scene_tables; /* scene ids */
    uint32_t terrain_type_count;
    const struct dat_id_list *terrain_types; /* indexes of scene tables; out of range means none */
};

/* A rule for scattering one model over the land. */
struct dat_scene_object {
    uint32_t model;
    frame base;
    float frequency;
    float displace_x;
    float displace_y;
    float min_scale;
    float max_scale;
    float max_rotation; /* degrees */
    float min_normal_z;
    float max_normal_z;
    bool faces_slope;
    bool made_by_server;
};

struct dat_scene {
    struct dat_record record;
    uint32_t object_count;
    const struct dat_scene_object *objects;
};

/* Both arrays are indexed by 9 x column + row, from the south-west corner. */
struct dat_landblock {
    struct dat_record record;
    bool has_info;
    uint16_t terrain[DAT_LAND_VERTICES]; /* bits 0-1 road, 2-6 terrain type, 11-15 scene slot */
    uint8_t heights[DAT_LAND_VERTICES];  /* indexes of the region's heights */
};

/* A setup or a gfx object, placed in its landblock's coordinates. */
struct dat_static {
    uint32_t model;
    frame frame;
};

/* The `other_cell` of a portal that leads outdoors, and the `other_portal` of a one-way portal. */
#define DAT_PORTAL_NONE 0xFFFFU

struct dat_portal {
    uint16_t polygon;    /* the id of the opening among the room's drawn faces; not for buildings */
    uint16_t other_cell; /* the low 16 bits of its id */
    uint16_t other_portal;
};

struct dat_building {
    struct dat_static shell;
    uint32_t portal_count;
    const struct dat_portal *portals;
};

struct dat_landblock_info {
    struct dat_record record;
    uint32_t indoor_cell_count;
    uint32_t static_count;
    const struct dat_static *statics;
    uint32_t building_count;
    const struct dat_building *buildings;
};

struct dat_indoor_cell {
    struct dat_record record;
    uint32_t environment;
    uint32_t room;
    frame frame;
    uint32_t portal_count;
    const struct dat_portal *portals;
    uint32_t static_count;
    const struct dat_static *statics;
};

/* ---- Motion ---- */

/* A stretch of an animation. A negative `high_frame` means the last; a negative rate, backwards. */
struct dat_clip {
    uint32_t animation;
    int32_t low_frame;
    int32_t high_frame;
    float frame_rate;
};

#define DAT_MOTION_CLEARS_MODIFIERS 0x1U /* a bit of `traits` */
#define DAT_MOTION_ONLY_FROM_DEFAULT 0x2U

struct dat_motion {
    /* A cycle or modifier: style << 16 | command & 0xFFFFFF, in 32 bits. A link: its target. */
    uint32_t key;
    uint8_t traits;
    uint8_t clip_count;
    const struct dat_clip *clips;
    vec3 velocity; /* zero when absent */
    vec3 omega;
};

struct dat_motion_list {
    uint32_t key; /* of a list of links: style << 16 | the command that they leave & 0xFFFFFF */
    uint32_t count;
    const struct dat_motion *motions; /* in file order */
};

struct dat_style_default {
    uint32_t style;
    uint32_t command;
};

struct dat_motion_table {
    struct dat_record record;
    uint32_t default_style;
    uint32_t style_count;
    const struct dat_style_default *style_defaults;
    struct dat_motion_list cycles;
    struct dat_motion_list modifiers;
    uint32_t link_list_count;
    const struct dat_motion_list *link_lists;
};

struct dat_animation {
    struct dat_record record;
    uint32_t frame_count;
    uint32_t part_count;
    const frame *root_frames; /* each frame's step of the whole body; NULL if it has none */
    const frame *part_frames; /* frame by frame, `part_count` to each */
};

/* ---- Loading ---- */

/* What an id stands for in that file. */
enum dat_kind dat_kind_of(enum dat_file file, uint32_t id);

/* "motion_table", for example. */
const char *dat_kind_name(enum dat_kind kind);

/* Reads a record into the struct of its kind, which the caller owns and which borrows nothing:
 *
 *     struct dat_setup *setup = dat_load(files, DAT_KIND_SETUP, id, &error);
 *     dat_free(setup);
 *
 * NULL on failure. An id of another kind counts as missing. */
void *dat_load(const struct dat_files *files, enum dat_kind kind, uint32_t id,
               struct dat_error *error);

/* The same for an entry of that kind that has been found already. */
void *dat_load_entry(const struct dat_files *files, enum dat_kind kind,
                     const struct dat_entry *entry, struct dat_error *error);

/* The same for bytes in hand. */
void *dat_parse(enum dat_kind kind, uint32_t id, const uint8_t *bytes, size_t size,
                struct dat_error *error);

/* Frees a record of any kind. NULL is allowed. */
void dat_free(void *record);

/* The cell's room in its environment. NULL if that, or the opening of any portal, is not there. */
const struct dat_room *dat_room_of(const struct dat_indoor_cell *cell,
                                   const struct dat_environment *environment,
                                   struct dat_error *error);

/* The polygon with that id among those of a mesh, or a room's drawn ones; or NULL. */
const struct dat_polygon *dat_polygon_find(const struct dat_polygon *polygons, uint32_t count,
                                           uint16_t id);

/* The plane through a face's corners, averaged as the client does. */
plane dat_polygon_plane(const vec3 *vertices, size_t count);

/* The motion with that key, or NULL. */
const struct dat_motion *dat_motion_find(const struct dat_motion_list *list, uint32_t key);
