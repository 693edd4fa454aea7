/* What must hold for any move at all, tried on seeded random ones. */
#include <criterion/criterion.h>
#include <string.h>

#include "physics/collision/observer.h"
#include "physics/math/trig.h"
#include "tests/support/test_course.h"
#include "tests/support/test_town.h"

#define RADIUS 0.48F
#define HEAD 1.35F
#define SLACK 0.002F
#define SELF 0x50000001U

static test_dat *course;
static world_map *world;
static uint64_t seed;

static void set_up(void) {
    course = test_course();
    world = test_dat_world(course);
    seed = 1;
}

static void tear_down(void) {
    test_dat_free(course);
}

TestSuite(collision_property, .init = set_up, .fini = tear_down);

/* Call it once to a statement: C does not fix the order of arguments. The pinned hash at the
 * end of this file rests on this very sequence, so it is not the one in base/dice.h. */
static float between(float low, float high) {
    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return low + (high - low) * ((float)(seed >> 40) / (float)(1U << 24));
}

static vec3 within(vec3 low, vec3 high) {
    vec3 point;
    point.x = between(low.x, high.x);
    point.y = between(low.y, high.y);
    point.z = between(low.z, high.z);
    return point;
}

/* One step of any length, after perhaps a turn, a jump, or a throw at top speed. */
static void thrash(walker *runner) {
    float choice = between(0, 1);
    if (choice < 0.06F) {
        vec3 direction = vec3_normalize(within(vec3_make(-1, -1, -1), vec3_make(1, 1, 1)));
        body_launch(&runner->body, vec3_scale(direction, PHYSICS_TOP_SPEED));
    } else if (choice < 0.08F) {
        body_jump(&runner->body, between(2.6F, 9));
    } else if (choice < 0.2F) {
        runner->body.place.frame.rotation = quaternion_from_heading(between(0, 360));
        body_set_run_rate(&runner->body, between(1, 4.5F));
        walker_hold_run(runner, between(0, 1) < 0.8F);
    }
    float seconds = between(PHYSICS_TICK, PHYSICS_LONGEST_STEP_RETAIL);
    runner->last = body_step(&runner->body, &runner->around, seconds);
}

static void assert_finite(const body *self) {
    bool finite = vec3_is_finite(self->place.frame.origin) && vec3_is_finite(self->velocity) &&
                  vec3_is_finite(self->footing.ground.normal) && isfinite(self->footing.ground.d) &&
                  vec3_is_finite(self->footing.sliding_normal);
    if (!finite) {
        cr_assert_fail("not finite, with seed %llu", (unsigned long long)seed);
    }
}

static void assert_inside(const walker *runner, dat_box room) {
    assert_finite(&runner->body);
    vec3 feet = walker_feet(runner);
    float reach = RADIUS - SLACK;
    if (feet.x < room.low.x + reach || feet.x > room.high.x - reach ||
        feet.y < room.low.y + reach || feet.y > room.high.y - reach || feet.z < room.low.z ||
        feet.z + HEAD + reach > room.high.z) {
        cr_assert_fail("out at (%g, %g, %g), with seed %llu", feet.x, feet.y, feet.z,
                       (unsigned long long)seed);
    }
}

Test(collision_property, nothing_tunnels_through_thin_walls_or_floors_at_top_speed) {
    for (int run = 0; run < 100; run++) {
        dat_box storey = COURSE_PEN;
        *(run % 2 == 0 ? &storey.high.z : &storey.low.z) = COURSE_LOFT_Z;
        walker runner =
            walker_at(world, COURSE, vec3_make(147, 145, storey.low.z - COURSE_GROUND), 0);
        runner.body.def.mover.edge_slide = run % 3 > 0;
        for (int step = 0; step < 400; step++) {
            thrash(&runner);
            assert_inside(&runner, storey);
        }
    }
}

Test(collision_property, nothing_leaves_a_house_whose_door_is_shut) {
    test_dat *town = test_town();
    world_map *village = test_dat_world(town);
    struct world_object_def door = test_town_door(0x70000001);
    dat_error error;
    cr_assert(world_add_object(village, &door, &error));
    for (int run = 0; run < 50; run++) {
        walker runner = walker_at(village, TOWN_HALL, vec3_make(60, 57, 0), 0);
        for (int step = 0; step < 400; step++) {
            thrash(&runner);
            assert_inside(&runner, (dat_box){{56.3F, 54, 20}, {63.7F, 65.7F, 23}});
        }
        cr_assert(cell_is_indoor(runner.body.place.cell));
    }
    test_dat_free(town);
}

static walker on_the_hills(void) {
    vec3 feet = within(vec3_make(20, 20, 0), vec3_make(170, 170, 0));
    cr_assert(world_ground_height(world, HILLS | 1, feet.x, feet.y, &feet.z));
    feet.z -= COURSE_GROUND;
    return walker_at(world, HILLS, feet, between(0, 360));
}

Test(collision_property, nothing_sinks_into_rough_terrain_or_loses_its_cell) {
    for (int run = 0; run < 100; run++) {
        walker runner = on_the_hills();
        runner.body.def.mover.edge_slide = run % 3 > 0;
        for (int step = 0; step < 200; step++) {
            thrash(&runner);
            assert_finite(&runner.body);
            position place = runner.body.place;
            vec3 feet = place.frame.origin;
            float ground = 0;
            bool sound = world_ground_height(world, place.cell, feet.x, feet.y, &ground) &&
                         feet.z > ground &&
                         cell_outdoor_at(place.cell, feet.x, feet.y) == place.cell;
            if (!sound) {
                cr_assert_fail("at (%g, %g, %g) in %08X, over %g", feet.x, feet.y, feet.z,
                               (unsigned)place.cell, ground);
            }
        }
    }
}

/* Jumps, and checks that the body comes down where it went up, to the last bit. */
static void assert_vertical_jump(walker *jumper) {
    vec3 start = walker_feet(jumper);
    cr_assert(body_jump(&jumper->body, between(2.6F, 12)));
    int ticks = 0;
    do {
        walker_pass(jumper, PHYSICS_TICK);
        vec3 feet = walker_feet(jumper);
        if (feet.x != start.x || feet.y != start.y) {
            cr_assert_fail("drifted (%g, %g) by tick %d", feet.x - start.x, feet.y - start.y,
                           ticks);
        }
    } while (!jumper->body.footing.contact && ++ticks < 100);
    cr_assert_gt(ticks, 10);
    cr_assert(body_is_on_ground(&jumper->body));
    cr_assert_float_eq(walker_feet(jumper).z, start.z, SLACK);
}

Test(collision_property, a_standing_jump_never_drifts_on_any_slope_or_facing) {
    const body_def human = body_human_def();
    for (int jump = 0; jump < 1000; jump++) {
        trig_pair tilt = trig_sincos(trig_radians(between(0, 48.3F)));
        vec3 downhill = heading_direction(between(0, 360));
        vec3 normal =
            vec3_add_scaled(vec3_scale(VEC3_UP, (float)tilt.cosine), downhill, (float)tilt.sine);
        position start = position_make(COURSE | 0x25, vec3_make(100, 100, 50), between(0, 360));
        walker jumper = {.body = body_make(&human, start),
                         .around = {.ground = plane_from_point(normal, start.frame.origin),
                                    .ground_cell = start.cell},
                         .start = start.cell};
        body_settle(&jumper.body, &jumper.around, 0.1F, 0.1F);
        assert_vertical_jump(&jumper);
    }
}

Test(collision_property, a_standing_jump_never_drifts_on_terrain_or_on_a_tilted_mesh) {
    for (int jump = 0; jump < 300; jump++) {
        walker jumper = on_the_hills();
        if (body_is_on_ground(&jumper.body)) {
            assert_vertical_jump(&jumper);
        }
    }
    for (int jump = 0; jump < 300; jump++) {
        float lean = (float)trig_radians(between(42, 90));
        quaternion facing = quaternion_from_heading(between(0, 360));
        struct world_object_def ramp = {
            .id = 0x80000001,
            .setup = COURSE_WALL,
            .state = WORLD_STATE_PHYSICS_BSP,
            .cell = cell_outdoor_at(COURSE, 100, 100),
            .frame = {{100, 100, 30},
                      quaternion_multiply(facing, quaternion_from_turn(vec3_make(-lean, 0, 0)))}};
        dat_error error;
        cr_assert(world_add_object(world, &ramp, &error));
        vec3 middle = frame_to_parent(ramp.frame, vec3_make(0, 0, 6));
        middle.z += 0.5F - COURSE_GROUND;
        walker jumper = walker_at(world, COURSE, middle, between(0, 360));
        assert_vertical_jump(&jumper);
    }
}

static uint64_t mix(uint64_t hash, position place) {
    vec3 feet = place.frame.origin;
    uint32_t words[4] = {place.cell};
    memcpy(words + 1, &feet, sizeof feet);
    for (int i = 0; i < 4; i++) {
        hash = (hash ^ words[i]) * 0x100000001B3ULL;
    }
    return hash;
}

/* A hash of every pose of some runs. `shadowed` keeps the mover's own object where the body is. */
static uint64_t hash_of_runs(const sweep_observer *observer, bool shadowed) {
    dat_error error;
    const struct world_object_def shadow = {.id = SELF, .setup = DAT_HUMAN_SETUP_ID};
    cr_assert(world_add_object(world, &shadow, &error));
    uint64_t hash = 0;
    seed = 7;
    for (int run = 0; run < 10; run++) {
        walker runner =
            run % 2 ? on_the_hills() : walker_at(world, COURSE, vec3_make(147, 145, 0), 0);
        runner.body.def.mover.id = SELF;
        runner.around.observer = observer;
        for (int step = 0; step < 300; step++) {
            world_move_object(world, SELF, shadowed ? runner.body.place.cell : CELL_NONE,
                              runner.body.place.frame);
            thrash(&runner);
            hash = mix(hash, runner.body.place);
        }
    }
    return hash;
}

static void count_meetings(void *context, const sweep_event *event) {
    int *counts = context;
    if (event->shape.object == SELF && event->verdict != SWEEP_VERDICT_SKIPPED_FAR) {
        counts[event->verdict == SWEEP_VERDICT_SKIPPED_SELF ? 0 : 1]++;
    }
}

Test(collision_property, a_body_never_meets_itself) {
    int skipped_and_met[2] = {0};
    const sweep_observer observer = {.event = count_meetings, .context = skipped_and_met};
    cr_expect_eq(hash_of_runs(&observer, true), hash_of_runs(NULL, false));
    cr_expect_gt(skipped_and_met[0], 1000);
    cr_expect_eq(skipped_and_met[1], 0);
}

Test(collision_property, every_run_gives_the_same_bits) {
    cr_expect_eq(hash_of_runs(NULL, false), hash_of_runs(NULL, false));
}

/* Sweeps alone, so that a change to the gait does not change the hash. */
static uint64_t hash_of_sweeps(walker start) {
    sweep_request request = {.world = world,
                             .mover = &start.body.def.mover,
                             .from = start.body.place,
                             .footing = start.body.footing};
    uint64_t hash = 0;
    vec3 stride = VEC3_ZERO;
    for (int step = 0; step < 3000; step++) {
        vec3 move = stride;
        if (step % 25 == 0) {
            stride = vec3_scale(heading_direction(between(0, 360)), 0.6F);
            move.z = between(-2, 2);
        } else if (!request.footing.walkable) {
            move.z = -0.2F;
        }
        request.velocity = vec3_make(0, 0, move.z);
        request.target = request.from.frame;
        request.target.origin = vec3_add(request.target.origin, move);
        sweep_result result = sweep(&request);
        request.from = result.position;
        request.footing = result.footing;
        hash = mix(hash, result.position);
    }
    return hash;
}

/* The hash is the same under every compiler, optimisation level and platform. It changes only when
 * the rules of the sweep do, or the course. */
Test(collision_property, every_platform_gives_the_same_bits) {
    uint64_t hash = hash_of_sweeps(walker_at(world, COURSE, vec3_make(147, 145, 0), 0));
    hash ^= hash_of_sweeps(on_the_hills());
    cr_expect_eq(hash, 0x3D131A3390956135ULL, "the hash is 0x%llX", (unsigned long long)hash);
}
