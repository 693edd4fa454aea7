/* How a follower measures the stretch between two reports, and which judges it shows it to. Each
 * rule has a stretch on either side of it. */
#include <criterion/criterion.h>
#include <string.h>

#include "proxy/analysis/compare/following/judging.h"
#include "tests/support/test_town.h"

#define BEGINNING 10.0 /* `t` of the first report */

static const motion_raw NO_KEYS = {.hold = MOTION_HOLD_RUN};
static const motion_raw AHEAD = {.hold = MOTION_HOLD_RUN,
                                 .forward = {.command = MOTION_WALK_FORWARD, .speed = 1.0F}};
static const motion_raw TURNING = {.hold = MOTION_HOLD_RUN,
                                   .turn = {.command = MOTION_TURN_RIGHT, .speed = 1.0F}};

static test_dat *town;
static scene_data data;
static line_writer lines;
static scene objects;
static follower player;
static int told_of[FINDING_KIND_COUNT], samples;

static follower_report report;
static forecast told;
static stretch ended;

static void end_session(void) {
    scene_free(&objects);
    line_writer_free(&lines);
}

static void tear_down(void) {
    end_session();
    if (town) {
        test_dat_free(town);
    }
}

TestSuite(following, .fini = tear_down);

static void count_line(void *context, const event *line) {
    int *counts = context;
    samples += line->type == EVENT_SAMPLE;
    counts[lines.finding.kind] += line->type == EVENT_FINDING || line->type == EVENT_REPEAT;
}

/* A new player, at rest on level ground and facing north, presses `keys`. */
static void begin(motion_raw keys) {
    end_session();
    memset(told_of, 0, sizeof told_of);
    samples = 0;
    lines = (line_writer){.sink = {.accept = count_line, .context = told_of}};
    scene_init(&objects, &data, &lines);
    body_def human = body_human_def();
    follower_init(&player, &objects, 1, &human, false);
    follower_place(&player, BEGINNING, position_make(0x01100100, vec3_make(10, 10, 0), 0.0F));
    body_set_keys(&player.predictor.course.body, &keys);
    player.predictor.at_fix = told.fitted = player.predictor.course;
    report = (follower_report){.fix = player.predictor.last};
}

/* Makes `ended` the next stretch, in which the body did just as it was told. */
static void go(double seconds) {
    ended = (stretch){.seen = &report,
                      .told = &told,
                      .last = report.fix,
                      .start = told.fitted,
                      .is_steady = true,
                      .around = body_level_ground(report.fix.place)};
    ended.start.body.place = report.fix.place;
    course_restart(&ended.start);
    course runner = ended.start;
    course_run(&runner, &ended.around, seconds);
    told = (forecast){.predicted = runner, .fitted = runner, .fit.matched = true};
    report = (follower_report){
        .fix = {.time = report.fix.time + seconds, .place = runner.body.place, .on_ground = true}};
}

/* It ended this far from where it began instead. */
static void end_at(float east, float north, float up) {
    report.fix.place = position_moved(ended.last.place, vec3_make(east, north, up));
    told.fit.matched = false;
}

static void judge(void) {
    judging_run(&player, &ended);
}

/* ---- Measuring ---- */

static span as_span(void) {
    return measure_span(&player, &ended);
}

static leg as_leg(void) {
    span measured = as_span();
    return measure_leg(&player, &ended, &measured);
}

Test(following, an_animation_has_not_held_a_body_that_reached_our_place_on_time) {
    begin(AHEAD);
    follower_expect_delay(&player, BEGINNING);
    go(1);
    cr_expect_not(as_span().is_held);
    told.fit.shift = -0.08;
    cr_expect(as_span().is_held);
    told.fit = (fit){.matched = false};
    cr_expect(as_span().is_held);
}

Test(following, a_crowd_excuses_a_stretch_only_if_nothing_else_accounts_for_it) {
    begin(AHEAD);
    scene_move(&objects, 2, report.fix.place);
    go(1);
    cr_expect_null(as_span().obstacle_excuse);
    end_at(0, 0, 0);
    cr_expect(as_span().obstacle_excuse != NULL);
    report.excuse = "something may have happened";
    cr_expect_null(as_span().obstacle_excuse);
}

Test(following, a_stretch_with_an_input_on_the_way_is_not_run_again_on_the_level) {
    begin(AHEAD);
    go(1);
    ended.around.ground.normal = vec3_make(0, -0.6F, 0.8F);
    told.fitted.travelled = 0.5F;
    cr_expect_gt(as_span().path, 1);
    ended.is_steady = false;
    cr_expect_float_eq(as_span().path, 0.5, 1e-6);
}

Test(following, the_way_that_a_body_on_a_slope_was_to_go_is_measured_on_the_level) {
    begin(AHEAD);
    go(1);
    go(1);
    float level = as_span().expected.y;
    ended.around.ground.normal = vec3_make(0, -0.6F, 0.8F);
    ended.start.body.footing.ground.normal = ended.around.ground.normal;
    cr_expect_float_eq(as_span().expected.y, level, 1e-3);
}

Test(following, a_change_of_the_run_key_is_a_change_of_keys) {
    begin(AHEAD);
    go(1);
    player.last_hold = MOTION_HOLD_RUN;
    cr_expect_not(as_leg().has_new_keys);
    player.last_hold = MOTION_HOLD_NONE;
    cr_expect(as_leg().has_new_keys);
}

Test(following, a_start_is_unsure_over_a_noisy_link_or_after_a_mistimed_leg) {
    begin(AHEAD);
    go(1);
    cr_expect_not(as_leg().is_unsure);
    player.was_mistimed = true;
    cr_expect(as_leg().is_unsure);
    player.was_mistimed = false;
    objects.link.spread.seconds = 0.15F;
    cr_expect(as_leg().is_unsure);
    go(1);
    cr_expect_not(as_leg().is_unsure, "it is under way");
}

Test(following, only_the_turn_keys_release_ends_a_turn) {
    motion_raw both = AHEAD;
    both.turn = TURNING.turn;
    begin(both);
    go(1);
    report.keys = &AHEAD;
    cr_expect(as_leg().ends_turn);
    report.keys = &TURNING;
    cr_expect_not(as_leg().ends_turn);
}

Test(following, a_report_restates_the_run_key_only_if_it_gives_it_as_it_was) {
    static const motion_raw walking = {.hold = MOTION_HOLD_NONE};
    begin(AHEAD);
    go(1);
    cr_expect_not(as_leg().restates_hold);
    report.keys = &NO_KEYS;
    cr_expect(as_leg().restates_hold);
    report.keys = &walking;
    cr_expect_not(as_leg().restates_hold);
}

Test(following, the_run_key_may_give_the_best_runners_pace_only_until_the_rate_is_known) {
    begin(AHEAD);
    go(1);
    report.toggled_speed = 2;
    cr_expect_gt(as_leg().most_toggled, 2);
    ended.start.body.def.run_rate = 1.5F;
    cr_expect_float_eq(as_leg().most_toggled, 2, 1e-6);
}

/* ---- After a landing ---- */

/* The player landed two seconds ago, so that its skid is over but it may still hop. */
static void begin_after_landing(motion_raw keys) {
    begin(keys);
    player.may_hop = true;
    player.jump.landed = BEGINNING - 2;
}

static bool makes_a_leg(void) {
    judge();
    return player.last_leg_end == report.fix.time;
}

static void climb(void) {
    report.fix.place.frame.origin.z += 0.1F;
}

Test(following, on_a_slope_a_body_has_settled_once_it_runs_true_with_nothing_holding_it) {
    for (int is_held = 0; is_held < 2; is_held++) {
        begin_after_landing(AHEAD);
        player.playing_until = is_held ? BEGINNING + 1 : 0.0;
        go(1);
        climb();
        told.fit.shift = -0.08;
        cr_expect_eq(makes_a_leg(), !is_held);
    }
}

Test(following, a_body_that_only_coasts_does_not_run_true) {
    begin_after_landing(NO_KEYS);
    go(1);
    told.predicted.travelled = told.fitted.travelled = 1.5F;
    report.fix.place = position_moved(ended.last.place, vec3_make(0, 1.5F, 0.1F));
    cr_expect_not(makes_a_leg());
}

Test(following, less_than_a_metre_is_too_short_a_way_to_run_true) {
    begin_after_landing(AHEAD);
    go(0.15);
    climb();
    cr_expect_not(makes_a_leg());
}

Test(following, a_level_stretch_shows_that_it_has_settled_only_if_it_outlasts_a_hitch) {
    begin_after_landing(AHEAD);
    go(0.15);
    cr_expect_not(makes_a_leg());
    go(0.25);
    end_at(0, 0.5F, 0);
    cr_expect(makes_a_leg());
}

Test(following, and_so_does_standing_still_while_it_might_be_skidding) {
    begin(TURNING);
    player.jump.landed = BEGINNING;
    go(0.15);
    cr_expect_not(makes_a_leg());
    go(0.25);
    cr_expect(makes_a_leg());
}

Test(following, a_body_that_left_the_ground_with_no_jump_may_skid_too) {
    begin(AHEAD);
    go(1);
    told.fitted.left_ground = true;
    cr_expect_not(makes_a_leg());
    go(1);
    cr_expect_not(makes_a_leg());
}

/* ---- What follows from a mistake that is already named ---- */

static void name_fault(finding_kind kind) {
    finding_start(&lines.finding, kind, FINDING_FAULT, report.fix.place);
    follower_send_if(&player, true);
    told_of[kind] = 0;
}

/* The runner stands for a second, and then sends `keys`. */
static void halt(const motion_raw *keys) {
    go(1);
    judge();
    go(1);
    end_at(0, 0, 0);
    report.keys = keys;
    judge();
}

static int unsent_keys_in_a_halt(void) {
    halt(&AHEAD);
    go(1);
    judge();
    return told_of[FINDING_UNSENT_KEY];
}

Test(following, a_wrong_heading_hides_an_unsent_key) {
    begin(AHEAD);
    cr_expect_eq(unsent_keys_in_a_halt(), 1);
    begin(AHEAD);
    player.cases.culprit = (change){.kind = CHANGE_MIRROR};
    cr_expect_eq(unsent_keys_in_a_halt(), 0);
}

Test(following, so_does_a_cancelled_move_but_not_an_earlier_unsent_key) {
    begin(AHEAD);
    name_fault(FINDING_CANCELLED_MOVE);
    cr_expect_eq(unsent_keys_in_a_halt(), 0);
    begin(AHEAD);
    name_fault(FINDING_UNSENT_KEY);
    cr_expect_eq(unsent_keys_in_a_halt(), 1);
}

Test(following, a_stall_waits_for_the_next_key_and_is_dropped_if_the_body_then_goes_on) {
    motion_raw in_stance = AHEAD;
    in_stance.style = MOTION_NON_COMBAT;
    for (int goes_on = 0; goes_on < 2; goes_on++) {
        begin(AHEAD);
        halt(&in_stance);
        cr_expect_eq(told_of[FINDING_BLOCKED], 0);
        go(1);
        if (!goes_on) {
            end_at(2, 0.5F, 0);
        }
        judge();
        follower_expire(&player, INFINITY);
        cr_expect_eq(told_of[FINDING_BLOCKED], !goes_on);
    }
}

Test(following, a_leap_is_not_told_if_the_keys_prove_to_be_misreported_while_it_waits) {
    for (int misreports = 0; misreports < 2; misreports++) {
        begin(NO_KEYS);
        go(1);
        end_at(3, 4, 0);
        judge();
        if (misreports) {
            name_fault(FINDING_RAW_STATE);
        }
        follower_expire(&player, INFINITY);
        cr_expect_eq(told_of[FINDING_UNEXPLAINED], !misreports);
    }
}

/* A jump on the spot, which comes down `east` metres away. */
static void jump_to(float east) {
    follower_launch(&player, BEGINNING, vec3_make(0, 0, 4.9F));
    go(1);
    end_at(east, 0, 0);
}

Test(following, a_wrong_launch_hides_the_drift_that_it_gives) {
    for (int is_wrong = 0; is_wrong < 2; is_wrong++) {
        begin(NO_KEYS);
        if (is_wrong) {
            name_fault(FINDING_JUMP_LAUNCH);
        }
        jump_to(3);
        judge();
        cr_expect_eq(told_of[FINDING_AIRBORNE_DRIFT], !is_wrong);
    }
}

/* ---- Which stretches are judged ---- */

Test(following, while_the_server_moves_a_body_only_a_jump_on_the_spot_is_judged) {
    begin(TURNING);
    go(1);
    report.is_controlled = true;
    cr_expect_not(makes_a_leg());
    begin(NO_KEYS);
    jump_to(3);
    report.is_controlled = true;
    judge();
    cr_expect_eq(told_of[FINDING_AIRBORNE_DRIFT], 1);
}

Test(following, a_turn_that_has_just_ended_is_judged_though_the_body_is_now_at_rest) {
    begin(NO_KEYS);
    go(1);
    cr_expect_not(makes_a_leg());
    go(1);
    told.predicted.turned = 5;
    cr_expect(makes_a_leg());
}

Test(following, a_stall_is_not_judged_under_the_mouse) {
    for (int by_mouse = 0; by_mouse < 2; by_mouse++) {
        begin(AHEAD);
        go(1);
        end_at(0, 0, 0);
        ended.reason = by_mouse ? UNSCORED_MOUSE_TURNING : SCORED;
        judge();
        follower_expire(&player, INFINITY);
        cr_expect_eq(told_of[FINDING_BLOCKED], !by_mouse);
    }
}

Test(following, a_halt_is_not_followed_across_a_stretch_that_is_not_judged) {
    for (int is_lost = 0; is_lost < 2; is_lost++) {
        begin(AHEAD);
        halt(&AHEAD);
        go(0.1);
        ended.reason = is_lost ? UNSCORED_LOST_PACKETS : SCORED;
        judge();
        go(1);
        judge();
        cr_expect_eq(told_of[FINDING_UNSENT_KEY], !is_lost);
    }
}

Test(following, only_a_leg_that_keeps_to_its_route_can_be_mistimed) {
    for (int is_aside = 0; is_aside < 2; is_aside++) {
        begin(AHEAD);
        go(1);
        end_at(is_aside ? 1 : 0, 1.5F, 0);
        judge();
        cr_expect_eq(player.was_mistimed, !is_aside);
    }
}

Test(following, noise_that_a_leg_reveals_is_allowed_to_that_leg) {
    begin(AHEAD);
    go(1);
    judge();
    player.has_new_keys = true;
    go(0.01);
    end_at(0, 2, 0);
    judge();
    cr_expect(player.cases.legs[1].plain.fits);
}

/* ---- With game data ---- */

/* The player stands in the town, whose long wall faces south at y = 99.5 from x = 181 on. */
static void begin_in_town(float x, float y) {
    town = town ? town : test_town();
    begin(AHEAD);
    objects.is_complete = true;
    body_def human = body_human_def();
    predictor_init(&player.predictor, &human, &(body_surroundings){.world = test_dat_world(town)},
                   false);
    cell_id cell = TOWN | ((cell_id)(x / 24) * 8 + (cell_id)(y / 24) + 1);
    follower_place(&player, BEGINNING, position_make(cell, vec3_make(x, y, TOWN_GROUND), 0.0F));
    body_set_keys(&player.predictor.course.body, &AHEAD);
    player.predictor.at_fix = told.fitted = player.predictor.course;
    report.fix = player.predictor.last;
}

static void go_in_town(double seconds) {
    go(seconds);
    ended.around = player.predictor.around;
    told.fitted = ended.start;
    course_run(&told.fitted, &ended.around, seconds);
    told.predicted = told.fitted;
    report.fix.place = told.fitted.body.place;
}

Test(following, a_stall_in_the_open_that_follows_no_halt_is_told_at_once) {
    begin_in_town(120, 60);
    go_in_town(1);
    end_at(0, 0, 0);
    judge();
    cr_expect_eq(told_of[FINDING_BLOCKED], 1);
}

Test(following, after_a_halt_it_waits_unless_the_release_comes) {
    for (int is_released = 0; is_released < 2; is_released++) {
        begin_in_town(120, 60);
        go_in_town(1);
        judge();
        go_in_town(1);
        end_at(0, 0, 0);
        report.keys = is_released ? &NO_KEYS : NULL;
        judge();
        cr_expect_eq(told_of[FINDING_BLOCKED], is_released);
    }
}

Test(following, the_shape_that_stopped_our_body_at_the_same_place_comes_before_any_other) {
    begin_in_town(185, 98.5F);
    go_in_town(2);
    told.fitted.wall.shape.index = 100;
    player.held_at = report.fix.place;
    player.holder.shape.kind = SWEEP_SHAPE_CELL;
    cr_expect_eq(as_span().stopper.shape.index, 100);
    player.jump.is_open = true;
    cr_expect_eq(as_span().stopper.shape.kind, SWEEP_SHAPE_NONE, "a jump is no stall");
}

Test(following, a_shape_is_sought_from_where_a_stall_ended_too) {
    begin_in_town(185, 97);
    go_in_town(4);
    player.predictor.course = told.fitted;
    end_at(0.5F, 2, 0);
    cr_expect_neq(as_span().stopper.shape.kind, SWEEP_SHAPE_NONE);
}

Test(following, the_game_data_vouches_for_a_leg_that_only_just_reached_a_wall) {
    begin_in_town(120, 60);
    go_in_town(1);
    cr_expect_not(as_leg().is_vouched);
    told.fitted.wall.shape.kind = SWEEP_SHAPE_CELL;
    cr_expect(as_leg().is_vouched);
}

Test(following, a_body_that_met_a_wall_has_not_done_just_as_it_was_told) {
    for (int meets = 0; meets < 2; meets++) {
        begin_in_town(185, meets ? 98.5F : 60);
        go_in_town(1);
        cr_expect_eq(follower_see(&player, &report).matched, !meets);
    }
}

/* ---- What becomes of a report ---- */

static follower_outcome see(void) {
    return follower_see(&player, &report);
}

static void face(float heading) {
    report.fix.place.frame.rotation = quaternion_from_heading(heading);
}

static void give_keys(course *runner, const void *keys) {
    body_set_keys(&runner->body, keys);
}

Test(following, a_wrong_heading_is_the_mouse_unless_the_owner_knows_better) {
    for (int ignores = 0; ignores < 2; ignores++) {
        begin(AHEAD);
        go(1);
        face(30);
        report.ignores_heading = ignores;
        cr_expect_eq(see().reason, ignores ? SCORED : UNSCORED_MOUSE_TURNING);
    }
}

Test(following, nor_is_it_the_mouse_if_a_turn_key_was_down_for_part_of_the_way) {
    begin(TURNING);
    predictor_advance(&player.predictor, BEGINNING + 0.3);
    predictor_apply(&player.predictor, give_keys, &NO_KEYS);
    go(1);
    face(180);
    cr_expect_eq(see().reason, SCORED);
}

Test(following, a_run_that_goes_unreported_for_too_long_is_not_scored) {
    begin(AHEAD);
    report.fix.time += PREDICTOR_LONGEST_RUN + 1;
    cr_expect_eq(see().reason, UNSCORED_LONG_GAP);
}

Test(following, a_teleport_or_a_forced_move_starts_afresh_and_ends_a_jump) {
    const unscored_reason reasons[] = {UNSCORED_TELEPORT, UNSCORED_FORCED};
    for (int i = 0; i < 2; i++) {
        begin(NO_KEYS);
        jump_to(30);
        report.fix.on_ground = false;
        report.reason = reasons[i];
        cr_expect_eq(see().reason, reasons[i]);
        cr_expect_not(player.jump.is_open);
    }
}

Test(following, a_first_report_is_called_so_unless_it_is_a_teleport) {
    for (int is_teleport = 0; is_teleport < 2; is_teleport++) {
        begin(NO_KEYS);
        player.predictor.has_fix = false;
        report.cause = is_teleport ? CAUSE_TELEPORT : CAUSE_FORCED;
        report.reason = is_teleport ? UNSCORED_TELEPORT : UNSCORED_FORCED;
        cr_expect_eq(see().reason, is_teleport ? UNSCORED_TELEPORT : UNSCORED_FIRST_REPORT);
    }
}

Test(following, a_falling_body_is_scored_only_if_it_is_where_ours_is) {
    for (int has_moved = 0; has_moved < 2; has_moved++) {
        begin(NO_KEYS);
        player.is_falling = true;
        go(1);
        end_at(0, 0, has_moved ? -2 : 0);
        cr_expect_eq(see().reason, has_moved ? UNSCORED_FALLING : SCORED);
    }
}

Test(following, a_fall_lasts_from_the_report_before_the_air_to_the_one_after_it) {
    const bool on_ground[] = {true, false, false, true, true};
    const double airborne[] = {0, 1, 1, 1, 0};
    begin(NO_KEYS);
    for (int i = 0; i < 5; i++) {
        go(1);
        end_at(0, 0, airborne[i] > 0 ? -2 : 0);
        report.fix.on_ground = on_ground[i];
        cr_expect_float_eq(see().airborne, airborne[i], 1e-6, "%d", i);
        cr_expect_eq(player.is_falling, !on_ground[i], "%d", i);
    }
}

Test(following, a_jump_that_outlasts_ours_is_no_fall) {
    begin(NO_KEYS);
    jump_to(0);
    report.fix.time = BEGINNING + 1.5;
    end_at(0, 0, -3);
    report.fix.on_ground = false;
    see();
    cr_expect_not(player.is_falling);
}

Test(following, nor_is_one_that_has_been_judged_in_the_air) {
    begin(NO_KEYS);
    jump_to(0);
    report.fix.time = BEGINNING + 0.5;
    end_at(1, 0, 1.2F);
    report.fix.on_ground = false;
    see();
    cr_expect_eq(told_of[FINDING_AIRBORNE_DRIFT], 1);
    cr_expect_not(player.is_falling);
}

Test(following, a_fall_goes_on_though_our_body_is_in_the_air_too) {
    begin(NO_KEYS);
    body_launch(&player.predictor.course.body, vec3_make(0, 0, 4.9F));
    player.is_falling = true;
    go(0.5);
    end_at(0, 0, 1.2F);
    report.fix.on_ground = false;
    see();
    cr_expect(player.is_falling);
}

Test(following, a_body_that_has_not_jumped_spends_no_time_in_the_air) {
    begin(NO_KEYS);
    jump_to(0);
    see();
    go(1);
    end_at(0, 0, -30);
    cr_expect_float_eq(see().airborne, 0, 1e-6);
}

Test(following, a_body_has_matched_only_if_it_was_scored_and_had_no_input_on_the_way) {
    begin(AHEAD);
    go(1);
    cr_expect(see().matched);
    begin(AHEAD);
    go(1);
    report.reason = UNSCORED_LOST_PACKETS;
    cr_expect_not(see().matched);
    begin(AHEAD);
    go(1);
    predictor_advance(&player.predictor, BEGINNING + 0.5);
    predictor_apply(&player.predictor, give_keys, &AHEAD);
    cr_expect_not(see().matched);
}

static bool is_scored_as_moving(motion_raw keys, float north) {
    begin(keys);
    lines.keeps_scores = true;
    go(1);
    end_at(0, north, 0);
    see();
    text row = {0};
    scoreboard_add_jsonl(&lines.scores, NULL, &row);
    bool is_moving = strstr(text_string(&row), "\"moving\":{\"samples\":1") != NULL;
    text_free(&row);
    return is_moving;
}

Test(following, a_sample_is_of_movement_if_either_body_moved) {
    cr_expect(is_scored_as_moving(AHEAD, 0));
    cr_expect(is_scored_as_moving(NO_KEYS, 1));
    cr_expect_not(is_scored_as_moving(NO_KEYS, 0));
}

Test(following, a_report_is_a_sample_only_if_it_is_scored) {
    begin(AHEAD);
    go(1);
    see();
    cr_expect_eq(samples, 1);
    go(1);
    report.reason = UNSCORED_LOST_PACKETS;
    see();
    cr_expect_eq(samples, 1);
}
