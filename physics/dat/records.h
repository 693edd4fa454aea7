/* The DAT records that physics uses. Each is read by its whole layout, and keeps what bears on
 * movement. Every number kept is finite and every index is in range. */
#pragma once

#include "physics/dat/arena.h"
#include "physics/dat/box.h"
#include "physics/dat/container.h"
#include "physics/math/position.h"

typedef enum dat_kind {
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
} dat_kind;

#define DAT_REGION_ID 0x13000000U
#define DAT_HUMAN_SETUP_ID 0x02000001U
#define DAT_HUMAN_MOTION_TABLE_ID 0x09000001U

/* The low 16 bits of an id in the cell file. */
#define DAT_LAST_INDOOR_CELL 0xFFFDU
#define DAT_LANDBLOCK_INFO_SUFFIX 0xFFFEU
#define DAT_LANDBLOCK_SUFFIX 0xFFFFU

/* The first member of every record. */
typedef struct dat_record {
    uint32_t id;
    uint32_t size;   /* bytes in the file */
    uint32_t unread; /* bytes left after the end of the layout; 0 in a sound record */
    dat_arena arena;
} dat_record;

/* ---- Geometry ---- */

/* A flat convex face, wound anticlockwise as seen from its front. */
typedef struct dat_polygon {
    plane plane; /* the normal is zero for a face with no area */
    const vec3 *vertices;
    uint16_t vertex_count; /* at least 3 */
    uint16_t id;
    bool two_sided;
} dat_polygon;

/* The deepest tree accepted, so that a walk may recurse. */
#define DAT_BSP_MAX_DEPTH 512

typedef struct dat_bsp_node {
    sphere bounds; /* around the faces below; meaningless in a leaf that has none */
    plane plane;   /* not in a leaf */
    /* Both NULL in a leaf. Retail's other nodes have both, but the format lets either be NULL. */
    const struct dat_bsp_node *front;
    const struct dat_bsp_node *back;
    const dat_polygon *const *polygons; /* only in a leaf */
    uint32_t polygon_count;
    bool leaf;
    bool solid;
} dat_bsp_node;

/* Collision faces and the tree over them. */
typedef struct dat_mesh {
    const dat_bsp_node *root;
    const dat_polygon *polygons;
    uint32_t polygon_count;
    dat_box box;
} dat_mesh;

/* Upright whatever its object's rotation. */
typedef struct dat_cylinder {
    vec3 base; /* the centre of the bottom */
    float radius;
    float height;
} dat_cylinder;

typedef struct dat_gfx_object {
    dat_record record;
    const dat_mesh *physics; /* NULL for a part that is only drawn */
    dat_box drawn;           /* around all its vertices */
} dat_gfx_object;

/* A pose of a setup: one frame for each part. */
typedef struct dat_placement {
    uint32_t id;
    const frame *parts;
} dat_placement;

typedef struct dat_setup {
    dat_record record;
    uint32_t part_count;
    const uint32_t *parts;   /* gfx object ids */
    const vec3 *part_scales; /* NULL when all are 1 */
    uint32_t placement_count;
    const dat_placement *placements;
    uint32_t cylinder_count;
    const dat_cylinder *cylinders;
    uint32_t sphere_count;
    const sphere *spheres;
    float height;
    float radius;
    float step_up;
    float step_down;
    sphere sorting_sphere;
    uint32_t default_animation;    /* 0 for none */
    uint32_t default_motion_table; /* 0 for none */
} dat_setup;

/* The shape of an indoor cell. */
typedef struct dat_room {
    uint32_t id;
    dat_mesh physics;
    const dat_polygon *drawn; /* a portal's opening is one of these */
    uint32_t drawn_count;
    const plane *boundary; /* the room is what lies in front of all of them */
    uint32_t boundary_count;
} dat_room;

typedef struct dat_environment {
    dat_record record;
    uint32_t room_count;
    const dat_room *rooms;
} dat_environment;

/* ---- Land ---- */

#define DAT_HEIGHT_COUNT 256
#define DAT_LAND_SIDE_VERTICES 9
#define DAT_LAND_VERTICES (DAT_LAND_SIDE_VERTICES * DAT_LAND_SIDE_VERTICES)

typedef struct dat_id_list {
    uint32_t count;
    const uint32_t *ids;
} dat_id_list;

typedef struct dat_region {
    dat_record record;
    float heights[DAT_HEIGHT_COUNT];
    uint32_t scene_table_count;
    const dat_id_list *scene_tables; /* scene ids */
    uint32_t terrain_type_count;
    const dat_id_list *terrain_types; /* indexes of scene tables; out of range means none */
} dat_region;

/* A rule for scattering one model over the land. */
typedef struct dat_scene_object {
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
} dat_scene_object;

typedef struct dat_scene {
    dat_record record;
    uint32_t object_count;
    const dat_scene_object *objects;
} dat_scene;

/* Both arrays are indexed by 9 x column + row, from the south-west corner. */
typedef struct dat_landblock {
    dat_record record;
    bool has_info;
    uint16_t terrain[DAT_LAND_VERTICES]; /* bits 0-1 road, 2-6 terrain type, 11-15 scene slot */
    uint8_t heights[DAT_LAND_VERTICES];  /* indexes of the region's heights */
} dat_landblock;

/* A setup or a gfx object, placed in its landblock's coordinates. */
typedef struct dat_static {
    uint32_t model;
    frame frame;
} dat_static;

/* The `other_cell` of a portal that leads outdoors, and the `other_portal` of a one-way portal. */
#define DAT_PORTAL_NONE 0xFFFFU

typedef struct dat_portal {
    uint16_t polygon;    /* the id of the opening among the room's drawn faces; not for buildings */
    uint16_t other_cell; /* the low 16 bits of its id */
    uint16_t other_portal;
} dat_portal;

typedef struct dat_building {
    dat_static shell;
    uint32_t portal_count;
    const dat_portal *portals;
} dat_building;

typedef struct dat_landblock_info {
    dat_record record;
    uint32_t indoor_cell_count;
    uint32_t static_count;
    const dat_static *statics;
    uint32_t building_count;
    const dat_building *buildings;
} dat_landblock_info;

typedef struct dat_indoor_cell {
    dat_record record;
    uint32_t environment;
    uint32_t room;
    frame frame;
    uint32_t portal_count;
    const dat_portal *portals;
    uint32_t static_count;
    const dat_static *statics;
} dat_indoor_cell;

/* ---- Motion ---- */

/* A stretch of an animation. A negative `high_frame` means the last; a negative rate, backwards. */
typedef struct dat_clip {
    uint32_t animation;
    int32_t low_frame;
    int32_t high_frame;
    float frame_rate;
} dat_clip;

#define DAT_MOTION_CLEARS_MODIFIERS 0x1U /* a bit of `traits` */
#define DAT_MOTION_ONLY_FROM_DEFAULT 0x2U

typedef struct dat_motion {
    /* A cycle or modifier: style << 16 | command & 0xFFFFFF, in 32 bits. A link: its target. */
    uint32_t key;
    uint8_t traits;
    uint8_t clip_count;
    const dat_clip *clips;
    vec3 velocity; /* zero when absent */
    vec3 omega;
} dat_motion;

typedef struct dat_motion_list {
    uint32_t key; /* of a list of links: style << 16 | the command that they leave & 0xFFFFFF */
    uint32_t count;
    const dat_motion *motions; /* in file order */
} dat_motion_list;

typedef struct dat_style_default {
    uint32_t style;
    uint32_t command;
} dat_style_default;

typedef struct dat_motion_table {
    dat_record record;
    uint32_t default_style;
    uint32_t style_count;
    const dat_style_default *style_defaults;
    dat_motion_list cycles;
    dat_motion_list modifiers;
    uint32_t link_list_count;
    const dat_motion_list *link_lists;
} dat_motion_table;

typedef struct dat_animation {
    dat_record record;
    uint32_t frame_count;
    uint32_t part_count;
    const frame *root_frames; /* each frame's step of the whole body; NULL if it has none */
    const frame *part_frames; /* frame by frame, `part_count` to each */
} dat_animation;

/* ---- Loading ---- */

/* What an id stands for in that file. */
dat_kind dat_kind_of(dat_file file, uint32_t id);

/* "motion_table", for example. */
const char *dat_kind_name(dat_kind kind);

/* Reads a record into the struct of its kind, which the caller owns and which borrows nothing:
 *
 *     dat_setup *setup = dat_load(files, DAT_KIND_SETUP, id, &error);
 *     dat_free(setup);
 *
 * NULL on failure. An id of another kind counts as missing. */
void *dat_load(const dat_files *files, dat_kind kind, uint32_t id, dat_error *error);

/* The same for an entry of that kind that has been found already. */
void *dat_load_entry(const dat_files *files, dat_kind kind, const dat_entry *entry,
                     dat_error *error);

/* The same for bytes in hand. */
void *dat_parse(dat_kind kind, uint32_t id, const uint8_t *bytes, size_t size, dat_error *error);

/* Frees a record of any kind. NULL is allowed. */
void dat_free(void *record);

/* The cell's room in its environment. NULL if that, or the opening of any portal, is not there. */
const dat_room *dat_room_of(const dat_indoor_cell *cell, const dat_environment *environment,
                            dat_error *error);

/* The polygon with that id among those of a mesh, or a room's drawn ones; or NULL. */
const dat_polygon *dat_polygon_find(const dat_polygon *polygons, uint32_t count, uint16_t id);

/* The plane through a face's corners, averaged as the client does. */
plane dat_polygon_plane(const vec3 *vertices, size_t count);

/* The motion with that key, or NULL. */
const dat_motion *dat_motion_find(const dat_motion_list *list, uint32_t key);
