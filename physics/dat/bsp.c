/* A node opens with a four-letter tag, stored backwards.
 *
 *   LEAF    index; in a physics tree also solid, sphere, polygon ids
 *   PORT    plane, both children; in a drawing tree also sphere, two counts, polygon ids, portals
 *   other   plane, the children that the tag names; sphere, unless in a boundary tree;
 *           polygon ids, in a drawing tree */
#include "physics/dat/layouts.h"

#include <stdlib.h>

#define TAG(a, b, c, d) ((uint32_t)(a) << 24 | (uint32_t)(b) << 16 | (uint32_t)(c) << 8 | (d))
#define TAG_LEAF TAG('L', 'E', 'A', 'F')
#define TAG_PORTAL TAG('P', 'O', 'R', 'T')

enum { POLYGON_ID_BYTES = 2, PORTAL_REFERENCE_BYTES = 4, HAS_FRONT = 1, HAS_BACK = 2 };

int dat_polygon_compare(const void *a, const void *b) {
    return ((const dat_polygon *)a)->id - ((const dat_polygon *)b)->id;
}

const dat_polygon *dat_polygon_find(const dat_polygon *polygons, uint32_t count, uint16_t id) {
    const dat_polygon key = {.id = id};
    return bsearch(&key, polygons, count, sizeof key, dat_polygon_compare);
}

typedef struct tree_reader {
    dat_reader *reader;
    dat_tree tree;
    const dat_mesh *mesh;
} tree_reader;

/* As in the client, a tag that is not listed has no children. Retail uses BPOL and BPFL. */
static unsigned children_of(uint32_t tag) {
    switch (tag) {
    case TAG('B', 'P', 'n', 'n'):
    case TAG('B', 'P', 'I', 'n'):
        return HAS_FRONT;
    case TAG('B', 'p', 'I', 'N'):
    case TAG('B', 'p', 'n', 'N'):
        return HAS_BACK;
    case TAG('B', 'P', 'I', 'N'):
    case TAG('B', 'P', 'n', 'N'):
    case TAG_PORTAL:
        return HAS_FRONT | HAS_BACK;
    default:
        return 0;
    }
}

/* Retail leaves the plane of a childless node, and the sphere of an open leaf, uninitialised. */
static sphere read_four_floats(dat_reader *reader) {
    sphere values;
    values.center.x = dat_read_loose_float(reader);
    values.center.y = dat_read_loose_float(reader);
    values.center.z = dat_read_loose_float(reader);
    values.radius = dat_read_loose_float(reader);
    return values;
}

static void read_physics_leaf(const tree_reader *from, dat_bsp_node *leaf) {
    dat_reader *reader = from->reader;
    leaf->solid = dat_read_u32(reader) != 0;
    leaf->bounds = read_four_floats(reader);
    leaf->polygon_count = dat_read_count(reader, POLYGON_ID_BYTES);
    const dat_polygon **polygons =
        (const dat_polygon **)dat_new(reader, leaf->polygon_count, sizeof(void *));
    for (uint32_t i = 0; i < leaf->polygon_count && dat_reading(reader); i++) {
        polygons[i] =
            dat_polygon_find(from->mesh->polygons, from->mesh->polygon_count, dat_read_u16(reader));
        if (polygons[i] == NULL) {
            dat_reject(reader, "a BSP leaf names a polygon that is not there");
        }
    }
    leaf->polygons = polygons;
}

static void skip_drawn_lists(dat_reader *reader, uint32_t tag) {
    uint32_t polygon_count = dat_read_count(reader, POLYGON_ID_BYTES);
    uint32_t portal_count = tag == TAG_PORTAL ? dat_read_count(reader, PORTAL_REFERENCE_BYTES) : 0;
    dat_skip(reader, polygon_count, POLYGON_ID_BYTES);
    dat_skip(reader, portal_count, PORTAL_REFERENCE_BYTES);
}

static const dat_bsp_node *keep(const tree_reader *from, const dat_bsp_node *node) {
    dat_bsp_node *kept =
        from->tree == DAT_TREE_DRAWING ? NULL : dat_new(from->reader, 1, sizeof *kept);
    if (kept != NULL) {
        *kept = *node;
    }
    return kept;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DAT_BSP_MAX_DEPTH
static const dat_bsp_node *read_node(const tree_reader *from, int depth) {
    dat_reader *reader = from->reader;
    if (depth >= DAT_BSP_MAX_DEPTH) {
        dat_reject(reader, "a BSP tree is over 512 levels deep");
        return NULL;
    }
    const uint32_t tag = dat_read_u32(reader);
    dat_bsp_node node = {.leaf = tag == TAG_LEAF};
    if (node.leaf) {
        dat_skip(reader, 1, DAT_WORD);
        if (from->tree == DAT_TREE_PHYSICS) {
            read_physics_leaf(from, &node);
        }
        return keep(from, &node);
    }
    const sphere stored = read_four_floats(reader);
    node.plane = (plane){stored.center, stored.radius};
    node.front = (children_of(tag) & HAS_FRONT) != 0 ? read_node(from, depth + 1) : NULL;
    node.back = (children_of(tag) & HAS_BACK) != 0 ? read_node(from, depth + 1) : NULL;
    if (from->tree == DAT_TREE_DRAWING) {
        dat_skip(reader, 1, DAT_SPHERE_BYTES);
        skip_drawn_lists(reader, tag);
    } else if (from->tree == DAT_TREE_PHYSICS && tag != TAG_PORTAL) {
        node.bounds = read_four_floats(reader);
    }
    return keep(from, &node);
}

const dat_bsp_node *dat_read_tree(dat_reader *reader, dat_tree tree, const dat_mesh *mesh) {
    return read_node(&(tree_reader){reader, tree, mesh}, 0);
}
