/* The rules of the sweep, one obstacle at a time. */
#include <criterion/criterion.h>

#include "tests/support/test_course.h"

#define RADIUS 0.48F
#define STRIDE (4.0F / 30) /* metres that a runner covers in a tick */
#define FLOOR (COURSE_GROUND + PHYSICS_FOOT_CLEARANCE)

static test_dat *dat;
static world_map *world;

static void set_up(void) {
    dat = test_course();
    world = test_dat_world(dat);
}

static void tear_down(void) {
    test_dat_free(dat);
}

TestSuite(collision, .init = set_up, .fini = tear_down);

static walker south_of(float x, float heading) {
    return walker_at(world, COURSE, vec3_make(x, 17, 0), heading);
}

static walker on_the_tower(float heading) {
    return walker_at(world, COURSE, vec3_make(COURSE_TOWER_X, 37, 3), heading);
}

/* A body stops up to one stride short of what blocks it. */
static void expect_stopped_before(const walker *runner, float y) {
    float gap = y - RADIUS - walker_feet(runner).y;
    cr_expect(gap > -1e-3F && gap < STRIDE + 1e-3F, "the gap is %g", gap);
}

static void expect_standing_at(const walker *runner, float height) {
    cr_expect(body_is_on_ground(&runner->body));
    cr_expect_float_eq(walker_feet(runner).z, FLOOR + height, 1e-3);
}

static void expect_normal(const walker *runner, vec3 normal) {
    cr_expect(runner->last.obstructed);
    cr_expect_lt(vec3_distance(runner->last.normal, normal), 1e-3F);
}

Test(collision, a_wall_stops_a_runner_and_is_named) {
    walker runner = south_of(COURSE_WALL_X, 0);
    walker_run(&runner, 2);
    expect_stopped_before(&runner, 20);
    expect_normal(&runner, vec3_make(0, -1, 0));
    cr_expect_eq(runner.last.status, SWEEP_REFUSED);
    cr_expect_eq(runner.body.struck.kind, SWEEP_SHAPE_BSP);
    cr_expect_eq(runner.body.struck.model, COURSE_WALL);
    cr_expect_eq(runner.body.struck.origin.x, COURSE_WALL_X);
}

Test(collision, a_slanting_run_keeps_its_speed_along_a_wall) {
    walker runner = south_of(COURSE_WALL_X - 5, 30);
    walker_run(&runner, 2);
    float before = walker_feet(&runner).x;
    walker_pass(&runner, 1);
    cr_expect_float_eq(walker_feet(&runner).x - before, 4 * 0.5F, 0.01);
    expect_stopped_before(&runner, 20);
}

Test(collision, a_kerb_is_stepped_onto_and_off_but_a_block_is_not) {
    walker runner = south_of(COURSE_KERB_X, 0);
    walker_run(&runner, 1.4F);
    expect_standing_at(&runner, 0.5F);
    for (int tick = 0; tick < 45; tick++) {
        walker_pass(&runner, PHYSICS_TICK);
        cr_assert(body_is_on_ground(&runner.body));
    }
    expect_standing_at(&runner, 0);

    runner = south_of(COURSE_BLOCK_X, 0);
    walker_run(&runner, 2);
    expect_stopped_before(&runner, 20);
    expect_standing_at(&runner, 0);
}

Test(collision, stairs_are_climbed_and_a_picture_of_stairs_is_walked_through) {
    walker runner = south_of(COURSE_STAIRS_X, 0);
    walker_run(&runner, 2.5F);
    expect_standing_at(&runner, 2);

    walker ghost = south_of(COURSE_PICTURE_X, 0);
    walker_run(&ghost, 2.5F);
    expect_standing_at(&ghost, 0);
    cr_expect_float_eq(walker_feet(&ghost).y, walker_feet(&runner).y, 1e-3);
    cr_expect_eq(ghost.body.struck.kind, SWEEP_SHAPE_NONE);
}

Test(collision, settling_on_stairs_finds_the_tread_that_the_body_was_on) {
    walker runner = south_of(COURSE_STAIRS_X, 0);
    walker_hold_run(&runner, true);
    for (int tick = 0; tick < 75; tick++) {
        walker_pass(&runner, PHYSICS_TICK);
        body copy = body_make(&runner.body.def, runner.body.place);
        body_settle(&copy, &runner.around, 0.01F, 0.01F);
        cr_assert(body_is_on_ground(&copy), "tick %d", tick);
        cr_assert_lt(vec3_length(position_offset(copy.place, runner.body.place)), 1e-3F);
    }
}

Test(collision, settling_reaches_only_as_far_as_it_is_told) {
    walker runner = south_of(COURSE_WALL_X, 0);
    runner.body.place.frame.origin.z += 5;
    body_settle(&runner.body, &runner.around, 1, 4.9F);
    cr_expect_not(runner.body.footing.contact);
    body_settle(&runner.body, &runner.around, 0, 5.1F);
    expect_standing_at(&runner, 0);
    runner.body.place.frame.origin.z -= 2;
    body_settle(&runner.body, &runner.around, 1.9F, 1);
    cr_expect_not(runner.body.footing.contact);
    body_settle(&runner.body, &runner.around, 2.1F, 0);
    expect_standing_at(&runner, 0);
}

Test(collision, an_arch_lets_a_runner_through_unless_it_is_lower_than_the_head) {
    walker runner = south_of(COURSE_ARCH_X, 0);
    walker_run(&runner, 2);
    cr_expect_gt(walker_feet(&runner).y, 23);

    runner = south_of(COURSE_LOW_ARCH_X, 0);
    walker_run(&runner, 2);
    cr_expect_lt(walker_feet(&runner).y, 20 - 0.4F);
}

Test(collision, a_jump_under_an_arch_hits_the_lintel_and_goes_nowhere_sideways) {
    walker jumper = walker_at(world, COURSE, vec3_make(COURSE_ARCH_X, 20.3F, 0), 77);
    cr_assert(body_jump(&jumper.body, 7));
    float highest = 0;
    for (int tick = 0; tick < 45; tick++) {
        walker_pass(&jumper, PHYSICS_TICK);
        highest = fmaxf(highest, walker_feet(&jumper).z - COURSE_GROUND);
    }
    cr_expect(highest > 0.4F && highest < 2.5F - 1.35F - RADIUS, "it rose %g", highest);
    cr_expect_eq(walker_feet(&jumper).x, COURSE_ARCH_X);
    cr_expect_eq(walker_feet(&jumper).y, 20.3F);
    expect_standing_at(&jumper, 0);
}

Test(collision, a_wall_stops_a_body_in_the_air) {
    walker jumper = south_of(COURSE_WALL_X, 0);
    body_launch(&jumper.body, vec3_make(0, 9, 7));
    walker_pass(&jumper, 3);
    cr_expect_lt(walker_feet(&jumper).y, 20 - RADIUS);
    cr_expect_gt(walker_feet(&jumper).y, 18);
    expect_standing_at(&jumper, 0);
}

Test(collision, round_things_turn_a_runner_aside) {
    const struct {
        float x;
        sweep_shape_kind kind;
    } obstacles[] = {{COURSE_PILLAR_X, SWEEP_SHAPE_CYLINDER},
                     {COURSE_BOULDER_X, SWEEP_SHAPE_SPHERE}};
    for (int i = 0; i < 2; i++) {
        walker runner = south_of(obstacles[i].x + 0.6F, 0);
        walker_run(&runner, 3);
        cr_expect_gt(walker_feet(&runner).x, obstacles[i].x + 1.3F);
        cr_expect_gt(walker_feet(&runner).y, 24);
        cr_expect_eq(runner.body.struck.kind, obstacles[i].kind);
    }
}

Test(collision, a_falling_body_lands_on_every_kind_of_shape) {
    const vec3 tops[] = {
        {COURSE_PILLAR_X, 21, 2}, {COURSE_BOULDER_X, 21, 2}, {COURSE_BLOCK_X, 22, 1}};
    for (int i = 0; i < 3; i++) {
        walker faller = walker_at(world, COURSE, vec3_add(tops[i], vec3_make(0, 0, 4)), 0);
        walker_pass(&faller, 2);
        expect_standing_at(&faller, tops[i].z);
    }
}

Test(collision, an_object_with_the_bsp_flag_collides_by_its_mesh_alone) {
    walker runner = south_of(COURSE_STATUE_X, 0);
    walker_run(&runner, 2);
    expect_stopped_before(&runner, 20);

    struct world_object_def statue = {.id = 0x80000001,
                                      .setup = COURSE_STATUE,
                                      .cell = cell_outdoor_at(COURSE, 100, 100),
                                      .frame = {{100, 100, COURSE_GROUND}, QUATERNION_IDENTITY}};
    dat_error error;
    cr_assert(world_add_object(world, &statue, &error));
    runner = walker_at(world, COURSE, vec3_make(100, 95, 0), 0);
    walker_run(&runner, 2);
    expect_stopped_before(&runner, 98.5F);
    cr_expect_eq(runner.body.struck.kind, SWEEP_SHAPE_CYLINDER);
    cr_expect_eq(runner.body.struck.object, statue.id);

    world_set_object_state(world, statue.id, WORLD_STATE_PHYSICS_BSP);
    runner = walker_at(world, COURSE, vec3_make(100, 95, 0), 0);
    walker_run(&runner, 2);
    expect_stopped_before(&runner, 100);
    cr_expect_eq(runner.body.struck.kind, SWEEP_SHAPE_BSP);
}

Test(collision, scale_and_rotation_carry_a_mesh) {
    struct world_object_def stairs = {
        .id = 0x80000001,
        .setup = COURSE_STAIRS,
        .state = WORLD_STATE_PHYSICS_BSP,
        .scale = 1.5F,
        .cell = cell_outdoor_at(COURSE, 100, 100),
        .frame = {{100, 100, COURSE_GROUND}, quaternion_from_heading(250)}};
    dat_error error;
    cr_assert(world_add_object(world, &stairs, &error));
    vec3 start = vec3_add_scaled(vec3_make(100, 100, 0), heading_direction(250), -2);
    walker runner = walker_at(world, COURSE, start, 250);
    walker_run(&runner, 8);
    expect_standing_at(&runner, 3);
    cr_expect_eq(runner.body.struck.kind, SWEEP_SHAPE_LEDGE);
    cr_expect_float_eq(vec3_distance(vec3_horizontal(walker_feet(&runner)), start), 17.15F, 0.1);
}

/* ---- Ledges and slopes ---- */

Test(collision, a_runner_stops_at_a_ledge_or_slides_along_it_at_every_step) {
    walker runner = on_the_tower(0);
    walker_run(&runner, 2);
    expect_standing_at(&runner, 3);
    cr_expect_float_eq(walker_feet(&runner).y, 40 + RADIUS / 2 - STRIDE / 2, STRIDE / 2 + 1e-3F);
    cr_expect_eq(runner.body.struck.kind, SWEEP_SHAPE_LEDGE);

    runner = on_the_tower(30);
    walker_run(&runner, 2);
    float before = walker_feet(&runner).x;
    walker_pass(&runner, 1);
    cr_expect_float_eq(walker_feet(&runner).x - before, 4 * 0.5F, 0.01);
    expect_standing_at(&runner, 3);
}

Test(collision, a_steep_slope_is_skirted_from_below_and_from_above) {
    walker below = walker_at(world, BANK, vec3_make(70, 100, 0), 45);
    walker_run(&below, 3);
    cr_expect_leq(walker_feet(&below).x, 72);
    cr_expect_gt(walker_feet(&below).y, 104);
    cr_expect_eq(below.body.struck.kind, SWEEP_SHAPE_TERRAIN);
    expect_standing_at(&below, 0);

    walker above = walker_at(world, BANK, vec3_make(122, 100, 60), 315);
    walker_run(&above, 3);
    cr_expect_geq(walker_feet(&above).x, 120);
    cr_expect_gt(walker_feet(&above).y, 107);
    expect_standing_at(&above, 60);
}

Test(collision, a_jump_straight_at_a_steep_slope_slips_back_to_its_foot) {
    walker jumper = walker_at(world, BANK, vec3_make(64, 100, 0), 90);
    body_launch(&jumper.body, vec3_make(0, 9.5F, 7));
    walker_pass(&jumper, 8);
    cr_expect_leq(walker_feet(&jumper).x, 72);
    expect_standing_at(&jumper, 0);
}

Test(collision, the_edge_of_the_data_stops_a_runner) {
    walker runner = walker_at(world, COURSE, vec3_make(3, 100, 0), 270);
    walker_run(&runner, 2);
    cr_expect_float_eq(walker_feet(&runner).x, STRIDE / 2, STRIDE / 2 + 1e-3F);
    cr_expect_eq(runner.body.struck.kind, SWEEP_SHAPE_VOID);
}

/* ---- Switches ---- */

Test(collision, without_edge_slide_a_runner_falls_off) {
    walker runner = on_the_tower(0);
    runner.around.switches.no_edge_slide = true;
    walker_run(&runner, 3);
    expect_standing_at(&runner, 0);
}

Test(collision, without_step_down_a_runner_drops_off_a_kerb_but_keeps_to_a_level_floor) {
    walker runner = walker_at(world, COURSE, vec3_make(COURSE_KERB_X, 21, 0.5F), 0);
    runner.around.switches.no_step_down = true;
    walker_hold_run(&runner, true);
    while (body_is_on_ground(&runner.body) && walker_feet(&runner).y < 30) {
        walker_pass(&runner, PHYSICS_TICK);
    }
    cr_expect_float_eq(walker_feet(&runner).y, 24.3F, 0.3);
    walker_pass(&runner, 1);
    expect_standing_at(&runner, 0);
}

Test(collision, without_the_sweep_nothing_blocks_but_the_ground_still_holds) {
    const float obstacles[] = {COURSE_WALL_X, COURSE_PILLAR_X, COURSE_BOULDER_X};
    for (int i = 0; i < 3; i++) {
        walker runner = south_of(obstacles[i], 0);
        runner.around.switches.no_sweep = true;
        walker_run(&runner, 3);
        cr_expect_gt(walker_feet(&runner).y, 27);
        cr_expect_eq(walker_feet(&runner).x, obstacles[i]);
        cr_assert(body_jump(&runner.body, 7));
        walker_pass(&runner, 0.7F);
        cr_expect_float_eq(walker_feet(&runner).z, FLOOR + 2.5F, 0.01);
        walker_pass(&runner, 2);
        expect_standing_at(&runner, 0);
    }
}

/* ---- Bad requests ---- */

Test(collision, a_bad_request_leaves_the_body_where_it_was) {
    walker runner = south_of(COURSE_WALL_X, 0);
    sweep_mover mover = runner.body.def.mover;
    sweep_request request = {.world = world, .mover = &mover, .from = runner.body.place};
    const float bad[] = {NAN, INFINITY, -1e30F, 5000};
    for (int i = 0; i < 4; i++) {
        request.target = request.from.frame;
        request.target.origin.y = bad[i];
        sweep_result result = sweep(&request);
        cr_expect_eq(result.status, SWEEP_BAD_INPUT);
        cr_expect(vec3_equal(result.position.frame.origin, request.from.frame.origin));
    }
    request.target.origin.y = 18;
    request.from.cell = 0x12340001;
    cr_expect_eq(sweep(&request).status, SWEEP_NO_CELL);
    cr_expect_eq(sweep_settle(&request, 1, 1).status, SWEEP_NO_CELL);
    mover.sphere_count = 0;
    cr_expect_eq(sweep(&request).status, SWEEP_BAD_INPUT);
    cr_expect_eq(sweep_settle(&request, 1, 1).status, SWEEP_BAD_INPUT);
}
