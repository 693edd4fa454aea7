/* Geometry as JSON and as Wavefront OBJ. */
#include "proxy/game/gamedata/geometry.h"

#include "proxy/support/base/json.h"

enum { DECIMALS = 4 }; /* a tenth of a millimetre */

typedef struct writer {
    text *out;
    size_t shape_count;
    size_t vertex_count;
    const char *material;
} writer;

static void json_object_members(text *out, const geometry_shape *shape) {
    static const char *const sources[] = {"static", "scenery", "building", "wire"};
    json_string(out, "source", sources[shape->object->source]);
    if (shape->object->source == WORLD_FROM_SERVER) {
        json_id(out, "object", shape->object->id);
        json_id(out, "state", shape->object->state);
    }
    json_id(out, "model", shape->object->model_id);
    json_integer(out, "index", shape->index);
    if (shape->gfx_id != 0) {
        json_id(out, "gfx", shape->gfx_id);
    }
    json_vector(out, "origin",
                vec3_add(shape->object->frame.origin,
                         cell_block_offset(shape->cell->id, shape->object->cell)),
                DECIMALS);
    if (shape->kind == GEOMETRY_CYLINDER || shape->kind == GEOMETRY_SPHERE) {
        json_vector(out, shape->kind == GEOMETRY_SPHERE ? "center" : "base", shape->round.base,
                    DECIMALS);
        json_rounded(out, "radius", shape->round.radius, DECIMALS);
    }
    if (shape->kind == GEOMETRY_CYLINDER) {
        json_rounded(out, "height", shape->round.height, DECIMALS);
    }
}

static void json_shape(void *context, const geometry_shape *shape) {
    static const char *const waters[] = {"none", "partly", "all"};
    writer *to = context;
    text_add(to->out, to->shape_count++ > 0 ? "]}" : "");
    json_open(to->out, NULL, '{');
    json_string(to->out, "kind", geometry_kind_name(shape->kind));
    json_id(to->out, "cell", shape->cell->id);
    json_bool(to->out, "solid", shape->kind < GEOMETRY_PORTAL);
    if (shape->object != NULL) {
        json_object_members(to->out, shape);
    } else if (shape->kind == GEOMETRY_TERRAIN) {
        json_string(to->out, "water", waters[shape->cell->water]);
    } else if (shape->kind == GEOMETRY_CELL) {
        json_id(to->out, "model", shape->cell->environment_id);
    } else if (shape->cell->portals[shape->index].other != NULL) {
        json_id(to->out, "to", shape->cell->portals[shape->index].other->id);
    }
    json_open(to->out, "faces", '[');
}

static void json_face(void *context, const geometry_shape *shape, const geometry_face *face) {
    (void)shape;
    text *out = ((writer *)context)->out;
    json_open(out, NULL, '{');
    json_bool(out, "walkable", face->walkable);
    json_vector(out, "normal", face->normal, DECIMALS);
    json_open(out, "vertices", '[');
    for (size_t i = 0; i < face->corner_count; i++) {
        json_vector(out, NULL, face->corners[i], DECIMALS);
    }
    text_add(out, "]}");
}

bool geometry_write_json(world_map *world, uint32_t id, text *out, dat_error *error) {
    const size_t start = out->size;
    json_open_line(out, "geometry");
    json_string(out, "format", "acscope-geometry");
    json_integer(out, "version", 1);
    json_id(out, "id", id);
    json_open(out, "shapes", '[');
    writer to = {.out = out};
    if (!geometry_visit(world, id, &(geometry_visitor){json_shape, json_face, &to}, error)) {
        out->size = start;
        return false;
    }
    text_add(out, "]}]}"); /* every cell has at least one shape */
    return true;
}

static void obj_shape(void *context, const geometry_shape *shape) {
    writer *to = context;
    text_printf(to->out, "o %s_0x%08X_%zu\n", geometry_kind_name(shape->kind),
                (unsigned)(shape->object != NULL ? shape->object->model_id : shape->cell->id),
                ++to->shape_count);
    to->material = NULL;
}

static void obj_face(void *context, const geometry_shape *shape, const geometry_face *face) {
    writer *to = context;
    const char *material = face->walkable ? "walkable" : "steep";
    material = shape->kind < GEOMETRY_PORTAL ? material : geometry_kind_name(shape->kind);
    if (to->material == NULL || strcmp(material, to->material) != 0) {
        text_printf(to->out, "usemtl %s\n", material);
        to->material = material;
    }
    for (size_t i = 0; i < face->corner_count; i++) {
        const float parts[] = {face->corners[i].x, face->corners[i].y, face->corners[i].z};
        text_add_char(to->out, 'v');
        for (size_t axis = 0; axis < 3; axis++) {
            text_add_char(to->out, ' ');
            text_add_rounded(to->out, parts[axis], DECIMALS);
        }
        text_add_char(to->out, '\n');
    }
    text_add_char(to->out, 'f');
    for (size_t i = 0; i < face->corner_count; i++) {
        text_printf(to->out, " %zu", ++to->vertex_count);
    }
    text_add_char(to->out, '\n');
}

bool geometry_write_obj(world_map *world, uint32_t id, text *out, dat_error *error) {
    const size_t start = out->size;
    text_printf(out, "# Collision geometry of 0x%08X, in metres: x east, y north, z up\n",
                (unsigned)id);
    writer to = {.out = out};
    if (!geometry_visit(world, id, &(geometry_visitor){obj_shape, obj_face, &to}, error)) {
        out->size = start;
        return false;
    }
    return true;
}
