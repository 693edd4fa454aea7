#include "physics/world/terrain.h"
#include "proxy/game/gamedata/geometry.h"
#include "proxy/support/base/memory.h"
#include "tests/support/test_town.h"

#include <criterion/criterion.h>

#define DOOR 0x7A000001U

static test_dat *town;
static dat_error error;

static void build(void) {
    town = test_town();
}

static void clear(void) {
    test_dat_free(town);
}

TestSuite(world, .init = build, .fini = clear);

static const world_cell *land(world_map *world, cell_id landblock, float x, float y) {
    const world_cell *cell = world_find_cell(world, cell_outdoor_at(landblock, x, y));
    cr_assert_not_null(cell);
    return cell;
}

static world_touched touched_at(world_map *world, cell_id from, float x, float y) {
    world_touched touched;
    world_find_cells(world, from, &(sphere){{x, y, TOWN_GROUND + 0.5F}, 0.48F}, 1, &touched);
    return touched;
}

static const world_object *scenery_at(world_map *world, cell_id landblock, float x, float y) {
    const world_objects solids = land(world, landblock, x, y)->solids;
    for (uint32_t i = 0; i < solids.count; i++) {
        if (vec3_distance(solids.items[i]->frame.origin, (vec3){x, y, TOWN_GROUND}) < 0.002F) {
            return solids.items[i];
        }
    }
    return NULL;
}

static void count_shape(void *context, const geometry_shape *shape) {
    ((size_t *)context)[shape->kind]++;
}

static void check_face(void *context, const geometry_shape *shape, const geometry_face *face) {
    (void)context;
    const vec3 wound = dat_polygon_plane(face->corners, face->corner_count).normal;
    cr_assert_gt(vec3_dot(wound, face->normal), 0.999F, "%s", geometry_kind_name(shape->kind));
}

static size_t count_shapes(world_map *world, uint32_t id, geometry_kind kind) {
    size_t counts[GEOMETRY_DRAWN_ONLY + 1] = {0};
    cr_assert(
        geometry_visit(world, id, &(geometry_visitor){count_shape, check_face, counts}, &error));
    return counts[kind];
}

Test(world, sinks_the_feet_by_the_water_at_the_corners) {
    world_map *world = test_dat_world(town);
    const float depths[][2] = {{90, 0.9F}, {100, 0.45F}, {110, 0.1F}, {121, 0}};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        const world_cell *cell = land(world, SHORE, depths[i][0], 50);
        cr_expect_eq(world_water_depth(cell, (vec3){depths[i][0], 50, 0}), depths[i][1]);
        cr_expect_not(cell->open_sea);
    }
    cr_expect(land(world, SEA, 50, 50)->open_sea);
}

Test(world, lists_a_shape_in_every_cell_and_landblock_that_it_overlaps) {
    world_map *world = test_dat_world(town);
    const world_objects east = land(world, EAST_FIELD, 5, 100)->solids;
    cr_assert_eq(east.count, 1);
    cr_expect_eq(east.items[0]->model_id, TOWN_WALL);
    cr_expect_eq(cell_landblock(east.items[0]->cell), cell_landblock(TOWN));
    cr_expect_eq(land(world, TOWN, 185, 100)->solids.count, 1);
    cr_expect_eq(land(world, TOWN, 185, 90)->solids.count, 0);
    cr_expect_eq(land(world, EAST_FIELD, 30, 100)->solids.count, 0);
}

Test(world, keeps_drawn_only_parts_apart_from_shapes) {
    world_map *world = test_dat_world(town);
    cr_expect_eq(land(world, TOWN, 100, 100)->solids.count, 0);
    world_drawn_part parts[4];
    const vec3 near_a_cell_edge = {96.5F, 100, 20.5F};
    cr_assert_eq(world_drawn_parts_near(world, TOWN | 1, near_a_cell_edge, 3, parts, 4), 1);
    cr_expect_eq(parts[0].gfx_id, TOWN_BUSH);
    cr_expect_float_eq(parts[0].distance, 2.5, 1e-4);
    cr_expect_eq(world_drawn_parts_near(world, TOWN | 1, near_a_cell_edge, 2, parts, 4), 0);
}

Test(world, follows_a_sphere_through_a_house) {
    world_map *world = test_dat_world(town);
    const cell_id street = cell_outdoor_at(TOWN, 60, 53);
    const struct {
        cell_id from;
        float y;
        uint32_t count;
        cell_id home;
    } steps[] = {{street, 53, 1, street},          {street, 53.8F, 2, street},
                 {street, 54.2F, 2, TOWN_HALL},    {TOWN_HALL, 57, 1, TOWN_HALL},
                 {TOWN_HALL, 59.8F, 2, TOWN_HALL}, {TOWN_HALL, 60.2F, 2, TOWN_BACK_ROOM},
                 {TOWN_HALL, 53.8F, 2, street},    {street, 63, 1, street}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const world_touched touched = touched_at(world, steps[i].from, 60, steps[i].y);
        cr_expect_eq(touched.count, steps[i].count, "step %zu", i);
        cr_expect(touched.home != NULL && touched.home->id == steps[i].home, "step %zu", i);
    }
    cr_expect_null(touched_at(world, TOWN_HALL, 80, 57).home);
    cr_expect_eq(world_find_cell(world, street)->buildings.count, 1);
    cr_expect_eq(world_find_cell(world, TOWN_HALL)->buildings.count, 0);
    cr_expect_eq(world_find_cell(world, TOWN_BACK_ROOM)->solids.count, 1);
    cr_expect_eq(world_find_cell(world, TOWN_HALL)->solids.count, 0);
}

Test(world, touches_four_cells_at_a_corner_between_landblocks) {
    world_map *world = test_dat_world(town);
    const world_touched touched = touched_at(world, TOWN | 0x3A, 192.1F, 47.9F);
    cr_expect_eq(touched.count, 4);
    cr_expect_eq(touched.home->id, EAST_FIELD | 2);
    cr_expect_null(touched_at(world, TOWN | 1, 5, -5).home);
    cr_expect_eq(touched_at(world, TOWN | 1, NAN, 5).count, 0);
}

/* The figures were worked out apart from this code, from the formulas as ACE has them. */
Test(world, scatters_scenery_as_the_client_does) {
    world_map *world = test_dat_world(town);
    const float trees[][3] = {{4.729F, 124.081F, 1.558F},
                              {16.96F, 26.164F, 1.7823F},
                              {17.398F, 44.874F, 1.6434F},
                              {3.908F, 45.617F, 1.5387F}}; /* one in each quadrant */
    for (size_t i = 0; i < COUNT_OF(trees); i++) {
        const world_object *tree = scenery_at(world, WOOD, trees[i][0], trees[i][1]);
        cr_assert_not_null(tree);
        cr_expect_float_eq(tree->cylinders[0].radius, 0.5 * trees[i][2], 1e-4);
    }
    const world_object *rock = scenery_at(world, WOOD, 36.011F, 8.489F);
    cr_assert_not_null(rock);
    cr_expect_float_eq(quaternion_heading(rock->frame.rotation), 302.14, 0.01);
    cr_expect_eq(count_shapes(world, WOOD | 0xFFFF, GEOMETRY_CYLINDER), 54);
    cr_expect_eq(count_shapes(world, WOOD | 0xFFFF, GEOMETRY_BSP), 23);
}

Test(world, keeps_scenery_off_a_building_s_cell) {
    dat_landblock wood = {.record.id = WOOD | DAT_LANDBLOCK_SUFFIX, .has_info = true};
    for (size_t i = 0; i < DAT_LAND_VERTICES; i++) {
        wood.heights[i] = 10;
        wood.terrain[i] = TEST_GRASS | TEST_WOODED;
    }
    test_dat_landblock(town, &wood);
    const dat_building hut = {.shell = {TOWN_CRATE, {{12, 36, 20}, QUATERNION_IDENTITY}}};
    test_dat_landblock_info(town,
                            &(dat_landblock_info){.record.id = WOOD | DAT_LANDBLOCK_INFO_SUFFIX,
                                                  .building_count = 1,
                                                  .buildings = &hut});
    world_map *world = test_dat_world(town);
    cr_expect_null(scenery_at(world, WOOD, 16.96F, 26.164F));
    cr_expect_not_null(scenery_at(world, WOOD, 4.729F, 124.081F));
}

Test(world, keeps_scenery_to_its_slopes_and_inside_its_landblock) {
    const frame by_the_vertex = {{0.2F, 0.2F, 0}, QUATERNION_IDENTITY};
    const dat_scene_object rules[] = {
        {TOWN_TREE, by_the_vertex, 1, 0, 0, 1, 1, 0, 0, 1, false, false},
        {TOWN_ROCK, by_the_vertex, 1, 0, 0, 1, 1, 0, 0, 0.9F, true, false}};
    test_dat_scene(town,
                   &(dat_scene){.record.id = TEST_SCENE, .object_count = 2, .objects = rules});
    world_map *world = test_dat_world(town);
    const size_t inner_vertices_off_the_road = (size_t)7 * 6;
    cr_expect_eq(count_shapes(world, WOOD | 0xFFFF, GEOMETRY_CYLINDER),
                 inner_vertices_off_the_road);
    cr_expect_eq(count_shapes(world, WOOD | 0xFFFF, GEOMETRY_BSP), 0);
}

Test(world, lays_roads_between_road_corners) {
    enum { SW = 0, NW = 1, SE = 9, NE = 10, END = -1 };
    const struct {
        int corners[4];
        vec3 on, off;
    } cases[] = {{{NE, END}, {22, 22, 0}, {21, 21, 0}},
                 {{SW, NE, END}, {14, 10, 0}, {15, 9, 0}},
                 {{NW, SE, END}, {14, 14, 0}, {15, 15, 0}},
                 {{NW, NE, END}, {2, 20, 0}, {2, 18, 0}},
                 {{SW, SE, NE, END}, {20, 12, 0}, {12, 12, 0}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        dat_landblock roads = {0};
        for (const int *corner = cases[i].corners; *corner != END; corner++) {
            roads.terrain[*corner] = TEST_ROAD;
        }
        cr_expect(world_on_road(&roads, cases[i].on), "case %zu", i);
        cr_expect_not(world_on_road(&roads, cases[i].off), "case %zu", i);
    }
}

static const world_object *only_wire_object(world_map *world, cell_id cell) {
    const world_objects objects = world_server_objects(world, world_find_cell(world, cell));
    cr_assert_leq(objects.count, 1);
    return objects.count == 1 ? objects.items[0] : NULL;
}

Test(world, hangs_a_door_shut_on_both_sides_of_its_portal) {
    world_map *world = test_dat_world(town);
    const world_object_def door = test_town_door(DOOR);
    cr_assert(world_add_object(world, &door, &error));
    const world_object *placed = only_wire_object(world, TOWN_HALL);
    cr_assert_not_null(placed);
    cr_expect_eq(placed->shape, WORLD_SHAPE_MESH);
    cr_expect_float_eq(placed->box.high.x - placed->box.low.x, 2, 1e-4);
    cr_expect_float_eq(placed->box.high.y - placed->box.low.y, 0.2, 1e-4);
    cr_expect_eq(only_wire_object(world, cell_outdoor_at(TOWN, 60, 53)), placed);
    cr_expect_null(only_wire_object(world, TOWN_BACK_ROOM));
    cr_expect_null(only_wire_object(test_dat_world(town), TOWN_HALL), "another session sees it");

    world_set_object_state(world, DOOR, WORLD_STATE_ETHEREAL);
    placed = only_wire_object(world, TOWN_HALL);
    cr_expect(placed->state == WORLD_STATE_ETHEREAL && placed->shape == WORLD_SHAPE_CYLINDERS);
    world_remove_object(world, DOOR);
    cr_expect_null(only_wire_object(world, TOWN_HALL));
}

Test(world, moves_scales_and_replaces_a_wire_object) {
    world_map *world = test_dat_world(town);
    world_object_def giant = {.id = 7, .setup = DAT_HUMAN_SETUP_ID, .scale = 2};
    cr_assert(world_add_object(world, &giant, &error));
    cr_expect_null(only_wire_object(world, TOWN | 0x39));
    world_move_object(world, 7, TOWN | 0x39, (frame){{191.5F, 5, 20}, QUATERNION_IDENTITY});
    cr_expect_float_eq(only_wire_object(world, EAST_FIELD | 1)->spheres[1].center.z, 22.7, 1e-4);
    cr_expect_eq(count_shapes(world, EAST_FIELD | 1, GEOMETRY_SPHERE), 2);
    world_move_object(world, 7, TOWN | 0x39, (frame){{NAN, 5, 20}, QUATERNION_IDENTITY});
    cr_expect_null(only_wire_object(world, TOWN | 0x39));

    giant.setup = 0x0200FFFF;
    cr_expect_not(world_add_object(world, &giant, &error));
    cr_expect(error.fault == DAT_FAULT_MISSING && error.record == giant.setup);
    world_move_object(world, 7, TOWN | 0x39, (frame){{180, 5, 20}, QUATERNION_IDENTITY});
    cr_expect_null(only_wire_object(world, TOWN | 0x39));
}

Test(world, refuses_more_objects_than_its_limit) {
    world_map *world = test_dat_world(town);
    world_object_def def = {.setup = DAT_HUMAN_SETUP_ID};
    while (world_add_object(world, &def, &error)) {
        def.id++;
    }
    cr_expect_eq(def.id, WORLD_MAX_SERVER_OBJECTS);
    world_remove_object(world, 5);
    cr_expect(world_add_object(world, &def, &error));
}

Test(world, stays_within_its_budget_and_gives_the_same_answers) {
    const size_t budget = 100000;
    world_cache *cache = world_cache_create(test_dat_files(town), budget, &error);
    world_map *world = world_create(cache);
    const world_object_def door = test_town_door(DOOR);
    cr_assert(world_add_object(world, &door, &error));
    for (int lap = 0; lap < 3; lap++) {
        cr_expect_not_null(scenery_at(world, WOOD, 16.96F, 26.164F));
        cr_expect_eq(only_wire_object(world, TOWN_HALL)->meshes[0].mesh->polygon_count, 6);
        cr_expect_gt(world_cache_bytes(cache), budget);
        world_trim(world);
        cr_expect_leq(world_cache_bytes(cache), budget);
    }
    world_destroy(world);
    world_cache_destroy(cache);
}

Test(world, tells_absent_land_from_damaged) {
    test_dat_record(town, DAT_FILE_PORTAL, TOWN_CRATE)->size -= 5;
    world_map *world = test_dat_world(town);
    cr_expect_null(world_find_cell(world, 0x11110001));
    cr_expect_eq(world_cell_error(world, 0x11110001).record, 0x1111FFFF);
    cr_expect_not_null(world_find_cell(world, EAST_FIELD | 1));
    cr_expect_null(world_damage(world));

    cr_expect_null(world_find_cell(world, TOWN | 1));
    error = world_cell_error(world, TOWN | 1);
    cr_expect(error.fault == DAT_FAULT_DAMAGED && error.record == TOWN_CRATE);
    cr_expect_eq(world_damage(world)->record, TOWN_CRATE);
}

Test(world, leaves_out_a_missing_model_and_says_so) {
    test_dat_remove(town, DAT_FILE_PORTAL, TOWN_CRATE);
    world_map *world = test_dat_world(town);
    cr_expect_eq(world_find_cell(world, TOWN_BACK_ROOM)->solids.count, 0);
    cr_expect_eq(world_damage(world)->record, TOWN_CRATE);
}
