/* The synthetic DAT files, against what ACE read in them and what their generator put there. */
#include "proxy/game/gamedata/gamedata.h"
#include "proxy/game/gamedata/geometry.h"
#include "tests/support/shared.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#define TOLERANCE 0.0002F /* metres */

static gamedata *files;
static gamedata_world place;
static cJSON *description;

static void open_world(void) {
    failure why;
    size_t size = 0;
    char *json = (char *)shared_read("oracle/dat/world.json", &size);
    description = cJSON_Parse(json);
    free(json);
    files = gamedata_open(shared_path("oracle/dat"), &why);
    cr_assert(files != NULL && gamedata_world_open(&place, files, &why), "%s", why.text);
}

static void close_world(void) {
    cJSON_Delete(description);
    gamedata_world_close(&place);
    gamedata_close(files);
}

TestSuite(oracle_world, .fini = close_world);

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static uint32_t hex(const char *digits) {
    return (uint32_t)strtoul(digits, NULL, 16);
}

static float number(const cJSON *array, int index) {
    return (float)cJSON_GetArrayItem(array, index)->valuedouble;
}

static vec3 point(const cJSON *array, int first) {
    return (vec3){number(array, first), number(array, first + 1), number(array, first + 2)};
}

static frame placement(const cJSON *object) {
    return (frame){point(member(object, "origin"), 0),
                   quaternion_from_heading((float)member(object, "heading")->valuedouble)};
}

Test(oracle_world, terrain_is_cut_and_sloped_as_in_ace) {
    open_world();
    cJSON *lines = shared_read_lines("oracle/physics/terrain.jsonl");
    size_t cuts = 0;
    size_t heights = 0;
    const cJSON *line = NULL;
    cJSON_ArrayForEach (line, lines) {
        const uint32_t landblock = hex(member(line, "landblock")->valuestring);
        size_t count = 0;
        const world_cell *cells = world_landblock_cells(place.world, landblock, &count);
        cr_assert_geq(count, 64);
        for (size_t i = 0; i < 64; i++) {
            cuts += cells[i].cut_sw_to_ne == (member(line, "sw_ne")->valuestring[i] == '1');
        }
        const cJSON *sample = NULL;
        cJSON_ArrayForEach (sample, member(line, "samples")) {
            const vec3 ground = point(sample, 0);
            float height = 0.0F;
            cr_assert(world_ground_height(place.world, landblock, ground.x, ground.y, &height));
            cr_assert_float_eq(height, ground.z, TOLERANCE);
            heights++;
        }
    }
    cr_expect_eq(cuts, (size_t)64 * (size_t)cJSON_GetArraySize(lines));
    cr_expect_gt(heights, 500);
    cJSON_Delete(lines);
}

Test(oracle_world, landblocks_have_their_heights) {
    open_world();
    const cJSON *block = NULL;
    cJSON_ArrayForEach (block, member(description, "landblocks")) {
        const cJSON *indexes = member(block, "height_index");
        for (int cell = 0; cell < 64; cell++) {
            const vec3 corner = {(float)(cell >> 3) * CELL_SIZE, (float)(cell & 7) * CELL_SIZE, 0};
            float height = 0.0F;
            cr_assert(world_ground_height(place.world, hex(block->string) << 16, corner.x, corner.y,
                                          &height));
            const double expected = indexes != NULL ? 2 * number(indexes, cell + cell / 8)
                                                    : member(block, "z")->valuedouble;
            cr_assert_float_eq(height, expected, TOLERANCE);
        }
    }
}

typedef struct search {
    vec3 corners[16];
    size_t count;
    geometry_shape round; /* sought if there are no corners */
    bool found;
} search;

static void match_face(void *context, const geometry_shape *shape, const geometry_face *face) {
    search *wanted = context;
    bool same = wanted->count == face->corner_count;
    for (size_t i = 0; same && i < wanted->count; i++) {
        same = vec3_distance(wanted->corners[i], face->corners[i]) < TOLERANCE;
    }
    const dat_cylinder *round = &wanted->round.round;
    wanted->found |=
        same || (wanted->count == 0 && shape->kind == wanted->round.kind &&
                 vec3_distance(shape->round.base, round->base) < TOLERANCE &&
                 shape->round.radius == round->radius && shape->round.height == round->height);
}

static bool is_in(uint32_t id, search wanted) {
    dat_error error;
    cr_assert(
        geometry_visit(place.world, id, &(geometry_visitor){NULL, match_face, &wanted}, &error));
    return wanted.found;
}

static void expect_polygon(uint32_t id, const cJSON *polygon, frame placed) {
    search wanted = {0};
    const cJSON *corner = NULL;
    cJSON_ArrayForEach (corner, polygon) {
        wanted.corners[wanted.count++] = frame_to_parent(placed, point(corner, 0));
    }
    cr_assert(is_in(id, wanted), "a face is missing from 0x%08X", id);
}

static int expect_polygons(uint32_t id, const cJSON *owner, frame placed) {
    const cJSON *polygon = NULL;
    cJSON_ArrayForEach (polygon, member(owner, "physics_polygons")) {
        expect_polygon(id, polygon, placed);
    }
    return cJSON_GetArraySize(member(owner, "physics_polygons"));
}

static void expect_rounds(uint32_t id, const cJSON *list, geometry_kind kind, frame placed,
                          bool present) {
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        const dat_cylinder round = {frame_to_parent(placed, point(item, 0)), number(item, 3),
                                    kind == GEOMETRY_CYLINDER ? number(item, 4) : 0.0F};
        cr_assert_eq(is_in(id, (search){.round = {.kind = kind, .round = round}}), present);
    }
}

/* Polygons alone if any part has them, or else cylinders, or else spheres. */
static void expect_object(uint32_t id, const cJSON *object) {
    const cJSON *models = member(description, "models");
    const cJSON *model = member(models, member(object, "model")->valuestring);
    const frame placed = placement(object);
    int faces = expect_polygons(id, model, placed);
    const cJSON *part = NULL;
    cJSON_ArrayForEach (part, member(model, "parts")) {
        const frame pose = {point(part, 1), quaternion_from_heading(number(part, 4))};
        faces += expect_polygons(id, member(models, part->child->valuestring),
                                 frame_combine(placed, pose));
    }
    const cJSON *cylinders = member(model, "cylinders");
    expect_rounds(id, cylinders, GEOMETRY_CYLINDER, placed, faces == 0);
    expect_rounds(id, member(model, "spheres"), GEOMETRY_SPHERE, placed,
                  faces + cJSON_GetArraySize(cylinders) == 0);
}

Test(oracle_world, objects_have_their_shapes_in_place) {
    open_world();
    cr_assert_gt(cJSON_GetArraySize(member(description, "objects")), 0);
    const cJSON *object = NULL;
    cJSON_ArrayForEach (object, member(description, "objects")) {
        const vec3 origin = placement(object).origin;
        const uint32_t landblock = hex(member(object, "landblock")->valuestring) << 16;
        expect_object(cell_outdoor_at(landblock, origin.x, origin.y), object);
    }
    cr_expect_null(world_damage(place.world));
}

Test(oracle_world, indoor_cells_have_their_faces_portals_and_objects) {
    open_world();
    cr_assert_gt(cJSON_GetArraySize(member(description, "indoor_cells")), 0);
    const cJSON *cell = NULL;
    cJSON_ArrayForEach (cell, member(description, "indoor_cells")) {
        const uint32_t id = hex(member(cell, "cell")->valuestring);
        cr_expect_eq((uint32_t)expect_polygons(id, cell, placement(cell)),
                     world_find_cell(place.world, id)->room->physics.polygon_count);
        expect_polygon(id, member(cell, "portal"), placement(cell));
        const cJSON *object = NULL;
        cJSON_ArrayForEach (object, member(cell, "objects")) {
            expect_object(id, object);
        }
    }
}
