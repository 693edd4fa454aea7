/* Motion, rates and flat jumps against what ACE's physics computed. */
#include <criterion/criterion.h>

#include "physics/motion/rates.h"
#include "proxy/game/script/player.h"
#include "proxy/game/script/raw_keys.h"
#include "proxy/game/script/script_world.h"
#include "proxy/support/files/json_members.h"
#include "tests/support/shared.h"

#define TOLERANCE 1e-4
#define JUMP_TOLERANCE 0.01 /* metres */

/* Above this skill ACE's run rate departs from retail's. */
enum { LAST_AGREED_SKILL = 800 };

static double number(const cJSON *object, const char *key) {
    const cJSON *item = member_find(object, key);
    cr_assert(cJSON_IsNumber(item), "no number \"%s\"", key);
    return item->valuedouble;
}

static bool says(const cJSON *object, const char *key, const char *word) {
    const char *found = cJSON_GetStringValue(member_find(object, key));
    return found != NULL && strcmp(found, word) == 0;
}

static vec3 triple(const cJSON *object, const char *key) {
    const cJSON *first = member_find(object, key)->child;
    return vec3_make((float)first->valuedouble, (float)first->next->valuedouble,
                     (float)first->next->next->valuedouble);
}

static void expect_slot(int line, motion_slot got, motion_raw_slot wanted) {
    cr_expect_eq(got.command, wanted.command, "line %d", line);
    if (wanted.command != MOTION_NONE) {
        cr_expect_float_eq(got.speed, wanted.speed, TOLERANCE, "line %d", line);
    }
}

/* `wanted` is a line's `physics` or `broadcast`, and `mover` has been given that state. */
static void expect_reading(int line, const body *mover, const cJSON *wanted) {
    motion_raw state;
    failure why;
    cr_assert(raw_keys_read(member_find(wanted, "state"), &state, &why), "%s", why.text);
    expect_slot(line, mover->motion.forward, state.forward);
    expect_slot(line, mover->motion.sidestep, state.sidestep);
    expect_slot(line, mover->motion.turn, state.turn);

    vec3 launch = motion_launch_velocity(&mover->motion, mover->def.run_rate);
    cr_expect_leq(vec3_distance(launch, triple(wanted, "state_velocity")), TOLERANCE,
                  "line %d: launches at (%g, %g)", line, launch.x, launch.y);
    gait_drive drive = gait_steady_drive(&mover->gait);
    cr_expect_leq(vec3_distance(drive.velocity, triple(wanted, "ground_velocity")), TOLERANCE,
                  "line %d: drives at (%g, %g)", line, drive.velocity.x, drive.velocity.y);
    cr_expect_float_eq(drive.omega, number(wanted, "omega_z"), TOLERANCE, "line %d", line);
}

static void expect_one_second_on(int line, body mover, const body_surroundings *level,
                                 vec3 wanted) {
    position start = mover.place;
    for (int tick = 0; tick < 30; tick++) {
        body_step(&mover, level, PHYSICS_TICK);
    }
    vec3 error = vec3_horizontal(vec3_sub(position_offset(start, mover.place), wanted));
    cr_expect_leq(vec3_length(error), 0.001, "line %d: %g m off", line, vec3_length(error));
    cr_expect_float_eq(heading_difference(position_heading(mover.place), wanted.z), 0, 0.01,
                       "line %d", line);
}

static void check_motion_line(int line, const cJSON *row, body_def def) {
    motion_raw keys;
    failure why;
    cr_assert(raw_keys_read(member_find(row, "raw"), &keys, &why), "%s", why.text);
    unsigned skill = (unsigned)number(row, "run_skill");

    /* ACE's interpreter ignores burden, and its broadcast does not. */
    def.run_rate = rates_run_by_ace(skill, 0.0F);
    position start = position_make(0x20200025, vec3_make(100.0F, 100.0F, 20.005F), 0.0F);
    body_surroundings level = body_level_ground(start);
    body player = body_make(&def, start);
    body_settle(&player, &level, 0.01F, 0.01F);
    body seen = player;

    body_set_keys(&player, &keys);
    const cJSON *physics = member_find(row, "physics");
    expect_reading(line, &player, physics);
    expect_one_second_on(line, player, &level, triple(physics, "after_1s"));

    float burdened_rate = rates_run_by_ace(skill, (float)number(row, "burden"));
    motion_state relayed = motion_relayed_by_ace(&keys, burdened_rate);
    body_set_motion(&seen, &relayed);
    expect_reading(line, &seen, member_find(row, "broadcast"));
}

Test(motion, every_raw_state_is_read_as_ace_reads_it) {
    cJSON *rows = shared_read_lines("oracle/physics/motion.jsonl");
    script_world files;
    body_def def;
    failure why;
    cr_assert(script_world_open(&files, shared_path("oracle/dat"), &why), "%s", why.text);
    cr_assert(script_world_describe_body(&files, (body_model){0}, &def, &why), "%s", why.text);
    int line = 0;
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, rows) {
        check_motion_line(++line, row, def);
    }
    cr_expect_geq(line, 578);
    script_world_close(&files);
    cJSON_Delete(rows);
}

static void check_run(int line, const cJSON *row) {
    unsigned skill = (unsigned)number(row, "run_skill");
    float burden = (float)number(row, "burden");
    double wanted = number(row, "run_rate");
    cr_expect_float_eq(rates_run_by_ace(skill, burden), wanted, TOLERANCE, "line %d", line);
    if (skill <= LAST_AGREED_SKILL) {
        cr_expect_float_eq(rates_run(skill, burden), wanted, TOLERANCE, "line %d", line);
    }
}

static void check_flight(int line, const cJSON *row, float upward_speed) {
    position start = position_make(0x20200025, vec3_make(100.0F, 100.0F, 20.005F), 0.0F);
    body_surroundings level = body_level_ground(start);
    body_def def = body_human_def();
    body jumper = body_make(&def, start);
    body_settle(&jumper, &level, 0.01F, 0.01F);
    body_jump(&jumper, upward_speed);
    float apex = 0.0F;
    int air_ticks = 0;
    while (!body_is_on_ground(&jumper) && air_ticks < 1000) {
        body_step(&jumper, &level, PHYSICS_TICK);
        apex = fmaxf(apex, position_offset(start, jumper.place).z);
        air_ticks++;
    }
    cr_expect_float_eq(apex, number(row, "apex"), TOLERANCE, "line %d", line);
    cr_expect_eq(air_ticks, (int)number(row, "air_ticks"), "line %d", line);
}

static void check_jump(int line, const cJSON *row) {
    unsigned skill = (unsigned)number(row, "jump_skill");
    float burden = (float)number(row, "burden");
    float power = (float)number(row, "power");
    float upward_speed = rates_jump_speed(skill, burden, power);
    cr_expect_float_eq(rates_jump_height(skill, burden, power), number(row, "height"), TOLERANCE,
                       "line %d", line);
    cr_expect_float_eq(upward_speed, number(row, "launch_vz"), TOLERANCE, "line %d", line);
    cr_expect_eq(rates_jump_stamina(burden, power), number(row, "stamina"), "line %d", line);
    if (member_find(row, "air_ticks") != NULL) {
        check_flight(line, row, upward_speed);
    }
}

static void check_burden(int line, const cJSON *row) {
    float capacity =
        rates_capacity((unsigned)number(row, "strength"), (unsigned)number(row, "augmentations"));
    float burden = rates_burden((float)number(row, "load"), capacity);
    cr_expect_float_eq(capacity, number(row, "capacity"), TOLERANCE, "line %d", line);
    cr_expect_float_eq(burden, number(row, "burden"), TOLERANCE, "line %d", line);
    cr_expect_float_eq(rates_burden_factor(burden), number(row, "factor"), TOLERANCE, "line %d",
                       line);
}

Test(motion, run_jump_and_burden_formulas_are_aces) {
    cJSON *rows = shared_read_lines("oracle/physics/rates.jsonl");
    int line = 0;
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, rows) {
        line++;
        if (says(row, "kind", "run")) {
            check_run(line, row);
        } else if (says(row, "kind", "jump")) {
            check_jump(line, row);
        } else {
            check_burden(line, row);
        }
    }
    cr_expect_geq(line, 768);
    cJSON_Delete(rows);
}

/* Plays a trajectory with no game data, and compares every pose. */
static void expect_flat_trajectory(const char *name) {
    cJSON *rows = shared_read_lines(name);
    script source;
    script_player player;
    failure why;
    cr_assert(script_load(&source, shared_path(name), &why), "%s", why.text);
    cr_assert(
        script_player_start(&player, &source, body_human_def(), (body_surroundings){0}, &why));
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, rows) {
        if (member_find(row, "cell") == NULL) {
            continue;
        }
        cr_assert(script_player_step(&player));
        vec3 wanted = {(float)number(row, "x"), (float)number(row, "y"), (float)number(row, "z")};
        cr_expect_leq(vec3_distance(player.body.place.frame.origin, wanted), JUMP_TOLERANCE,
                      "%s, tick %u", name, player.tick);
        cr_expect_eq(body_is_on_ground(&player.body), number(row, "ground") == 1, "%s, tick %u",
                     name, player.tick);
    }
    cr_expect_not(script_player_step(&player));
    script_free(&source);
    cJSON_Delete(rows);
}

Test(motion, standing_jumps_need_no_game_data) {
    expect_flat_trajectory("oracle/physics/trajectories/jump_flat_standing_p010.jsonl");
    expect_flat_trajectory("oracle/physics/trajectories/jump_flat_standing_p050.jsonl");
    expect_flat_trajectory("oracle/physics/trajectories/jump_flat_standing_p100.jsonl");
}
