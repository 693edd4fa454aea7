/* A body with the built-in gait on open ground, against what retail recordings show. */
#include <criterion/criterion.h>

#include "physics/body/steering.h"
#include "physics/motion/rates.h"

#define START_COST 0.567F  /* metres; measured from retail recordings */
#define STOP_SLIDE 0.7884F /* likewise */

typedef struct scene {
    position start;
    body_surroundings level;
    body body;
} scene;

static const motion_raw no_keys = {.hold = MOTION_HOLD_RUN};
static const motion_raw run = {.hold = MOTION_HOLD_RUN, .forward.command = MOTION_WALK_FORWARD};

static scene standing(float run_rate) {
    scene made = {.start = position_make(0x20200025, vec3_make(100.0F, 100.0F, 20.005F), 0.0F)};
    made.level = body_level_ground(made.start);
    body_def def = body_human_def();
    def.run_rate = run_rate;
    made.body = body_make(&def, made.start);
    body_settle(&made.body, &made.level, 0.01F, 0.01F);
    cr_assert(body_is_on_ground(&made.body));
    return made;
}

static void play(scene *on, int ticks) {
    for (int i = 0; i < ticks; i++) {
        body_step(&on->body, &on->level, PHYSICS_TICK);
    }
}

static void hold(scene *on, motion_raw keys, int ticks) {
    body_set_keys(&on->body, &keys);
    play(on, ticks);
}

static vec3 moved(const scene *on) {
    return position_offset(on->start, on->body.place);
}

static void fly_until_landed(scene *on) {
    for (int i = 0; i < 300 && !body_is_on_ground(&on->body); i++) {
        play(on, 1);
    }
    cr_assert(body_is_on_ground(&on->body));
}

Test(body, starting_and_stopping_cost_the_same_at_any_rate) {
    const float rates[] = {1.0F, 2.0F, 3.0F};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        scene on = standing(rates[i]);
        hold(&on, run, 60);
        body_step(&on.body, &on.level, 0.001F);
        float running = moved(&on).y;
        cr_expect_float_eq(running, 8.0F * rates[i] - START_COST, 0.005);
        hold(&on, no_keys, 30);
        cr_expect_float_eq(moved(&on).y - running, STOP_SLIDE, 0.005);
        cr_expect(body_is_idle(&on.body));
    }
}

Test(body, travel_does_not_depend_on_how_time_is_cut) {
    scene coarse = standing(1.98F);
    scene fine = coarse;
    hold(&coarse, run, 0);
    hold(&fine, run, 0);
    for (int i = 0; i < 10; i++) {
        body_step(&coarse.body, &coarse.level, 0.2F);
    }
    for (int i = 0; i < 400; i++) {
        body_step(&fine.body, &fine.level, 0.005F);
    }
    cr_expect_float_eq(moved(&coarse).y, moved(&fine).y, 0.001);
}

Test(body, a_sidestep_adds_to_a_run_with_no_cap) {
    scene on = standing(2.375F);
    motion_raw keys = run;
    keys.sidestep.command = MOTION_SIDESTEP_RIGHT;
    hold(&on, keys, 30);
    gait_drive drive = gait_steady_drive(&on.body.gait);
    cr_expect_float_eq(drive.velocity.x, 3.705, 1e-3);
    cr_expect_float_eq(drive.velocity.y, 9.5, 1e-3);
    cr_expect_gt(moved(&on).x, 3.6F);

    body_jump(&on.body, 4.0F);
    cr_expect_float_eq(vec3_length(vec3_horizontal(on.body.velocity)), 9.5, 1e-3);
}

Test(body, a_sidestep_takes_over_the_cycle_when_forward_ends) {
    scene on = standing(1.0F);
    motion_raw keys = run;
    hold(&on, keys, 10);
    keys.sidestep.command = MOTION_SIDESTEP_LEFT;
    hold(&on, keys, 10);
    cr_expect_float_eq(gait_steady_drive(&on.body.gait).velocity.x, -1.56, 1e-3);
    keys.forward.command = MOTION_NONE;
    hold(&on, keys, 30);
    cr_expect_eq(on.body.gait.substate.command, MOTION_SIDESTEP_RIGHT);
    cr_expect_float_eq(gait_steady_drive(&on.body.gait).velocity.x, -1.2 * 1.248, 1e-3);
}

Test(body, the_slide_bug_counts_a_sidestep_twice) {
    scene on = standing(1.0F);
    motion_raw keys = {.hold = MOTION_HOLD_RUN, .sidestep.command = MOTION_SIDESTEP_RIGHT};
    hold(&on, keys, 5);
    keys.turn.command = MOTION_TURN_RIGHT;
    hold(&on, keys, 5);
    keys.forward.command = MOTION_WALK_FORWARD;
    hold(&on, keys, 5);
    cr_expect_float_eq(gait_steady_drive(&on.body.gait).velocity.x, 2 * 1.56, 1e-3);
    hold(&on, no_keys, 30);
    cr_expect(body_is_idle(&on.body));
}

Test(body, keys_only_turn_a_body_in_the_air) {
    scene on = standing(2.0F);
    cr_assert(body_jump(&on.body, 7.0F));
    cr_expect_not(body_jump(&on.body, 7.0F));
    motion_raw keys = run;
    keys.turn.command = MOTION_TURN_RIGHT;
    hold(&on, keys, 30);
    cr_expect(vec3_is_zero(vec3_horizontal(moved(&on))));
    cr_expect_gt(position_heading(on.body.place), 120.0F);
}

Test(body, a_standing_long_jump_holds_the_keys_back_for_the_launch) {
    scene on = standing(2.0F);
    body_charge_jump(&on.body);
    hold(&on, run, 20);
    cr_expect(vec3_is_zero(moved(&on)));
    body_jump(&on.body, 4.9F);
    cr_expect_not(on.body.long_jump);
    fly_until_landed(&on);
    cr_expect_float_eq(moved(&on).y, 8.0, 0.3);
}

Test(body, a_charge_begun_on_the_run_is_no_long_jump) {
    scene on = standing(2.0F);
    hold(&on, run, 5);
    body_charge_jump(&on.body);
    cr_expect_not(on.body.long_jump);
}

Test(body, a_landing_skids_a_third_of_a_second_and_stops) {
    scene on = standing(1.0F);
    body_launch(&on.body, vec3_make(0.0F, 4.0F, 3.0F));
    fly_until_landed(&on);
    float touchdown = moved(&on).y;
    play(&on, 60);
    cr_expect_float_eq(moved(&on).y - touchdown, (4.0 - 0.25) / 3.0, 0.1);
    cr_expect(body_is_idle(&on.body));
}

Test(body, it_crosses_into_the_next_landblock) {
    scene on = standing(4.5F);
    hold(&on, run, 180);
    cr_expect_eq(cell_landblock(on.body.place.cell), 0x2021);
    cr_expect_lt(on.body.place.frame.origin.y, CELL_SIZE);
    cr_expect_float_eq(moved(&on).y, 108.0 - START_COST, 0.15);
    cr_expect(body_is_on_ground(&on.body));
}

Test(body, the_clock_waits_for_a_tick_cuts_long_waits_and_drops_stalls) {
    scene on = standing(1.0F);
    cr_expect_eq(body_advance(&on.body, &on.level, 0.02).steps, 0);
    cr_expect_eq(body_advance(&on.body, &on.level, 0.02).steps, 1);
    cr_expect_eq(body_advance(&on.body, &on.level, 0.45).steps, 3);
    on.body.def.rules = BODY_RULES_ACE;
    cr_expect_eq(body_advance(&on.body, &on.level, 0.45).steps, 5);
    cr_expect_eq(body_advance(&on.body, &on.level, 2.1).steps, 0);
    cr_expect_eq(on.body.waited, 0.0);
}

Test(body, scale_multiplies_travel_and_not_turning) {
    scene small = standing(1.0F);
    scene large = small;
    large.body.def.scale = 2.0F;
    motion_raw keys = run;
    keys.turn.command = MOTION_TURN_LEFT;
    hold(&small, keys, 20);
    hold(&large, keys, 20);
    cr_expect_float_eq(vec3_length(moved(&large)), 2.0F * vec3_length(moved(&small)), 0.001);
    cr_expect_eq(position_heading(large.body.place), position_heading(small.body.place));
}

Test(body, a_copy_goes_on_by_itself) {
    scene first = standing(2.0F);
    hold(&first, run, 3);
    scene second = first;
    scene third = first;
    hold(&second, no_keys, 30);
    play(&first, 30);
    play(&third, 30);
    cr_expect(vec3_equal(moved(&first), moved(&third)));
    cr_expect_lt(moved(&second).y, 2.0F);
}

Test(body, nonsense_speeds_leave_it_finite) {
    const float speeds[] = {NAN, INFINITY, -1e38F, 1e-38F};
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        scene on = standing(2.0F);
        motion_raw keys = {MOTION_HOLD_RUN,
                           0,
                           {MOTION_WALK_FORWARD, 0, speeds[i]},
                           {MOTION_SIDESTEP_LEFT, 0, speeds[i]},
                           {MOTION_TURN_LEFT, 0, speeds[i]}};
        hold(&on, keys, 10);
        body_launch(&on.body, vec3_make(speeds[i], 0.0F, 1.0F));
        body_step(&on.body, &on.level, speeds[i]);
        play(&on, 10);
        cr_expect(vec3_is_finite(moved(&on)));
        cr_expect(isfinite(position_heading(on.body.place)));
    }
}

Test(body, retail_has_the_top_run_rate_at_skill_800_alone) {
    cr_expect_float_eq(rates_run(799, 0.0F), 3.2, 0.001);
    cr_expect_eq(rates_run(800, 0.0F), 4.5F);
    cr_expect_float_eq(rates_run(801, 0.0F), 3.2, 0.001);
}

static void steer(scene *on, const steering_order *order) {
    steering pilot = steering_begin(&on->body, order);
    for (int i = 0; i < 900 && pilot.stage != STEERING_DONE; i++) {
        play(on, 1);
        steering_update(&pilot, &on->body);
    }
    cr_assert_eq(pilot.stage, STEERING_DONE);
}

Test(steering, it_faces_travels_and_takes_the_final_heading) {
    scene on = standing(1.0F);
    steering_order order = {
        .kind = STEERING_MOVE_TO_POSITION,
        .flags = STEERING_MAY_WALK | STEERING_MAY_RUN | STEERING_USE_FINAL_HEADING,
        .target = position_moved(on.start, vec3_make(-20.0F, 0.0F, 0.0F)),
        .distance = 0.6F,
        .speed = 1.0F,
        .run_beyond = 15.0F,
        .heading = 45.0F,
    };
    steer(&on, &order);
    cr_expect_float_eq(moved(&on).x, -19.4F - STOP_SLIDE, 0.15);
    cr_expect_float_eq(moved(&on).y, 0.0, 0.001);
    cr_expect_float_eq(position_heading(on.body.place), 45.0, 0.001);
}

Test(steering, it_gives_up_at_the_fail_distance) {
    scene on = standing(1.0F);
    steering_order order = {
        .kind = STEERING_MOVE_TO_OBJECT,
        .flags = STEERING_MAY_WALK,
        .target = position_moved(on.start, vec3_make(0.0F, 50.0F, 0.0F)),
        .fail_distance = 5.0F,
        .speed = 1.0F,
    };
    steer(&on, &order);
    cr_expect_float_eq(moved(&on).y, 5.0, 0.15);
}
