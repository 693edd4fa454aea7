/* What ACE's reference runs lack: a building, a door, scenery, water and other bodies. */
#include <criterion/criterion.h>

#include "tests/support/test_course.h"
#include "tests/support/test_town.h"

#define RADIUS 0.48F
#define FLOOR (TOWN_GROUND + PHYSICS_FOOT_CLEARANCE)
#define DOOR 0x70000001U
#define SELF 0x50000001U
#define OTHER 0x50000002U

static test_dat *dat;
static world_map *world;

static void set_up(void) {
    dat = test_town();
    world = test_dat_world(dat);
}

static void tear_down(void) {
    test_dat_free(dat);
}

TestSuite(collision_town, .init = set_up, .fini = tear_down);

static void add(struct world_object_def def) {
    dat_error error;
    cr_assert(world_add_object(world, &def, &error));
}

/* A body stops up to one tick's run short of a surface. */
static void expect_just_short(float gap_to_surface) {
    cr_expect_float_eq(gap_to_surface, RADIUS + 0.067F, 0.068, "the gap is %g", gap_to_surface);
}

Test(collision_town, a_buildings_shell_stops_a_runner_from_every_side) {
    const float faces[] = {6, 4, 6, 4};
    for (int side = 0; side < 4; side++) {
        float heading = 90.0F * (float)side;
        vec3 forward = heading_direction(heading);
        vec3 off_centre = {62.5F, 60, 0};
        walker runner = walker_at(world, TOWN, vec3_add_scaled(off_centre, forward, -9), heading);
        walker_run(&runner, 3);
        vec3 to_centre = vec3_sub(vec3_make(60, 60, 0), walker_feet(&runner));
        expect_just_short(vec3_dot(to_centre, forward) - faces[side]);
        cr_expect_eq(runner.body.struck.kind, SWEEP_SHAPE_BUILDING);
        cr_expect_eq(runner.body.struck.model, TOWN_HOUSE);
        cr_expect(cell_is_outdoor(runner.body.place.cell));
    }
}

Test(collision_town, a_roof_can_be_stood_on) {
    walker faller = walker_at(world, TOWN, vec3_make(60, 57, 8), 0);
    walker_pass(&faller, 2);
    cr_expect(body_is_on_ground(&faller.body));
    cr_expect_float_eq(walker_feet(&faller).z, FLOOR + 3.3F, 1e-3);
    cr_expect(cell_is_outdoor(faller.body.place.cell));
}

static cell_id cell_of_house_at(float y) {
    return y > 60 ? TOWN_BACK_ROOM : y > 54 ? TOWN_HALL : cell_outdoor_at(TOWN, 60, y);
}

static void run_through_the_house(walker *runner) {
    walker_hold_run(runner, true);
    for (int tick = 0; tick < 135; tick++) {
        walker_pass(runner, PHYSICS_TICK);
        cr_assert(body_is_on_ground(&runner->body));
        cr_assert_float_eq(walker_feet(runner).z, FLOOR, 1e-3);
        cr_assert_eq(runner->body.place.cell, cell_of_house_at(walker_feet(runner).y));
    }
}

Test(collision_town, a_doorway_leads_from_the_land_through_the_rooms_and_back) {
    walker runner = walker_at(world, TOWN, vec3_make(60, 50.01F, 0), 0);
    run_through_the_house(&runner);
    expect_just_short(65.7F - walker_feet(&runner).y);
    cr_expect_eq(runner.body.struck.kind, SWEEP_SHAPE_CELL);
    cr_expect_eq(runner.body.struck.cell, TOWN_BACK_ROOM);

    runner.body.place.frame.rotation = quaternion_from_heading(180);
    run_through_the_house(&runner);
    cr_expect_lt(walker_feet(&runner).y, 50);
}

Test(collision_town, settling_corrects_the_cell) {
    walker indoors = walker_at(world, TOWN, vec3_make(60, 57, 0), 0);
    cr_expect_eq(indoors.body.place.cell, TOWN_HALL);
    walker next_room = walker_at(world, TOWN_HALL, vec3_make(60, 62, 0), 0);
    cr_expect_eq(next_room.body.place.cell, TOWN_BACK_ROOM);
}

Test(collision_town, a_door_blocks_from_both_sides_until_it_opens) {
    add(test_town_door(DOOR));
    walker outside = walker_at(world, TOWN, vec3_make(60, 50, 0), 0);
    walker inside = walker_at(world, TOWN_HALL, vec3_make(60, 58, 0), 180);
    walker_run(&outside, 2);
    walker_run(&inside, 2);
    expect_just_short(54.05F - walker_feet(&outside).y);
    expect_just_short(walker_feet(&inside).y - 54.25F);
    cr_expect_eq(outside.body.struck.object, DOOR);
    cr_expect_eq(inside.body.struck.object, DOOR);

    /* The keys stay down, as a player's would. */
    world_set_object_state(world, DOOR, WORLD_STATE_PHYSICS_BSP | WORLD_STATE_ETHEREAL);
    walker_pass(&outside, 1);
    walker_pass(&inside, 1);
    cr_expect_eq(outside.body.place.cell, TOWN_HALL);
    cr_expect(cell_is_outdoor(inside.body.place.cell));

    world_set_object_state(world, DOOR, WORLD_STATE_PHYSICS_BSP);
    inside.body.place.frame.rotation = quaternion_from_heading(0);
    walker_pass(&inside, 2);
    expect_just_short(54.05F - walker_feet(&inside).y);
}

Test(collision_town, a_wall_blocks_in_the_landblock_that_it_reaches_into) {
    walker runner = walker_at(world, EAST_FIELD, vec3_make(5, 96, 0), 0);
    walker_run(&runner, 2);
    expect_just_short(99.5F - walker_feet(&runner).y);
    cr_expect_eq(runner.body.struck.model, TOWN_WALL);
}

Test(collision_town, a_slide_carries_on_across_a_landblock_edge) {
    walker runner = walker_at(world, TOWN, vec3_make(186, 98, 0), 60);
    walker_run(&runner, 3);
    cr_expect_eq(cell_landblock(runner.body.place.cell), cell_landblock(EAST_FIELD));
    cr_expect_lt(runner.body.place.frame.origin.x, 6);
    expect_just_short(99.5F - walker_feet(&runner).y);
}

Test(collision_town, every_tree_blocks_at_its_own_scale) {
    size_t cell_count = 0;
    const world_cell *cells = world_landblock_cells(world, WOOD, &cell_count);
    dat_cylinder trunks[256];
    size_t count = 0;
    for (size_t i = 0; i < cell_count; i++) {
        for (uint32_t j = 0; j < cells[i].solids.count && count < 256; j++) {
            const struct world_object *object = cells[i].solids.items[j];
            if (object->model_id == TOWN_TREE && object->frame.origin.y > 3) {
                trunks[count++] = object->cylinders[0];
            }
        }
    }
    cr_assert_gt(count, 20);
    for (size_t i = 0; i < count; i++) {
        vec3 start = {trunks[i].base.x, trunks[i].base.y - trunks[i].radius - 0.7F, 0};
        walker runner = walker_at(world, WOOD, start, 0);
        walker_run(&runner, 1);
        if (runner.body.struck.model != TOWN_ROCK) {
            cr_expect_eq(runner.body.struck.model, TOWN_TREE);
            expect_just_short(trunks[i].base.y - trunks[i].radius - walker_feet(&runner).y);
        }
    }
}

Test(collision_town, a_wader_sinks_by_stages_and_climbs_out_again) {
    walker wader = walker_at(world, SHORE, vec3_make(125, 100, 0), 270);
    for (int leg = 0; leg < 2; leg++) {
        walker_hold_run(&wader, true);
        for (int tick = 0; tick < 300; tick++) {
            walker_pass(&wader, PHYSICS_TICK);
            float x = walker_feet(&wader).x;
            float depth = x < 96 ? 0.9F : x < 108 ? 0.45F : x < 120 ? 0.1F : 0;
            cr_assert(body_is_on_ground(&wader.body));
            cr_assert_float_eq(walker_feet(&wader).z, FLOOR - depth, 1e-3, "at x = %g", x);
            cr_assert_eq(wader.body.footing.water, depth > 0);
        }
        cr_expect(leg == 0 ? walker_feet(&wader).x < 90 : walker_feet(&wader).x > 122);
        wader.body.place.frame.rotation = quaternion_from_heading(90);
    }
}

Test(collision_town, a_jump_in_water_comes_down_at_its_depth) {
    walker wader = walker_at(world, SHORE, vec3_make(50, 100, 0), 0);
    cr_assert(body_jump(&wader.body, 6));
    walker_pass(&wader, 2);
    cr_expect(body_is_on_ground(&wader.body));
    cr_expect_float_eq(walker_feet(&wader).z, FLOOR - 0.9F, 1e-3);
}

Test(collision_town, the_open_sea_cannot_be_entered) {
    walker wader = walker_at(world, SHORE, vec3_make(4, 100, 0), 270);
    walker_hold_run(&wader, true);
    for (int tick = 0; tick < 90; tick++) {
        walker_pass(&wader, PHYSICS_TICK);
        cr_assert(body_is_on_ground(&wader.body), "tick %d", tick);
    }
    cr_expect_float_eq(walker_feet(&wader).x, 0.067F, 0.068);
    cr_expect_eq(wader.body.struck.kind, SWEEP_SHAPE_DEEP_SEA);
}

static bool is_stopped_by(uint32_t id, uint32_t own_traits, uint32_t other_traits) {
    world_remove_all_objects(world);
    add((struct world_object_def){.id = id,
                                  .setup = DAT_HUMAN_SETUP_ID,
                                  .traits = other_traits,
                                  .cell = cell_outdoor_at(TOWN, 130, 130),
                                  .frame = {{130, 130, FLOOR}, QUATERNION_IDENTITY}});
    walker runner = walker_at(world, TOWN, vec3_make(130, 127, 0), 0);
    runner.body.def.mover.id = SELF;
    runner.body.def.mover.traits = own_traits;
    walker_run(&runner, 2);
    return walker_feet(&runner).y < 130;
}

Test(collision_town, players_pass_through_each_other_unless_they_could_fight) {
    const uint32_t monster = WORLD_TRAIT_CREATURE;
    const uint32_t player = WORLD_TRAIT_CREATURE | WORLD_TRAIT_PLAYER;
    cr_expect(is_stopped_by(OTHER, player, monster));
    cr_expect(is_stopped_by(OTHER, monster, player));
    cr_expect_not(is_stopped_by(OTHER, player, player));
    cr_expect_not(is_stopped_by(OTHER, 0, player));
    cr_expect_not(is_stopped_by(OTHER, player | WORLD_TRAIT_PK, player | WORLD_TRAIT_PK_LITE));
    cr_expect(is_stopped_by(OTHER, player | WORLD_TRAIT_PK, player | WORLD_TRAIT_PK));
    cr_expect(is_stopped_by(OTHER, player | WORLD_TRAIT_PK_LITE, player | WORLD_TRAIT_PK_LITE));
    cr_expect(is_stopped_by(OTHER, player, player | WORLD_TRAIT_IMPENETRABLE));
    cr_expect_not(is_stopped_by(SELF, monster, monster));
}
