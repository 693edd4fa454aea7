/* The library's worlds, bodies and sweeps, in the test town. */
#include <criterion/criterion.h>
#include <pthread.h>

#include "proxy/library/acscope.h"
#include "tests/support/test_town.h"

#define TICK (1.0F / 30)

static const acscope_keys RUN = {.hold_key = ACSCOPE_HOLD_RUN,
                                 .forward.command = ACSCOPE_WALK_FORWARD};
/* 4 m south of the house's wall, west of its doorway. */
static const acscope_pose BEFORE_HOUSE = {TOWN | 0x13, 57.5F, 50, TOWN_GROUND, 0, 0};

/* The bytes that it was opened from are gone when this returns. */
static acscope_world *open_town(void) {
    test_dat *town = test_town();
    const text *portal = test_dat_bytes(town, DAT_FILE_PORTAL);
    const text *cell = test_dat_bytes(town, DAT_FILE_CELL);
    acscope_world *world =
        acscope_world_open_memory(portal->bytes, portal->size, cell->bytes, cell->size);
    test_dat_free(town);
    cr_assert_not_null(world, "%s", acscope_error());
    return world;
}

static acscope_body *alone_in_town(acscope_pose start) {
    acscope_world *world = open_town();
    acscope_body *walker = acscope_body_create_in(world, &start, 1);
    acscope_world_close(world);
    cr_assert_not_null(walker, "%s", acscope_error());
    return walker;
}

static acscope_pose step(acscope_body *walker, int ticks) {
    acscope_pose pose = {0};
    while (ticks-- > 0 && acscope_body_step(walker, TICK, &pose) == 0) {
    }
    return pose;
}

static bool is_same_pose(acscope_pose a, acscope_pose b) {
    return a.cell == b.cell && a.x == b.x && a.y == b.y && a.z == b.z && a.heading == b.heading;
}

Test(library, a_copy_goes_on_as_the_body_would_and_outlives_it) {
    acscope_body *walker = alone_in_town(BEFORE_HOUSE);
    acscope_body_set_keys(walker, &RUN);
    step(walker, 4); /* in the middle of the start's animation */
    acscope_body *copy = acscope_body_copy(walker);
    acscope_pose end = step(walker, 15);
    acscope_body_destroy(walker);
    cr_expect_gt(end.y, 51);
    cr_expect(is_same_pose(step(copy, 15), end));
    acscope_body_destroy(copy);
}

typedef struct errand {
    acscope_world *world;
    acscope_pose end;
} errand;

static void *run_into_the_wood(void *context) {
    errand *own = context;
    acscope_body *walker = acscope_body_create_in(
        own->world, &(acscope_pose){TOWN | 0x28, 100, 180, TOWN_GROUND, 5, 0}, 3);
    acscope_body_set_keys(walker, &RUN);
    own->end = step(walker, 300);
    acscope_body_destroy(walker);
    return NULL;
}

Test(library, threads_share_a_world) {
    enum { THREADS = 4 };
    acscope_world *world = open_town();
    pthread_t threads[THREADS];
    errand errands[THREADS];
    for (int i = 0; i < THREADS; i++) {
        errands[i].world = world;
        cr_assert_eq(pthread_create(&threads[i], NULL, run_into_the_wood, &errands[i]), 0);
    }
    errand alone = {.world = open_town()};
    run_into_the_wood(&alone);
    cr_expect_eq(alone.end.cell & 0xFFFF0000U, WOOD);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        cr_expect(is_same_pose(errands[i].end, alone.end));
    }
    acscope_world_close(alone.world);
    acscope_world_close(world);
}

Test(library, a_sweep_names_the_wall_and_leaves_the_body) {
    acscope_body *walker = alone_in_town(BEFORE_HOUSE);
    acscope_sweep swept;
    const acscope_touch *touched = NULL;
    int count = acscope_body_sweep(walker, &(acscope_vector){0, 6, 0}, &swept, &touched);
    cr_expect(swept.end.y > 53 && swept.end.y <= 54 - 0.48F, "%g", (double)swept.end.y);
    cr_expect_eq(swept.obstacle.shape, ACSCOPE_SHAPE_BUILDING);
    cr_expect_eq(swept.obstacle.model, TOWN_HOUSE);
    cr_expect_float_eq(swept.obstacle.normal.y, -1, 1e-6);
    cr_assert_eq(count, 2);
    cr_expect_eq(touched[0].shape, ACSCOPE_SHAPE_TERRAIN);
    cr_expect_eq(touched[1].model, TOWN_HOUSE);

    cr_expect_eq(acscope_body_sweep(walker, &(acscope_vector){0, -1, 0}, &swept, &touched), 1);
    cr_expect_float_eq(swept.end.y, 49, 1e-4);
    cr_expect_eq(swept.obstacle.shape, ACSCOPE_SHAPE_NONE);

    cr_expect_eq(acscope_body_sweep(walker, &(acscope_vector){NAN, 0, 0}, &swept, &touched), -1);
    cr_expect_not_null(strstr(acscope_error(), "not finite"));
    acscope_body_destroy(walker);
}

Test(library, a_body_that_is_pressed_against_a_wall_still_names_it) {
    acscope_body *walker = alone_in_town(BEFORE_HOUSE);
    acscope_body_set_keys(walker, &RUN);
    step(walker, 60);
    acscope_sweep swept;
    const acscope_touch *touched = NULL;
    cr_expect_gt(acscope_body_sweep(walker, &(acscope_vector){0, 1, 0}, &swept, &touched), 0);
    cr_expect_eq(swept.obstacle.model, TOWN_HOUSE);
    acscope_body_destroy(walker);
}

Test(library, a_standing_long_jump) {
    acscope_body *walker = acscope_body_create_in(NULL, &BEFORE_HOUSE, 2);
    cr_expect_eq(acscope_body_release_jump(walker, 75, 0), -1);
    cr_expect_eq(acscope_body_jump_charge(walker), 0);
    acscope_body_charge_jump(walker);
    acscope_body_set_keys(walker, &RUN);
    cr_expect_eq(step(walker, 15).y, 50);
    acscope_body_charge_jump(walker); /* the key repeats */
    cr_expect_float_eq(acscope_body_jump_charge(walker), 0.5, 1e-6);
    cr_assert_eq(acscope_body_release_jump(walker, 75, 0), 0);
    cr_expect_eq(acscope_body_jump_charge(walker), 0);

    float upward = acscope_jump_speed(75, 0, 0.5F);
    acscope_velocity velocity;
    step(walker, 1);
    acscope_body_velocity(walker, &velocity);
    cr_expect_float_eq(velocity.free.y, 8, 1e-4);
    cr_expect_float_eq(velocity.free.z, upward - 9.8F * TICK, 1e-4);
    cr_expect_float_eq(velocity.overall.z, upward - 4.9F * TICK, 1e-3);

    acscope_body_charge_jump(walker);
    cr_expect_eq(acscope_body_release_jump(walker, 75, 0), -1);
    cr_expect_str_eq(acscope_error(), "the body is not on the ground");
    acscope_body_destroy(walker);
}

Test(library, running_is_no_free_velocity) {
    acscope_body *walker = alone_in_town((acscope_pose){TOWN | 0x39, 185, 10, TOWN_GROUND, 90, 0});
    acscope_body_set_keys(walker, &RUN);
    acscope_velocity velocity;
    step(walker, 20);
    for (int tick = 0; tick < 60; tick++) { /* into the next landblock */
        step(walker, 1);
        acscope_body_velocity(walker, &velocity);
        cr_assert(velocity.overall.x >= 0 && velocity.overall.x < 8.1F);
        cr_assert_eq(velocity.free.x, 0);
    }
    cr_expect_eq(step(walker, 1).cell & 0xFFFF0000U, EAST_FIELD);
    acscope_body_destroy(walker);
}

Test(library, bytes_that_are_no_dat_file_are_refused) {
    static const char zeros[2000];
    cr_expect_null(acscope_world_open_memory(zeros, sizeof zeros, zeros, sizeof zeros));
    cr_expect_not_null(strstr(acscope_error(), "client_portal.dat: "));
    cr_expect_null(acscope_world_open(NULL));
    cr_expect_null(acscope_capture_open_memory(NULL, "mine", zeros, sizeof zeros, 0, NULL));
    cr_expect_not_null(strstr(acscope_error(), "mine is not a capture"));
}
