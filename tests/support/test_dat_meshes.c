/* Writes gfx objects and environments. Every face is a rectangle with four vertices of its own. */
#include "tests/support/test_dat.h"

enum { BOX_FACES = 6, MAX_BOXES = 8, MAX_FACES = BOX_FACES * MAX_BOXES, DOORWAY_SIDES = 4 };

typedef struct faces {
    vec3 corners[MAX_FACES][4];
    uint32_t count;
} faces;

/* The rectangle from `corner` along two edges. It faces along first x second. */
static void add_face(faces *all, vec3 corner, vec3 first, vec3 second) {
    vec3 *corners = all->corners[all->count++];
    corners[0] = corner;
    corners[1] = vec3_add(corner, first);
    corners[2] = vec3_add(corners[1], second);
    corners[3] = vec3_add(corner, second);
}

static void put_tag(text *out, const char *tag) {
    for (size_t i = 4; i > 0; i--) {
        text_add_char(out, tag[i - 1]);
    }
}

static void put_branch(text *out, const char *tag, plane split) {
    put_tag(out, tag);
    put_sphere(out, (sphere){split.normal, split.d});
}

/* The long form of a count, though a byte would do. */
static void put_packed(text *out, uint32_t count, bool four_bytes) {
    put_integer(out, four_bytes ? 0xC0 : 0x80, 1);
    put_integer(out, four_bytes ? count << 8 : count, four_bytes ? 3 : 1);
}

static void put_vertices(text *out, const faces *all) {
    put_word(out, 1);
    put_word(out, 4 * all->count);
    for (uint32_t i = 0; i < 4 * all->count; i++) {
        put_integer(out, i, 2);
        put_integer(out, i % 3, 2);
        put_vec3(out, all->corners[i / 4][i % 4]);
        put_filler(out, 12 + (size_t)8 * (i % 3));
    }
}

/* Drawn faces go through the ways of storing UV indexes. Physics faces have one side and no UVs. */
static void put_polygons(text *out, uint32_t first, uint32_t count, bool drawn) {
    static const struct {
        uint8_t mode, sides, uv_lists;
    } styles[] = {{0x4, 0, 0}, {0x0, 0, 1}, {0x1, 1, 1}, {0x0, 2, 2}, {0x8, 2, 1}, {0x4, 2, 1}};
    for (uint32_t i = 0; i < count; i++) {
        const size_t style = drawn ? i % 6 : 0;
        put_integer(out, i, 2);
        put_integer(out, 4, 1);
        put_integer(out, styles[style].mode, 1);
        put_word(out, styles[style].sides);
        put_filler(out, 4);
        for (uint32_t corner = 0; corner < 4; corner++) {
            put_integer(out, 4 * (first + i) + corner, 2);
        }
        put_filler(out, (size_t)4 * styles[style].uv_lists);
    }
}

static void put_drawn_tail(text *out) {
    put_filler(out, 16);
    put_word(out, 1);
    put_integer(out, 0, 2);
}

/* One node of every sort. */
static void put_drawing_tree(text *out) {
    static const char *const chain[] = {"BPnn", "BPIn", "BpIN", "BpnN", "BPIN", "BPnN"};
    const plane level = {VEC3_UP, 0.0F};
    put_branch(out, "PORT", level);
    for (size_t i = 0; i < 6; i++) {
        put_branch(out, chain[i], level);
    }
    put_tag(out, "BPOL");
    put_filler(out, 16);
    put_drawn_tail(out);
    for (size_t i = 6; i > 0; i--) {
        if (i > 4) {
            put_tag(out, "LEAF");
            put_word(out, 0);
        }
        put_drawn_tail(out);
    }
    put_tag(out, "LEAF");
    put_filler(out, 4 + 16);
    put_word(out, 1);
    put_word(out, 2);
    put_filler(out, 2 + 8);
}

static void put_leaf(text *out, bool solid, sphere bounds, uint32_t first, uint32_t count) {
    put_tag(out, "LEAF");
    put_word(out, 0);
    put_word(out, solid);
    if (count > 0) {
        put_sphere(out, bounds);
    } else {
        put_filler(out, 16);
    }
    put_word(out, count);
    for (uint32_t i = 0; i < count; i++) {
        put_integer(out, first + i, 2);
    }
}

typedef struct box_set {
    const dat_box *boxes;
    faces all;
    sphere bounds;
} box_set;

/* Those of the boxes in `set`, a bit for each, that reach in front of the plane. */
static unsigned boxes_in_front(const box_set *shape, unsigned set, plane split) {
    unsigned in_front = 0;
    for (unsigned i = 0; i < 8 * MAX_BOXES; i++) {
        if ((set & 1U << i / 8) != 0 &&
            plane_distance(split, dat_box_corner(shape->boxes[i / 8], i % 8)) > 1.0e-4F) {
            in_front |= 1U << i / 8;
        }
    }
    return in_front;
}

/* Behind all six faces of the first box is solid. In front of any, the other boxes are tried. */
static void put_solid_tree(text *out, const box_set *shape, unsigned set) {
    if (set == 0) {
        put_leaf(out, false, shape->bounds, 0, 0);
        return;
    }
    const uint32_t box = (uint32_t)__builtin_ctz(set);
    for (uint32_t face = 0; face < BOX_FACES; face++) {
        const plane split = dat_polygon_plane(shape->all.corners[BOX_FACES * box + face], 4);
        put_branch(out, "BPnN", split);
        put_solid_tree(out, shape, boxes_in_front(shape, set, split));
    }
    put_leaf(out, true, dat_box_sphere(shape->boxes[box]), BOX_FACES * box, BOX_FACES);
    for (uint32_t face = 0; face < BOX_FACES; face++) {
        put_sphere(out, shape->bounds);
    }
}

static void add_box(faces *all, dat_box box) {
    const vec3 size = vec3_sub(box.high, box.low);
    const vec3 edges[] = {{size.x, 0.0F, 0.0F}, {0.0F, size.y, 0.0F}, {0.0F, 0.0F, size.z}};
    for (size_t axis = 0; axis < 3; axis++) {
        const vec3 first = edges[(axis + 1) % 3];
        const vec3 second = edges[(axis + 2) % 3];
        add_face(all, box.low, second, first);
        add_face(all, vec3_add(box.low, edges[axis]), first, second);
    }
}

void test_dat_boxes(test_dat *dat, uint32_t id, const dat_box *boxes, size_t count, bool solid) {
    box_set shape = {.boxes = boxes};
    dat_box around = DAT_BOX_EMPTY;
    for (size_t i = 0; i < count; i++) {
        add_box(&shape.all, boxes[i]);
        around = dat_box_with_point(dat_box_with_point(around, boxes[i].low), boxes[i].high);
    }
    shape.bounds = dat_box_sphere(around);

    text *out = test_dat_begin(dat, DAT_FILE_PORTAL, id);
    put_word(out, solid ? 0xB : 0xA);
    put_integer(out, 2, 1);
    put_filler(out, 8);
    put_vertices(out, &shape.all);
    if (solid) {
        put_packed(out, shape.all.count, false);
        put_polygons(out, 0, shape.all.count, false);
        put_solid_tree(out, &shape, (1U << count) - 1);
    }
    put_filler(out, 12);
    put_packed(out, shape.all.count, true);
    put_polygons(out, 0, shape.all.count, true);
    put_drawing_tree(out);
    put_filler(out, 4);
}

/* A wall as seen from inside: its bottom left corner, and the way to its right. */
typedef struct wall {
    vec3 left;
    vec3 along;
    float length;
} wall;

static wall wall_of(dat_box inside, size_t side) {
    static const unsigned floor_corners[] = {1, 3, 2, 0};
    const vec3 left = dat_box_corner(inside, floor_corners[side]);
    const vec3 span = vec3_sub(dat_box_corner(inside, floor_corners[(side + 3) % 4]), left);
    return (wall){left, vec3_normalize(span), vec3_length(span)};
}

static void add_panel(faces *all, wall on, float from, float to, float bottom, float top) {
    if (to > from && top > bottom) {
        add_face(all, vec3_add_scaled(vec3_add_scaled(on.left, on.along, from), VEC3_UP, bottom),
                 vec3_scale(on.along, to - from), vec3_scale(VEC3_UP, top - bottom));
    }
}

/* The first four faces are the doorways, or the whole of a plain wall; the rest are solid. */
static faces faces_of(const test_room *room) {
    const vec3 size = vec3_sub(room->inside.high, room->inside.low);
    faces all = {0};
    for (size_t side = 0; side < DOORWAY_SIDES; side++) {
        const wall on = wall_of(room->inside, side);
        const bool open = room->doorways[side].width > 0.0F;
        const float jamb = open ? (on.length - room->doorways[side].width) / 2.0F : 0.0F;
        add_panel(&all, on, jamb, on.length - jamb, 0.0F,
                  open ? room->doorways[side].height : size.z);
    }
    add_face(&all, room->inside.low, (vec3){size.x, 0.0F, 0.0F}, (vec3){0.0F, size.y, 0.0F});
    add_face(&all, room->inside.high, (vec3){0.0F, -size.y, 0.0F}, (vec3){-size.x, 0.0F, 0.0F});
    for (size_t side = 0; side < DOORWAY_SIDES; side++) {
        const wall on = wall_of(room->inside, side);
        const float width = room->doorways[side].width;
        const float jamb = width > 0.0F ? (on.length - width) / 2.0F : on.length;
        add_panel(&all, on, 0.0F, jamb, 0.0F, size.z);
        add_panel(&all, on, jamb, on.length - jamb, room->doorways[side].height, size.z);
        add_panel(&all, on, jamb + width, on.length, 0.0F, size.z);
    }
    return all;
}

/* As in retail rooms, no leaf is solid. */
static void put_room_tree(text *out, const test_room *room, uint32_t face_count) {
    const sphere bounds = dat_box_sphere(room->inside);
    put_branch(out, "BPnN", (plane){VEC3_UP, 1000.0F});
    put_leaf(out, false, bounds, 0, face_count);
    put_leaf(out, false, bounds, 0, 0);
    put_sphere(out, bounds);
}

static void put_room(text *out, const test_room *room) {
    const faces all = faces_of(room);
    const uint32_t solid_count = all.count - DOORWAY_SIDES;
    put_word(out, all.count);
    put_word(out, solid_count);
    put_word(out, 3); /* portal ids, which physics takes from the cell; an odd number is padded */
    put_vertices(out, &all);
    put_polygons(out, 0, all.count, true);
    put_integer(out, 0, 2);
    put_word(out, 0x00020001);
    put_padding(out);
    for (size_t face = 0; face < BOX_FACES; face++) {
        put_branch(out, face + 1 < BOX_FACES ? "BPnn" : "BPFL",
                   dat_polygon_plane(all.corners[face], 4));
    }
    put_polygons(out, DOORWAY_SIDES, solid_count, false);
    put_room_tree(out, room, solid_count);
    put_word(out, 1);
    put_drawing_tree(out);
    put_padding(out);
}

void test_dat_environment(test_dat *dat, uint32_t id, const test_room *rooms, size_t count) {
    text *out = test_dat_begin(dat, DAT_FILE_PORTAL, id);
    put_word(out, (uint32_t)count);
    for (uint32_t i = 0; i < count; i++) {
        put_word(out, i);
        put_room(out, &rooms[i]);
    }
}
