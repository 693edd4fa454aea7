/* The comparison's parts that have rules of their own. The whole is tested through the program. */
#include <criterion/criterion.h>

#include "proxy/analysis/compare/judges/span.h"
#include "proxy/analysis/compare/prediction/fit.h"
#include "proxy/analysis/compare/prediction/ground.h"
#include "proxy/analysis/compare/prediction/learned_gait.h"
#include "proxy/analysis/compare/prediction/leash.h"
#include "proxy/analysis/compare/prediction/ticks.h"
#include "proxy/analysis/compare/results/scoreboard.h"
#include "proxy/analysis/findings/drift.h"
#include "proxy/support/base/field_text.h"

static position outdoors(float x, float y, float z) {
    return position_make(cell_outdoor_at(0xA9B40001, x, y), vec3_make(x, y, z), 0.0F);
}

Test(analysis, one_position_gives_its_terrain_plane) {
    for (int east = -4; east <= 4; east++) {
        for (int north = -4; north <= 4; north++) {
            double z = 94.005 + (east * 7.3137 + north * 15.8291) / 12.0;
            plane ground;
            cr_assert(ground_of_terrain(outdoors(55.3137F, 111.8291F, (float)z), &ground));
            cr_expect_float_eq(-ground.normal.x / ground.normal.z, east / 12.0, 1e-5);
            cr_expect_float_eq(-ground.normal.y / ground.normal.z, north / 12.0, 1e-5);
        }
    }
}

Test(analysis, a_floor_is_not_terrain) {
    plane ground;
    cr_expect_not(ground_of_terrain(outdoors(55.3137F, 111.8291F, 94.6125F), &ground));
    cr_expect_not(
        ground_of_terrain(position_make(0x01100100, vec3_make(5, 5, 6.005F), 0), &ground));
}

static course runner(const body_surroundings *level, position start) {
    body_def def = body_human_def();
    course run = {.body = body_make(&def, start)};
    body_settle(&run.body, level, 0.1F, 0.1F);
    body_set_keys(&run.body,
                  &(motion_raw){.hold = MOTION_HOLD_RUN, .forward.command = MOTION_WALK_FORWARD});
    return run;
}

Test(analysis, the_fit_finds_how_long_a_body_lived) {
    position start = outdoors(50, 50, 94.005F);
    body_surroundings level = body_level_ground(start);
    course first = runner(&level, start);
    for (int frames = -6; frames <= 6; frames++) {
        course real = first;
        course_run(&real, &level, 1.016 + frames / 30.0);
        fit found = fit_duration(&first, &level, 1.016, real.body.place);
        cr_expect(found.matched);
        cr_expect_float_eq(found.shift, frames / 30.0, 1 / 60.0);
    }
    fit none = fit_duration(&first, &level, 1.016, outdoors(51, 53.5F, 94.005F));
    cr_expect(!none.matched && none.shift == 0.0);
}

Test(analysis, a_creature_ends_a_long_run_where_tick_by_tick_it_would) {
    learned_gait even;
    learned_gait_init(&even);
    body_def def = body_human_def();
    def.gait = &even.table;
    def.rules = BODY_RULES_ACE;
    position start = outdoors(50, 50, 94.005F);
    body_surroundings slope = {.ground = ground_of_approach(start, vec3_make(4, 3, 1)),
                               .ground_cell = start.cell};
    for (int ticks = 10; ticks < 400; ticks += 23) {
        course whole = {.body = body_make(&def, start)};
        body_settle(&whole.body, &slope, 0.1F, 0.1F);
        steering_order order = {.kind = STEERING_MOVE_TO_POSITION,
                                .flags = STEERING_MAY_RUN | STEERING_USE_FINAL_HEADING,
                                .target = outdoors(70, 30, 94.805F),
                                .distance = 1.5F,
                                .speed = 1.0F};
        whole.steering = steering_begin(&whole.body, &order);
        course ticked = whole;
        course_run(&whole, &slope, ticks / 30.0);
        for (int i = 0; i < ticks; i++) {
            course_run(&ticked, &slope, 1 / 30.0);
        }
        cr_expect_lt(fit_miss(whole.body.place, ticked.body.place), 0.005F, "%d ticks", ticks);
        cr_expect_eq(whole.steering.stage, ticked.steering.stage, "%d ticks", ticks);
        cr_expect(ticks < 370 || course_is_idle(&whole));
    }
}

Test(analysis, a_prompted_report_gives_the_phase_of_the_next_ticks) {
    tick_tracker ticks = {0};
    cr_expect_eq(tick_tracker_see(&ticks, 1.0, false).lead, 0.0);
    cr_expect_float_eq(tick_tracker_see(&ticks, 1.51, true).lead, 0.4 / 30.0, 1e-6);
    cr_expect_lt(tick_tracker_see(&ticks, 1.54, false).lead, -0.01);
    cr_expect_gt(tick_tracker_see(&ticks, 1.545, false).lead, 0.0075);
    cr_expect_eq(tick_tracker_see(&ticks, 2.545, false).lead, 0.0);
}

Test(analysis, a_slide_ends_on_the_circle_and_a_sidestep_beyond_it) {
    for (int degrees = 0; degrees <= 90; degrees += 15) {
        vec3 wall = heading_direction((float)degrees);
        cr_expect_float_eq(beyond_reach(vec3_scale(wall, 6.0F * wall.y), 6.0F, 0.0F), 0.0, 1e-5);
    }
    cr_expect_float_eq(beyond_reach(vec3_make(4, 6, 0), 6.0F, 0.0F), 2.0, 1e-5);
}

Test(analysis, the_leash_tightens_only_without_echoes) {
    leash echoed = {0};
    leash unanswered = {0};
    position from = position_make(0xA9B40001, VEC3_ZERO, 0.0F);
    course still = {.body = {.place = from, .footing.walkable = true}};
    course ran = still;
    ran.body.place = position_moved(from, vec3_make(0, 6, 0));
    ran.travelled = 6.0F;
    for (int second = 0; second < 20; second++) {
        leash_reset(&echoed, from, &still, from);
        cr_expect_eq(leash_most_loss(&echoed, 6.0F, false), 0.0F);
        leash_see(&echoed, from, &ran, ran.body.place);
        leash_see(&unanswered, from, &ran, ran.body.place);
    }
    cr_expect_gt(leash_most_loss(&unanswered, 6.0F, false), 0.9F);
}

Test(analysis, a_drift_that_keeps_to_the_slope_follows_it) {
    finding found = {0};
    drift_history history = {0};
    text follows = {0};
    for (int facing = 0; facing <= 90; facing += 90) {
        drifted_jump jump = {.launch = position_make(0xA9B40001, VEC3_ZERO, (float)facing),
                             .drift = {1, 0, 0},
                             .ground_normal = {0.6F, 0, 0.8F}};
        drift_describe(&found, &jump, &history);
        text_add_field(&follows, field_find(finding_details(&found), "evidence.follows"));
        text_add_char(&follows, ' ');
    }
    cr_expect_str_eq(text_string(&follows), "undecided slope ");
    text_free(&follows);
    finding_free(&found);
}

Test(analysis, the_table_keeps_its_percentiles_as_it_thins_out) {
    enum { SAMPLES = 25 * SCOREBOARD_EXACT_SAMPLES };
    scoreboard scores = {0};
    text table = {0};
    for (int i = 1; i <= SAMPLES; i++) {
        scoreboard_add_sample(&scores, (score_key){1, 7, false}, NULL, (float)i / SAMPLES, false);
    }
    scoreboard_add_text(&scores, &table);
    cr_expect(strstr(text_string(&table), " 102400   0.500   0.900   1.000"), "%s", table.bytes);
    text_free(&table);
    scoreboard_free(&scores);
}
