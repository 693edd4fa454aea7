#include "tests/support/test_town.h"

#include "proxy/support/base/memory.h"

#define NON_COMBAT 0x8000003DU
#define READY 0x41000003U
#define RUN_FORWARD 0x44000007U
#define TURN_RIGHT 0x6500000DU
#define DOOR_OFF 0x4000000CU
#define KEY(command) (NON_COMBAT << 16 | ((command)&0xFFFFFFU))

enum { GROUND_INDEX = 10, MAX_FRAMES = 24 };

static frame at(float x, float y) {
    return (frame){{x, y, TOWN_GROUND}, QUATERNION_IDENTITY};
}

static void add_box(test_dat *dat, uint32_t id, vec3 size, bool solid) {
    const dat_box box = {{-size.x / 2, -size.y / 2, 0}, {size.x / 2, size.y / 2, size.z}};
    test_dat_boxes(dat, id, &box, 1, solid);
}

static void add_rooms(test_dat *dat) {
    const test_room rooms[] = {
        {{{-3.7F, -6, 0}, {3.7F, 0, 3}}, {[TEST_SOUTH] = {2, 2.5F}, [TEST_NORTH] = {2, 2.5F}}},
        {{{-3.7F, 0, 0}, {3.7F, 5.7F, 3}}, {[TEST_SOUTH] = {2, 2.5F}}},
    };
    test_dat_environment(dat, TOWN_ROOMS, rooms, COUNT_OF(rooms));
    const dat_portal hall_portals[] = {{TEST_SOUTH, DAT_PORTAL_NONE, 0},
                                       {TEST_NORTH, cell_index(TOWN_BACK_ROOM), 0}};
    test_dat_indoor_cell(dat, &(dat_indoor_cell){.record.id = TOWN_HALL,
                                                 .environment = TOWN_ROOMS,
                                                 .frame = at(60, 60),
                                                 .portal_count = COUNT_OF(hall_portals),
                                                 .portals = hall_portals});
    add_box(dat, TOWN_CRATE, (vec3){1, 1, 1}, true);
    const dat_portal back_portal = {TEST_SOUTH, cell_index(TOWN_HALL), 1};
    const dat_static crate = {TOWN_CRATE, at(62, 64)};
    test_dat_indoor_cell(dat, &(dat_indoor_cell){.record.id = TOWN_BACK_ROOM,
                                                 .environment = TOWN_ROOMS,
                                                 .room = 1,
                                                 .frame = at(60, 60),
                                                 .portal_count = 1,
                                                 .portals = &back_portal,
                                                 .static_count = 1,
                                                 .statics = &crate});
}

static void add_town(test_dat *dat) {
    const dat_box shell[] = {
        {{-4, -6, 3}, {4, 6, 3.3F}},      {{-4, -6, 0}, {-3.7F, 6, 3}},
        {{3.7F, -6, 0}, {4, 6, 3}},       {{-3.7F, 5.7F, 0}, {3.7F, 6, 3}},
        {{-3.7F, -6, 0}, {-1, -5.7F, 3}}, {{1, -6, 0}, {3.7F, -5.7F, 3}},
        {{-1, -6, 2.5F}, {1, -5.7F, 3}},
    };
    test_dat_boxes(dat, TOWN_HOUSE, shell, COUNT_OF(shell), true);
    add_box(dat, TOWN_WALL, (vec3){20, 1, 3}, true);
    add_box(dat, TOWN_BUSH, (vec3){2, 2, 1}, false);
    const dat_portal way_in = {.other_cell = cell_index(TOWN_HALL)};
    const dat_building house = {{TOWN_HOUSE, at(60, 60)}, 1, &way_in};
    const dat_static statics[] = {{TOWN_WALL, at(191, 100)}, {TOWN_BUSH, at(100, 100)}};
    test_dat_flat_land(dat, cell_landblock(TOWN), GROUND_INDEX, TEST_GRASS);
    test_dat_landblock_info(dat,
                            &(dat_landblock_info){.record.id = TOWN | DAT_LANDBLOCK_INFO_SUFFIX,
                                                  .indoor_cell_count = 2,
                                                  .static_count = COUNT_OF(statics),
                                                  .statics = statics,
                                                  .building_count = 1,
                                                  .buildings = &house});
    add_rooms(dat);
}

static void add_scene(test_dat *dat) {
    const uint32_t leaves = TOWN_BUSH;
    const dat_cylinder trunk = {VEC3_ZERO, 0.5F, 6};
    add_box(dat, TOWN_ROCK, (vec3){2, 3, 2}, true);
    test_dat_setup(dat, &(dat_setup){.record.id = TOWN_TREE,
                                     .part_count = 1,
                                     .parts = &leaves,
                                     .cylinder_count = 1,
                                     .cylinders = &trunk});
    const frame base = {{2, 3, 0}, QUATERNION_IDENTITY};
    const dat_scene_object rules[] = {
        {TOWN_TREE, base, 0.8F, 9, 9, 1, 2, 0, 0, 1, false, false},
        {TOWN_ROCK, base, 0.4F, 18, 6, 1, 1, 360, 0, 1, false, false},
        {TOWN_CRATE, base, 1, 0, 0, 1, 1, 0, 0, 1, false, true},
    };
    test_dat_scene(dat, &(dat_scene){.record.id = TEST_SCENE, .object_count = 3, .objects = rules});
}

static void add_countryside(test_dat *dat) {
    dat_landblock wood = {.record.id = WOOD | DAT_LANDBLOCK_SUFFIX};
    dat_landblock shore = {.record.id = SHORE | DAT_LANDBLOCK_SUFFIX};
    for (size_t i = 0; i < DAT_LAND_VERTICES; i++) {
        const size_t column = i / DAT_LAND_SIDE_VERTICES;
        wood.heights[i] = shore.heights[i] = GROUND_INDEX;
        wood.terrain[i] = TEST_GRASS | TEST_WOODED | (column == 4 ? TEST_ROAD : 0);
        shore.terrain[i] = column <= 4 ? TEST_WATER : TEST_GRASS;
    }
    test_dat_landblock(dat, &wood);
    test_dat_landblock(dat, &shore);
    test_dat_flat_land(dat, cell_landblock(EAST_FIELD), GROUND_INDEX, TEST_GRASS);
    test_dat_flat_land(dat, cell_landblock(SEA), GROUND_INDEX, TEST_WATER);
    add_scene(dat);
}

/* The ramp is a slab, tilted about its lower edge. */
static void add_terrace(test_dat *dat) {
    enum { STEPS = 12 };
    const float slope = atan2f(3, 6);
    const quaternion tilt = {.w = cosf(slope / 2), .x = sinf(slope / 2)};
    test_dat_boxes(dat, TERRACE_RAMP, &(dat_box){{-1.5F, 0, -0.3F}, {1.5F, hypotf(3, 6), 0}}, 1,
                   true);
    test_dat_boxes(dat, TERRACE_LANDING, &(dat_box){{-3, 0, 0}, {3, 8, 3}}, 1, true);
    test_dat_boxes(dat, TERRACE_STEP, &(dat_box){{-1.5F, 0, 0}, {1.5F, 0.5F, 0.25F}}, 1, false);
    dat_static statics[STEPS + 2] = {{TERRACE_RAMP, {{96, 60, TOWN_GROUND}, tilt}},
                                     {TERRACE_LANDING, at(96, 66)}};
    for (int step = 0; step < STEPS; step++) {
        statics[step + 2] = (dat_static){TERRACE_STEP, at(96, 60 + 0.5F * (float)step)};
        statics[step + 2].frame.origin.z += 0.25F * (float)step;
    }
    test_dat_flat_land(dat, cell_landblock(TERRACE), GROUND_INDEX, TEST_GRASS);
    test_dat_landblock_info(dat,
                            &(dat_landblock_info){.record.id = TERRACE | DAT_LANDBLOCK_INFO_SUFFIX,
                                                  .static_count = COUNT_OF(statics),
                                                  .statics = statics});
}

/* The leaf hangs from a hinge at its own origin, 1 m to the left of the door's. */
static void add_door(test_dat *dat) {
    const uint32_t leaf = 0x01000015;
    const frame shut = {{-1, 0, 0}, QUATERNION_IDENTITY};
    const frame ajar = {{-1, 0, 0}, quaternion_from_heading(280)};
    test_dat_boxes(dat, leaf, &(dat_box){{0, -0.1F, 0}, {2, 0.1F, 2.5F}}, 1, true);
    test_dat_setup(dat, &(dat_setup){.record.id = TOWN_DOOR,
                                     .part_count = 1,
                                     .parts = &leaf,
                                     .part_scales = &(vec3){1, 1, 1},
                                     .placement_count = 1,
                                     .placements = &(dat_placement){0, &ajar},
                                     .cylinder_count = 1,
                                     .cylinders = &(dat_cylinder){{0}, 0.1F, 0.2F}});
    const dat_clip clip = {0x03000010, 0, -1, 0};
    test_dat_animation(dat, &(dat_animation){.record.id = clip.animation,
                                             .frame_count = 2,
                                             .part_count = 1,
                                             .part_frames = (const frame[]){shut, ajar}});
    const dat_motion closed = {.key = KEY(DOOR_OFF), .clip_count = 1, .clips = &clip};
    test_dat_motion_table(
        dat, &(dat_motion_table){.record.id = TOWN_DOOR_TABLE,
                                 .default_style = NON_COMBAT,
                                 .style_count = 1,
                                 .style_defaults = &(dat_style_default){NON_COMBAT, DOOR_OFF},
                                 .cycles = {.count = 1, .motions = &closed}});
}

static dat_clip add_stride(test_dat *dat, uint32_t id, uint32_t frame_count, float step) {
    frame steps[MAX_FRAMES];
    for (size_t i = 0; i < MAX_FRAMES; i++) {
        steps[i] = (frame){{0, step, 0}, QUATERNION_IDENTITY};
    }
    test_dat_animation(dat, &(dat_animation){.record.id = id,
                                             .frame_count = frame_count,
                                             .part_count = 1,
                                             .root_frames = step != 0 ? steps : NULL});
    return (dat_clip){id, 0, -1, 30};
}

static void add_human_motion(test_dat *dat) {
    const dat_clip stand = add_stride(dat, 0x03000001, MAX_FRAMES, 0);
    const dat_clip run = add_stride(dat, 0x03000002, MAX_FRAMES, 4.0F / 30);
    const dat_clip start = add_stride(dat, 0x03000004, 10, 0.05F);
    const dat_clip stop = add_stride(dat, 0x03000005, 10, 0.08F);
    const dat_motion cycles[] = {
        {.key = KEY(READY), .clip_count = 1, .clips = &stand},
        {.key = KEY(RUN_FORWARD), .clip_count = 1, .clips = &run},
        {KEY(TURN_RIGHT), DAT_MOTION_ONLY_FROM_DEFAULT, 1, &stand, .omega = {0, 0, -1.5F}},
    };
    const dat_motion turn = {.key = KEY(TURN_RIGHT), .omega = {0, 0, -1.5F}};
    const dat_motion_list links[] = {
        {KEY(READY), 1, &(dat_motion){.key = RUN_FORWARD, .clip_count = 1, .clips = &start}},
        {KEY(RUN_FORWARD), 1, &(dat_motion){.key = READY, .clip_count = 1, .clips = &stop}},
    };
    test_dat_motion_table(
        dat, &(dat_motion_table){.record.id = DAT_HUMAN_MOTION_TABLE_ID,
                                 .default_style = NON_COMBAT,
                                 .style_count = 1,
                                 .style_defaults = &(dat_style_default){NON_COMBAT, READY},
                                 .cycles = {.count = COUNT_OF(cycles), .motions = cycles},
                                 .modifiers = {.count = 1, .motions = &turn},
                                 .link_list_count = COUNT_OF(links),
                                 .link_lists = links});
}

test_dat *test_town(void) {
    test_dat *dat = test_dat_new();
    add_town(dat);
    add_countryside(dat);
    add_terrace(dat);
    add_door(dat);
    add_human_motion(dat);
    return dat;
}

world_object_def test_town_door(uint32_t id) {
    return (world_object_def){.id = id,
                              .setup = TOWN_DOOR,
                              .motion_table = TOWN_DOOR_TABLE,
                              .state = WORLD_STATE_PHYSICS_BSP,
                              .cell = TOWN_HALL,
                              .frame = at(60, 54.15F)};
}
