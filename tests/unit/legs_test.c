/* The judges of a body's way over the ground. Each rule has legs on either side of it. */
#include <criterion/criterion.h>

#include "proxy/analysis/compare/following/measuring.h"
#include "proxy/analysis/compare/judges/casebook.h"
#include "proxy/analysis/compare/judges/stops.h"

enum { MOST_LEGS = 16 };

static const char EXCUSE[] = "something may have happened";

static finding found;

static void tear_down(void) {
    finding_free(&found);
}

TestSuite(legs, .fini = tear_down);

/* A second, facing north, whose keys give these paces. It went `east` and `north`. */
static leg keyed(float right, float ahead, float east, float north) {
    return (leg){.seconds = 1.0F,
                 .timing = (float)TOLERANCE_TIMING,
                 .from = position_make(0x01100100, vec3_make(10, 10, 0), 0.0F),
                 .moved = vec3_make(east, north, 0),
                 .way = {.step_seconds = 0.1F, .pace = {right, ahead, 0}},
                 .sidestep_speed = 1.56F,
                 .follows_on = true};
}

static leg ran(float east, float north) {
    return keyed(0, 4, east, north);
}

static leg stood(float east, float north) {
    return keyed(0, 0, east, north);
}

static leg paced(float ratio) {
    return ran(0, 4 * ratio);
}

/* With a key that turns 90 degrees a second. */
static leg turned(float degrees) {
    leg seen = stood(0, 0);
    seen.way.pace[SLOT_TURN] = 90;
    seen.end_heading = degrees;
    return seen;
}

/* It ran at full pace, `degrees` to the right of `heading`. */
static leg veered(float heading, float degrees) {
    vec3 way = heading_direction(heading + degrees);
    leg seen = ran(4 * way.x, 4 * way.y);
    seen.heading = seen.end_heading = heading;
    return seen;
}

/* Its keys are up, and its stop should carry it `metres` on. */
static leg coasted(float metres, float north) {
    leg seen = stood(0, north);
    seen.way.step_count = 1;
    seen.way.steps[0][SLOT_FORWARD] = metres;
    return seen;
}

static leg lasting(leg seen, float seconds) {
    seen.seconds = seconds;
    seen.moved = vec3_scale(seen.moved, seconds);
    return seen;
}

/* Each of these gives a leg like `seen`, but for one thing. */
#define VARIANT(name, member, value)                                                               \
    static leg name(leg seen) {                                                                    \
        seen.member = (value);                                                                     \
        return seen;                                                                               \
    }

VARIANT(apart, follows_on, false)
VARIANT(pressed, has_new_keys, true)
VARIANT(held, is_held, true)
VARIANT(moused, by_mouse, true)
VARIANT(unsure, is_unsure, true)
VARIANT(clear, is_clear, true)
VARIANT(vouched, is_vouched, true)
VARIANT(dropped, drop, 2.0F)
VARIANT(leashed, leash_loss, 1.0F)
VARIANT(noisy, timing, 0.3F)
VARIANT(ending_turn, ends_turn, true)
VARIANT(changing_hold, changes_hold, true)
VARIANT(excused, excuses.anything, EXCUSE)
VARIANT(sliding, excuses.sidestep, EXCUSE)
VARIANT(of_unknown_gait, excuses.gait, EXCUSE)
VARIANT(of_unknown_rate, excuses.rate, EXCUSE)
VARIANT(crowded, excuses.obstacle, EXCUSE)

typedef struct series {
    leg legs[MOST_LEGS];
    int count;
} series;

/* One after another in time, each with its fit. */
static series series_of(const leg *legs, size_t count) {
    series all = {.count = (int)count};
    for (size_t i = 0; i < count; i++) {
        all.legs[i] = legs[i];
        all.legs[i].start = i > 0 ? all.legs[i - 1].start + legs[i - 1].seconds : 0.0;
        all.legs[i].plain = leg_try(&legs[i], (change){0});
    }
    return all;
}

#define LEGS(...) series_of((const leg[]){__VA_ARGS__}, sizeof((leg[]){__VA_ARGS__}) / sizeof(leg))

static series times(size_t count, leg seen) {
    leg legs[MOST_LEGS];
    for (size_t i = 0; i < count; i++) {
        legs[i] = seen;
    }
    return series_of(legs, count);
}

/* ---- Where a healthy body can be ---- */

static bool is_reachable(leg seen) {
    series one = LEGS(seen);
    return leg_gap(&one.legs[0]) == 0.0F;
}

Test(legs, a_start_or_stop_that_we_do_not_know_may_carry_a_body_a_metre) {
    cr_expect_not(is_reachable(stood(1, 0)));
    cr_expect(is_reachable(unsure(stood(1, 0))));
    cr_expect(is_reachable(of_unknown_gait(stood(1, 0))));
}

Test(legs, retails_slide_may_carry_it_a_whole_sidestep) {
    cr_expect_not(is_reachable(stood(3, 0)));
    cr_expect(is_reachable(sliding(stood(3, 0))));
}

Test(legs, it_may_be_our_body_that_an_animation_held_up) {
    leg late = ran(0, 4);
    late.way.step_count = ROUTE_STEPS;
    late.way.step_seconds = 0.2F;
    cr_expect_not(is_reachable(late));
    cr_expect(is_reachable(held(late)));
}

Test(legs, the_mouse_may_send_a_runner_any_way_but_a_higher_rate_may_not) {
    cr_expect(is_reachable(moused(ran(0, -4))));
    cr_expect_not(is_reachable(of_unknown_rate(ran(0, -4))));
}

Test(legs, a_frame_of_turning_is_allowed_only_while_the_key_does_the_turning) {
    leg aside = turned(90);
    aside.moved.x = 0.18F;
    cr_expect(LEGS(aside).legs[0].plain.fits);
    cr_expect_not(LEGS(moused(aside)).legs[0].plain.fits);
}

Test(legs, the_mouse_is_taken_to_turn_evenly_but_may_have_turned_at_once) {
    leg seen = moused(ran(3.9F, 0.5F));
    seen.end_heading = 90;
    vec3 travel = leg_walk(&seen, (change){0}, 2.0F).travel;
    cr_expect_float_eq(travel.x, 6.546, 0.01);
    cr_expect_float_eq(travel.y, 2.546, 0.01);
    cr_expect(leg_try(&seen, (change){0}).fits);
}

/* ---- Stops ---- */

static key_event between(motion_raw held, motion_raw given) {
    return measure_key_event(
        &(stretch){.seen = &(follower_report){.keys = &given}, .start.body.keys = held});
}

Test(legs, ready_is_no_key_and_a_new_stance_is_no_repeat) {
    motion_raw none = {0}, ready = {.forward.command = MOTION_READY};
    motion_raw ahead = {.forward.command = MOTION_WALK_FORWARD};
    motion_raw aside = {.sidestep.command = MOTION_SIDESTEP_RIGHT};
    cr_expect_eq(between(ahead, none), KEYS_RELEASED);
    cr_expect_eq(between(ahead, ready), KEYS_RELEASED);
    cr_expect_eq(between(ahead, aside), KEYS_SWAPPED);
    cr_expect_eq(between(ready, aside), KEYS_ADDED);
    cr_expect_eq(between(ready, none), KEYS_REPEATED);
    cr_expect_eq(between(none, (motion_raw){.style = MOTION_NON_COMBAT}), KEYS_ADDED);
}

/* How many findings the legs give. `endings` has a letter for each: . for no MoveToState, and
 * otherwise r for released, = for repeated, s for swapped and a for added. */
static int count_stop_findings(const char *endings, series all) {
    static const key_event events[] = {['.'] = KEYS_UNCHANGED,
                                       ['r'] = KEYS_RELEASED,
                                       ['='] = KEYS_REPEATED,
                                       ['s'] = KEYS_SWAPPED,
                                       ['a'] = KEYS_ADDED};
    stops_watch watch = {0};
    int count = 0;
    for (int i = 0; i < all.count; i++) {
        count += stops_judge_gait(&watch, &all.legs[i], &found);
        count += stops_judge_release(&watch, &all.legs[i], events[(size_t)endings[i]], &found);
    }
    return count;
}

static bool has_stop_finding(const char *endings, series all) {
    return count_stop_findings(endings, all) > 0;
}

static bool stops_dead_twice(leg run, leg stop) {
    return has_stop_finding("r.r.", LEGS(run, stop, run, stop));
}

Test(legs, a_gait_lacks_its_stop_if_a_runner_twice_stops_dead) {
    leg dead = coasted(0.8F, 0);
    cr_expect(stops_dead_twice(paced(1), dead));
    cr_expect_not(has_stop_finding("r.", LEGS(paced(1), dead)));
    cr_expect_not(stops_dead_twice(paced(0.5F), dead), "it was at a wall already");
    cr_expect_not(stops_dead_twice(paced(1), coasted(0.2F, 0)));
    cr_expect_not(stops_dead_twice(paced(1), paced(0)));
    cr_expect_not(stops_dead_twice(paced(1), held(dead)));
    cr_expect_not(stops_dead_twice(paced(1), excused(dead)));
}

Test(legs, a_halt_is_an_unsent_release_only_if_nothing_else_may_have_stopped_the_runner) {
    cr_expect(has_stop_finding(".=.", LEGS(paced(1), paced(0), paced(1))));
    cr_expect_not(has_stop_finding(".=.", LEGS(paced(1), vouched(paced(0)), paced(1))));
    cr_expect_not(has_stop_finding(".=.", LEGS(paced(1), excused(paced(0)), paced(1))));
    cr_expect_not(has_stop_finding(".r.", LEGS(paced(1), clear(paced(0)), paced(1))));
}

Test(legs, and_only_if_it_had_got_going) {
    cr_expect(has_stop_finding("=.", LEGS(pressed(paced(0.5F)), paced(1))));
    cr_expect_not(has_stop_finding("=.", LEGS(paced(0.5F), paced(1))));
    cr_expect_not(has_stop_finding("=.", LEGS(pressed(paced(0)), paced(1))));
    cr_expect_not(has_stop_finding(".=.", LEGS(lasting(paced(0), 0.05F), paced(0), paced(1))));
}

Test(legs, and_only_if_it_then_goes_straight_on_at_once) {
    leg back = lasting(keyed(0, -1, 0, -1), 0.3F);
    cr_expect(has_stop_finding(".=.", LEGS(paced(1), paced(0), ran(0.35F, 4))));
    cr_expect_not(has_stop_finding(".=.", LEGS(paced(1), paced(0), ran(2, 2))));
    cr_expect_not(has_stop_finding(".=..", LEGS(paced(1), paced(0), stood(0, 0), paced(1))));
    cr_expect_not(has_stop_finding(".=..", LEGS(paced(1), paced(0), back, paced(1))));
}

Test(legs, a_halt_no_longer_than_a_hitch_is_no_unsent_release) {
    cr_expect(has_stop_finding(".s", LEGS(paced(1), clear(lasting(paced(0), 0.4F)))));
    cr_expect_not(has_stop_finding(".s", LEGS(paced(1), clear(lasting(paced(0), 0.25F)))));
}

Test(legs, a_runner_that_sets_off_under_the_mouse_is_on_its_route_though_not_straight) {
    leg curved = moused(ran(1.6F, 3.4F));
    curved.end_heading = 30;
    cr_expect(has_stop_finding(".=.", LEGS(paced(1), paced(0), curved)));
}

Test(legs, a_body_that_went_too_far_or_was_only_coasting_has_not_halted) {
    cr_expect_not(has_stop_finding("..=.", LEGS(paced(1), paced(1.5F), held(paced(0)), paced(1))));
    cr_expect_not(has_stop_finding(".s", LEGS(paced(1), clear(coasted(0.8F, 0)))));
    cr_expect_not(has_stop_finding(".s", LEGS(coasted(0.8F, 0.8F), clear(paced(0)))));
}

Test(legs, a_halt_that_a_new_key_ends_must_happen_twice) {
    leg run = paced(1), halt = paced(0);
    cr_expect_not(has_stop_finding(".a.", LEGS(run, halt, run)));
    cr_expect(has_stop_finding(".a..a.", LEGS(run, halt, run, run, halt, run)));
}

Test(legs, each_unsent_release_counts_once_though_one_leg_ends_a_halt_and_begins_the_next) {
    leg run = paced(1), forth = pressed(paced(0.5F)), back = pressed(keyed(0, -4, 0, -2));
    cr_expect_eq(count_stop_findings(".==.", LEGS(run, paced(0), forth, run)), 2);
    cr_expect_eq(count_stop_findings("sss.", LEGS(forth, back, forth, stood(0, 0))), 1);
}

Test(legs, a_halt_may_last_for_several_reports) {
    leg brief = lasting(paced(0), 0.2F);
    cr_expect(has_stop_finding("...=.", LEGS(paced(1), brief, brief, brief, paced(1))));
}

Test(legs, one_swap_of_keys_at_a_halt_needs_game_data_or_a_client_that_never_swaps) {
    leg run = paced(1);
    cr_expect_not(has_stop_finding(".s", LEGS(run, paced(0))));
    cr_expect(has_stop_finding(".s", LEGS(run, clear(paced(0)))));
    cr_expect(has_stop_finding("aaas", LEGS(run, run, run, paced(0))));
    cr_expect_not(has_stop_finding("aaas", LEGS(run, run, run, ran(0.1F, 0))), "it slid");
}

Test(legs, three_presses_that_fall_short_and_end_in_a_swap_lack_their_releases) {
    leg forth = pressed(paced(0.5F)), back = pressed(keyed(0, -4, 0, -2));
    leg turn = lasting(keyed(0, 4, 0, 4), 0.1F);
    turn.way.pace[SLOT_TURN] = 1;
    cr_expect(has_stop_finding("sss", LEGS(forth, back, forth)));
    cr_expect_not(has_stop_finding("ss", LEGS(forth, back)));
    cr_expect_not(has_stop_finding("ssss", LEGS(paced(1), forth, back, forth)));
    cr_expect_not(has_stop_finding("ssrs", LEGS(forth, back, paced(1), forth)));
    /* These may let go of a turn key alone. */
    cr_expect(has_stop_finding("ssrs", LEGS(forth, back, stood(0, 0), forth)));
    cr_expect(has_stop_finding("ssrs", LEGS(forth, back, turn, forth)));
}

/* ---- Which legs a change bears on ---- */

static evidence weigh(change_kind kind, series all) {
    return evidence_weigh(kind, all.legs, all.count);
}

static bool explains(change_kind kind, leg seen) {
    return weigh(kind, LEGS(seen)).count == 1;
}

static bool proves(change_kind kind, series all) {
    return weigh(kind, all).is_proven;
}

Test(legs, no_change_is_sought_for_a_leg_that_the_game_data_accounts_for) {
    const struct {
        change_kind kind;
        leg seen;
    } cases[] = {{CHANGE_SIDESTEP, ran(1.5F, 4)},
                 {CHANGE_PRESS, stood(0, 3)},
                 {CHANGE_BOTH_PACES, paced(1.3F)},
                 {CHANGE_FORWARD_PACE, paced(1.3F)}};
    for (int i = 0; i < 4; i++) {
        cr_expect(explains(cases[i].kind, cases[i].seen), "%d", i);
        cr_expect_not(explains(cases[i].kind, vouched(cases[i].seen)), "%d", i);
    }
}

Test(legs, the_mouse_may_look_like_a_sidestep_a_stray_heading_or_slowness) {
    cr_expect_not(explains(CHANGE_SIDESTEP, moused(ran(1.5F, 4))));
    cr_expect(explains(CHANGE_STRAY, veered(0, 40)));
    cr_expect_not(explains(CHANGE_STRAY, moused(veered(0, 40))));
    cr_expect_not(explains(CHANGE_FORWARD_PACE, moused(paced(0.7F))));
    cr_expect(explains(CHANGE_FORWARD_PACE, moused(paced(1.3F))));
    cr_expect_not(explains(CHANGE_TURN_PACE, moused(turned(120))));
}

Test(legs, the_mouse_does_not_hide_going_backwards) {
    cr_expect(explains(CHANGE_FORWARD_PACE, moused(paced(-1))));
}

Test(legs, a_turn_at_its_own_pace_explains_nothing_of_where_the_body_went) {
    leg curve = turned(90);
    curve.way.pace[SLOT_FORWARD] = 4;
    cr_expect_float_eq(weigh(CHANGE_TURN_PACE, LEGS(curve)).explained, 0, 1e-6);
    cr_expect_gt(weigh(CHANGE_FORWARD_PACE, LEGS(lasting(paced(1.035F), 5))).explained, 0.5);
}

Test(legs, a_stray_heading_needs_a_driven_body_and_a_quiet_link) {
    leg aside = coasted(0.8F, 0);
    aside.moved.x = 0.8F;
    cr_expect_not(explains(CHANGE_STRAY, aside));
    cr_expect_not(explains(CHANGE_STRAY, noisy(veered(0, 40))));
}

Test(legs, a_turn_that_ends_early_may_have_had_its_release_sent_late) {
    leg at_wall = turned(40);
    at_wall.way.pace[SLOT_FORWARD] = 4;
    at_wall.moved.x = -3;
    cr_expect(explains(CHANGE_RELEASE_TURN, at_wall));
    cr_expect_not(explains(CHANGE_RELEASE_TURN, moused(at_wall)));
    cr_expect_not(explains(CHANGE_RELEASE_TURN, ending_turn(at_wall)));
    cr_expect_not(explains(CHANGE_RELEASE_TURN, held(at_wall)));
}

Test(legs, a_stray_heading_says_nothing_of_how_far_the_body_turned) {
    leg curve = turned(10);
    curve.way.pace[SLOT_FORWARD] = 4;
    curve.moved = leg_walk(&curve, (change){CHANGE_TURNED, 40}, 1.0F).travel;
    cr_expect(explains(CHANGE_STRAY, curve));
}

Test(legs, a_slip_is_measured_in_its_own_units) {
    cr_expect_float_eq(weigh(CHANGE_SIDESTEP, LEGS(ran(1.5F, 4))).made.amount, 1.5, 0.01);
    cr_expect_float_eq(weigh(CHANGE_RELEASE_TURN, LEGS(lasting(turned(200), 4))).made.amount,
                       200.0 / 90, 0.01);
}

Test(legs, a_change_must_take_away_half_of_the_error) {
    cr_expect(explains(CHANGE_SIDESTEP, stood(0.18F, 0)));
    cr_expect_not(explains(CHANGE_SIDESTEP, stood(0.15F, 0.1F)));
}

Test(legs, a_sidestep_is_measured_again_only_over_a_time_that_timing_allows) {
    cr_expect(explains(CHANGE_SIDESTEP, ran(3, 3.68F)));
    cr_expect_not(explains(CHANGE_SIDESTEP, held(ran(1.5F, 2))), "it slid along a wall");
}

Test(legs, a_leg_that_hardly_moved_is_not_pooled_with_slow_ones) {
    leg slow = paced(0.35F);
    cr_expect_eq(weigh(CHANGE_FORWARD_PACE, LEGS(ran(0.08F, 1.1F), slow, slow)).count, 2);
}

Test(legs, an_animation_hides_slowness_but_not_speed_or_the_wrong_way) {
    cr_expect_not(explains(CHANGE_FORWARD_PACE, held(paced(0.7F))));
    cr_expect(explains(CHANGE_FORWARD_PACE, held(paced(1.3F))));
    cr_expect(explains(CHANGE_FORWARD_PACE, held(paced(-1))));
}

Test(legs, a_body_that_hardly_moves_is_slow_only_if_it_keeps_exactly_to_its_route) {
    cr_expect(explains(CHANGE_FORWARD_PACE, ran(0, 0.8F)));
    cr_expect_not(explains(CHANGE_FORWARD_PACE, ran(0.08F, 0.8F)));
    cr_expect(explains(CHANGE_SIDESTEP_PACE, keyed(2, 0, 1, 0)));
    cr_expect_not(explains(CHANGE_SIDESTEP_PACE, keyed(2, 0, 0, 0)));
    cr_expect(explains(CHANGE_SIDESTEP_PACE, keyed(2, 4, 0, 4)), "it ran on, so met no wall");
    cr_expect(explains(CHANGE_TURN_PACE, turned(0)));
    cr_expect_not(explains(CHANGE_TURN_PACE, turned(10)));
}

/* ---- How much proves it ---- */

Test(legs, speed_in_one_press_takes_two_legs_and_anything_else_more) {
    const struct {
        change_kind kind;
        leg seen;
        size_t fewest;
    } cases[] = {{CHANGE_FORWARD_PACE, paced(1.3F), 2},
                 {CHANGE_FORWARD_PACE, apart(paced(1.3F)), 3},
                 {CHANGE_FORWARD_PACE, paced(0.7F), 3},
                 {CHANGE_TURN_PACE, apart(turned(60)), 3},
                 {CHANGE_FORWARD_PACE, paced(1.07F), 4},
                 {CHANGE_FORWARD_PACE, apart(paced(0.7F)), 6},
                 {CHANGE_FORWARD_PACE, lasting(paced(1.5F), 0.15F), 11},
                 {CHANGE_TURN_REVERSED, turned(-90), 2}};
    for (int i = 0; i < 8; i++) {
        cr_expect(proves(cases[i].kind, times(cases[i].fewest, cases[i].seen)), "%d", i);
        cr_expect_not(proves(cases[i].kind, times(cases[i].fewest - 1, cases[i].seen)), "%d", i);
    }
}

Test(legs, a_long_leg_at_the_true_pace_speaks_against_a_wrong_one) {
    leg fast = paced(1.14F), brisk = paced(1.11F), nearly = paced(1.02F);
    cr_expect_not(proves(CHANGE_FORWARD_PACE, LEGS(fast, paced(1), fast)));
    cr_expect(proves(CHANGE_FORWARD_PACE, LEGS(fast, fast, lasting(paced(0.9F), 0.3F), fast)));
    cr_expect_not(proves(CHANGE_FORWARD_PACE, LEGS(fast, fast, fast, lasting(paced(1), 0.3F))));
    /* Within one press, noise may have taken a little from it. */
    leg less = paced(1.095F);
    cr_expect(proves(CHANGE_FORWARD_PACE, LEGS(less, less, nearly, less, less)));
    cr_expect_not(proves(CHANGE_FORWARD_PACE, LEGS(brisk, brisk, nearly, brisk, apart(brisk))));
}

Test(legs, slowness_is_not_gathered_across_what_may_have_been_walls) {
    leg slow = paced(0.7F), wall = ran(1.5F, 2);
    cr_expect(proves(CHANGE_FORWARD_PACE, LEGS(slow, slow, wall, slow)));
    cr_expect_not(proves(CHANGE_FORWARD_PACE, LEGS(slow, slow, wall, wall, slow)));
    cr_expect_not(proves(CHANGE_FORWARD_PACE, LEGS(slow, slow, vouched(wall), slow)));
}

Test(legs, but_speed_is) {
    leg fast = paced(1.3F), wall = ran(1.5F, 2);
    cr_expect(proves(CHANGE_FORWARD_PACE, LEGS(fast, fast, wall, wall, fast)));
    cr_expect(proves(CHANGE_FORWARD_PACE, LEGS(fast, fast, vouched(wall), fast)));
    cr_expect(proves(CHANGE_FORWARD_PACE, LEGS(fast, fast, paced(0.4F), fast)));
}

Test(legs, unless_a_leg_between_kept_to_its_route_at_a_pace_that_no_wall_gives) {
    leg fast = paced(1.5F);
    cr_expect_not(proves(CHANGE_FORWARD_PACE, LEGS(fast, fast, paced(0.98F), fast)));
    cr_expect_not(proves(CHANGE_FORWARD_PACE, LEGS(fast, fast, paced(2.5F), fast)));
}

Test(legs, each_unsent_sidestep_has_its_own_speed_and_walls_between_them_do_not_count) {
    leg wall = ran(0, 1);
    cr_expect(proves(CHANGE_SIDESTEP, LEGS(ran(-3, 4), ran(3, 4))));
    cr_expect(proves(CHANGE_SIDESTEP, LEGS(ran(3, 4), wall, wall, wall, wall, ran(3, 4))));
}

Test(legs, neither_pauses_nor_the_mouse_hide_speed) {
    leg fast = apart(paced(1.3F)), rest = lasting(stood(0, 0), 5);
    cr_expect(proves(CHANGE_FORWARD_PACE, LEGS(fast, rest, fast, rest, fast)));
    cr_expect(proves(CHANGE_FORWARD_PACE, times(2, moused(paced(1.3F)))));
}

Test(legs, a_leg_that_fits_its_keys_is_left_out_of_a_wrong_pace_if_it_is_off_that_route) {
    leg fast = keyed(2, 4, 2, 6);
    cr_expect_float_eq(weigh(CHANGE_FORWARD_PACE, LEGS(keyed(2, 4, 2, 4), fast)).explained,
                       weigh(CHANGE_FORWARD_PACE, LEGS(fast)).explained, 1e-3);
}

Test(legs, nor_is_a_heading_gathered_from_among_many_walls) {
    leg off = veered(0, 90), wall = ran(0, 1);
    cr_expect(proves(CHANGE_TURNED, LEGS(off, wall, off)));
    cr_expect_not(proves(CHANGE_TURNED, LEGS(off, wall, wall, wall, wall, off)));
}

Test(legs, a_leg_that_kept_to_its_heading_is_no_wall_and_halves_the_case_against_it) {
    leg off = veered(0, 90), wall = ran(0, 1);
    float alone = weigh(CHANGE_TURNED, LEGS(off)).explained;
    cr_expect_float_eq(weigh(CHANGE_TURNED, LEGS(wall, wall, wall, wall, off)).explained, alone,
                       1e-3);
    cr_expect_float_eq(weigh(CHANGE_TURNED, LEGS(paced(1), wall, wall, wall, off)).explained,
                       alone / 2, 1e-3);
}

Test(legs, the_game_data_speaks_for_a_heading_only_over_some_way) {
    leg off = veered(0, 90);
    cr_expect_not(proves(CHANGE_TURNED, LEGS(off, vouched(ran(0, 2)), off)));
    cr_expect(proves(CHANGE_TURNED, LEGS(off, vouched(ran(0, 0.5F)), off)));
}

Test(legs, leaving_a_clear_way_twice_is_proof_unless_something_else_may_have_moved_it) {
    leg off = clear(veered(0, 20));
    cr_expect(proves(CHANGE_TURNED, times(2, off)));
    cr_expect_not(proves(CHANGE_TURNED, times(2, veered(0, 20))));
    cr_expect_not(proves(CHANGE_TURNED, times(2, held(off))));
    cr_expect_not(proves(CHANGE_TURNED, times(2, unsure(off))));
    cr_expect_not(proves(CHANGE_TURNED, times(2, dropped(off))));
    cr_expect_not(proves(CHANGE_TURNED, times(4, moused(clear(veered(0, 10))))));
    cr_expect_not(proves(CHANGE_TURNED, times(6, clear(veered(0, 6)))));
}

Test(legs, one_leg_that_left_a_clear_way_may_have_grazed_something) {
    leg grazed = clear(lasting(veered(0, 10), 4)), off = veered(0, 10);
    cr_expect(proves(CHANGE_TURNED, LEGS(grazed, clear(off))));
    cr_expect_not(proves(CHANGE_TURNED, LEGS(grazed, off)));
}

Test(legs, less_than_a_metre_in_all_proves_nothing) {
    cr_expect(proves(CHANGE_TURNED, times(2, keyed(0, 0.5F, 0, -0.5F))));
    cr_expect_not(proves(CHANGE_TURNED, times(2, keyed(0, 0.2F, 0, -0.2F))));
}

Test(legs, a_fall_or_an_unknown_start_may_carry_each_leg_a_metre) {
    leg off = veered(0, 45);
    cr_expect(proves(CHANGE_TURNED, times(2, off)));
    cr_expect_not(proves(CHANGE_TURNED, times(2, dropped(off))));
    cr_expect_not(proves(CHANGE_TURNED, times(2, unsure(off))));
}

static series all_round(float degrees, bool by_mouse) {
    leg legs[4];
    for (int i = 0; i < 4; i++) {
        legs[i] = apart(veered(40.0F * (float)i, degrees));
        legs[i].by_mouse = by_mouse;
    }
    return series_of(legs, 4);
}

Test(legs, walls_do_not_turn_a_body_by_one_angle_on_four_headings) {
    cr_expect(proves(CHANGE_TURNED, all_round(10, false)));
    cr_expect_not(proves(CHANGE_TURNED, times(4, apart(veered(0, 10)))));
    cr_expect_not(proves(CHANGE_TURNED, all_round(5, false)));
    cr_expect_not(proves(CHANGE_TURNED, all_round(10, true)));
}

Test(legs, three_exact_sidesteps_are_proof_unless_timing_alone_gives_their_reach) {
    cr_expect(proves(CHANGE_SIDESTEP, times(3, apart(keyed(0, 12, 1.56F, 12)))));
    cr_expect_not(proves(CHANGE_SIDESTEP, times(3, apart(keyed(0, 12, 1.8F, 12)))));
    cr_expect_not(proves(CHANGE_SIDESTEP, times(3, apart(keyed(0, 16, 1.56F, 16)))));
}

Test(legs, a_sidestep_keys_speed_says_nothing_for_a_press_ahead) {
    cr_expect_not(proves(CHANGE_PRESS, times(3, apart(keyed(12, 0, 12, 1.56F)))));
}

Test(legs, north_counts_as_one_of_four_headings) {
    cr_expect(proves(CHANGE_TURNED, LEGS(apart(veered(120, 10)), apart(veered(80, 10)),
                                         apart(veered(40, 10)), apart(veered(0, 10)))));
}

Test(legs, one_leg_is_enough_if_a_body_at_rest_goes_exactly_along_an_axis) {
    cr_expect(proves(CHANGE_PRESS, LEGS(stood(0, 3))));
    cr_expect_not(proves(CHANGE_PRESS, LEGS(stood(0.1F, 3))));
    cr_expect_not(proves(CHANGE_SIDESTEP, LEGS(ran(3, 4))));
}

Test(legs, an_amount_is_round_if_a_common_mistake_gives_it) {
    cr_expect(weigh(CHANGE_TURNED, LEGS(veered(0, 91))).is_round);
    cr_expect(weigh(CHANGE_MIRROR, LEGS(veered(40, -80))).is_round);
    cr_expect(weigh(CHANGE_PRESS, LEGS(stood(0, 3))).is_round);
    cr_expect_not(weigh(CHANGE_TURNED, LEGS(veered(0, 70))).is_round);
    cr_expect_not(weigh(CHANGE_STRAY, LEGS(ran(4, 0))).is_round);
}

Test(legs, what_is_known_of_a_gait_matters_only_to_a_change_of_pace) {
    leg fast = paced(1.3F), off = veered(0, 90);
    cr_expect_not(proves(CHANGE_FORWARD_PACE, LEGS(of_unknown_gait(fast), fast)));
    cr_expect(proves(CHANGE_TURNED, LEGS(of_unknown_gait(off), off)));
}

Test(legs, a_wrong_pace_that_was_named_is_no_evidence_later_but_a_wrong_heading_is) {
    leg fast = paced(1.3F), off = veered(0, 90), rest = lasting(stood(0, 0), 5);
    leg was_fast = fast, was_off = off;
    was_fast.named = CHANGE_FORWARD_PACE;
    was_off.named = CHANGE_TURNED;
    cr_expect_eq(weigh(CHANGE_FORWARD_PACE, LEGS(was_fast, rest, fast)).count, 1);
    cr_expect_eq(weigh(CHANGE_TURNED, LEGS(was_off, rest, off)).count, 2);
}

Test(legs, a_hill_costs_headway_and_nothing_else) {
    leg climb = paced(0.7F);
    climb.moved.z = 1.6F;
    cr_expect_not(proves(CHANGE_FORWARD_PACE, times(4, climb)));
    climb.moved.y = -4;
    cr_expect_float_eq(weigh(CHANGE_FORWARD_PACE, times(4, climb)).made.amount, -1, 0.01);
    climb = turned(60);
    climb.moved.z = 0.5F;
    cr_expect(proves(CHANGE_TURN_PACE, times(4, climb)));
}

Test(legs, a_hill_turns_aside_only_a_body_that_also_goes_ahead) {
    leg climb = keyed(2, 0, 2.4F, 0);
    climb.moved.z = 1;
    cr_expect(proves(CHANGE_SIDESTEP_PACE, times(4, climb)));
}

/* ---- What excuses it ---- */

static bool is_excused(change_kind kind, leg seen) {
    evidence weighed = weigh(kind, times(4, seen));
    cr_assert_gt(weighed.count, 0);
    return weighed.excuse != NULL;
}

Test(legs, retails_slide_excuses_one_whole_sidestep_and_no_other_pace) {
    cr_expect(is_excused(CHANGE_SIDESTEP_PACE, sliding(keyed(2, 0, 4, 0))));
    cr_expect(is_excused(CHANGE_STRAY, sliding(veered(0, 40))));
    cr_expect_not(is_excused(CHANGE_SIDESTEP_PACE, sliding(keyed(2, 0, 6, 0))));
    cr_expect_not(is_excused(CHANGE_FORWARD_PACE, sliding(paced(2))));
    cr_expect(is_excused(CHANGE_SIDESTEP_PACE, of_unknown_rate(keyed(2, 0, 4, 0))));
}

Test(legs, an_unknown_gait_excuses_any_pace_and_an_unknown_rate_up_to_the_best_runners) {
    cr_expect(is_excused(CHANGE_FORWARD_PACE, of_unknown_gait(paced(5))));
    cr_expect(is_excused(CHANGE_FORWARD_PACE, of_unknown_rate(paced(4))));
    cr_expect_not(is_excused(CHANGE_FORWARD_PACE, of_unknown_rate(paced(5))));
}

/* A walk, which the run key would make half as fast again. */
static leg walked(float ratio) {
    leg seen = paced(ratio);
    seen.toggled[SLOT_FORWARD] = seen.most_toggled = 1.5F;
    return seen;
}

Test(legs, the_run_key_excuses_its_own_pace_and_less_if_it_is_then_reported) {
    cr_expect(is_excused(CHANGE_FORWARD_PACE, walked(1.5F)));
    cr_expect_not(is_excused(CHANGE_FORWARD_PACE, walked(1.2F)));
    cr_expect(is_excused(CHANGE_FORWARD_PACE, changing_hold(walked(1.2F))));
    cr_expect_not(is_excused(CHANGE_FORWARD_PACE, changing_hold(walked(3))));
    cr_expect_not(is_excused(CHANGE_FORWARD_PACE, changing_hold(walked(0.7F))));
    cr_expect_not(is_excused(CHANGE_FORWARD_PACE, noisy(lasting(walked(1.2F), 0.5F))));
}

Test(legs, a_wall_may_take_one_part_of_a_diagonal) {
    cr_expect(is_excused(CHANGE_FORWARD_PACE, keyed(2, 4, 2, 2)));
    cr_expect_not(is_excused(CHANGE_FORWARD_PACE, clear(keyed(2, 4, 2, 2))));
    cr_expect_not(is_excused(CHANGE_BOTH_PACES, keyed(2, 4, 1, 2)));
    cr_expect_not(is_excused(CHANGE_SIDESTEP_PACE, keyed(2, 0, 1, 0)));
}

Test(legs, a_leash_that_took_nothing_excuses_nothing) {
    cr_expect_null(weigh(CHANGE_FORWARD_PACE, LEGS(paced(0.93F))).excuse);
}

/* ---- The casebook ---- */

static casebook book;

/* How many findings the legs give, at once. */
static int file(series all) {
    int count = 0;
    book = (casebook){0};
    for (int i = 0; i < all.count; i++) {
        count += casebook_add(&book, &all.legs[i], &found);
    }
    return count;
}

/* And in the end. */
static int close_case(series all) {
    int count = file(all);
    return count + casebook_expire(&book, INFINITY, &found);
}

Test(legs, short_legs_are_joined_only_if_they_are_alike) {
    leg brief = lasting(paced(1), 0.2F);
    leg others[] = {moused(brief), held(brief), vouched(brief), of_unknown_rate(brief)};
    file(times(2, brief));
    cr_expect_eq(book.count, 1);
    for (int i = 0; i < 4; i++) {
        file(LEGS(brief, others[i]));
        cr_expect_eq(book.count, 2, "%d", i);
    }
    leg named = brief;
    named.named = CHANGE_FORWARD_PACE;
    file(LEGS(named, brief));
    cr_expect_eq(book.count, 2);
}

static int sent_all_round(leg stuck) {
    leg legs[4];
    for (int i = 0; i < 4; i++) {
        legs[i] = apart(stuck);
        legs[i].heading = legs[i].end_heading = 10.0F + 90.0F * (float)i;
    }
    return file(series_of(legs, 4));
}

Test(legs, a_body_is_hemmed_in_only_by_stalls_that_nothing_excuses) {
    leg stuck = paced(0), late = stuck;
    late.timing = 1.2F;
    leg others[] = {lasting(stuck, 0.2F), late,           vouched(stuck),
                    excused(stuck),       crowded(stuck), leashed(stuck)};
    cr_expect_eq(sent_all_round(stuck), 1);
    for (int i = 0; i < 6; i++) {
        cr_expect_eq(sent_all_round(others[i]), 0, "%d", i);
    }
}

Test(legs, nor_if_another_mistake_is_already_named) {
    cr_expect_eq(file(LEGS(paced(1.3F), paced(1.3F), keyed(1, 4, 0, 0), keyed(4, -1, 0, 0),
                           keyed(-1, -4, 0, 0), keyed(-4, 1, 0, 0))),
                 1);
}

Test(legs, a_leap_is_no_gap_if_it_has_an_excuse_or_the_game_data_gives_it) {
    cr_expect_eq(close_case(LEGS(stood(3, 4))), 1);
    cr_expect_eq(close_case(LEGS(excused(stood(3, 4)))), 0);
    cr_expect_eq(close_case(LEGS(vouched(stood(3, 4)))), 0);
}

Test(legs, noise_that_is_measured_later_closes_a_gap) {
    leg later = paced(1);
    later.timing = 1.1F;
    cr_expect_eq(close_case(LEGS(paced(1.9F), paced(1))), 1);
    cr_expect_eq(close_case(LEGS(paced(1.9F), later)), 0);
}

Test(legs, a_gap_waits_five_seconds_however_many_follow_it) {
    file(LEGS(stood(3, 4), lasting(stood(0, 0), 2), stood(-4, 9)));
    cr_expect_not(casebook_expire(&book, 5.5, &found));
    cr_expect(casebook_expire(&book, 6.5, &found));
}

Test(legs, one_leap_is_not_put_down_to_a_change_that_merely_fits) {
    cr_expect_eq(close_case(LEGS(paced(3))), 1);
    cr_expect_eq(found.kind, FINDING_UNEXPLAINED);
    cr_expect_eq(close_case(LEGS(veered(0, 180))), 1);
    cr_expect_neq(found.kind, FINDING_UNEXPLAINED);
    cr_expect_eq(close_case(LEGS(veered(0, 100), veered(0, -130), veered(0, 150))), 1);
    cr_expect_eq(found.kind, FINDING_UNEXPLAINED);
}

Test(legs, a_wrong_pace_accounts_for_a_long_coast_but_for_no_other_gap) {
    leg fast = apart(keyed(0, 1, 0, 2));
    cr_expect_eq(close_case(LEGS(coasted(0.8F, 1.8F), fast, fast)), 1);
    cr_expect_eq(found.kind, FINDING_SPEED_MISMATCH);
    cr_expect_eq(close_case(LEGS(stood(0.6F, 0.8F), fast, fast)), 1);
    cr_expect_eq(found.kind, FINDING_UNEXPLAINED);
}

Test(legs, a_wrong_heading_does_not_account_for_a_long_coast) {
    cr_expect_eq(close_case(LEGS(coasted(0.8F, 3), veered(0, 180))), 1);
    cr_expect_eq(found.kind, FINDING_UNEXPLAINED);
}

Test(legs, a_named_mistake_accounts_for_one_leap_but_one_leg_does_not_repeat_it) {
    leg fast = paced(1.3F), rest = lasting(stood(0, 0), 5);
    cr_expect_eq(close_case(LEGS(fast, fast, rest, paced(3))), 2);
    cr_expect_eq(found.kind, FINDING_SPEED_MISMATCH);
    cr_expect_eq(close_case(LEGS(fast, fast, rest, fast)), 1);
}

/* A leg that strayed far, and then two that prove a sidestep. */
static finding_kind after_straying(leg aside) {
    cr_expect_eq(file(LEGS(lasting(veered(0, 160), 3), aside, veered(0, 20))), 1);
    return found.kind;
}

Test(legs, a_proven_change_gives_way_only_to_one_that_explains_all_its_legs_and_has_no_excuse) {
    cr_expect_eq(after_straying(ran(1.56F, 4)), FINDING_FACING);
    cr_expect_eq(after_straying(ran(3, 4)), FINDING_UNDECLARED_SIDESTEP);
    cr_expect_eq(after_straying(sliding(ran(1.56F, 4))), FINDING_UNDECLARED_SIDESTEP);
}

Test(legs, a_wrong_heading_is_told_again_when_it_comes_back) {
    leg off = veered(0, 90), rest = lasting(stood(0, 0), 5);
    cr_expect_eq(file(LEGS(off, off, rest, off, off)), 2);
}

Test(legs, one_turn_that_never_began_is_not_put_down_to_a_frozen_heading) {
    cr_expect_eq(close_case(LEGS(turned(0))), 1);
    cr_expect_eq(found.kind, FINDING_UNEXPLAINED);
}

Test(legs, a_mistake_that_goes_on_is_told_once) {
    cr_expect_eq(file(times(8, paced(1.3F))), 1);
}

Test(legs, and_gets_no_note_when_it_next_has_an_excuse) {
    leg fast = paced(1.3F), off = ran(1.56F, 4), rest = lasting(stood(0, 0), 5);
    leg unknown = of_unknown_gait(fast), slides = sliding(off);
    leg aside = of_unknown_gait(keyed(2, 0, 3, 0));
    cr_expect_eq(file(LEGS(fast, fast, rest, unknown, unknown, unknown)), 1);
    cr_expect_eq(file(LEGS(off, off, off, rest, slides, slides, slides)), 1);
    cr_expect_eq(file(LEGS(fast, fast, rest, aside, aside, aside, aside, aside)), 1);
}

Test(legs, a_second_mistake_needs_five_legs) {
    leg fast = paced(1.3F), aside = keyed(2, 0, 3, 0), slides = sliding(stood(2, 0));
    cr_expect_eq(file(LEGS(fast, fast, aside, aside, aside, aside)), 1);
    cr_expect_eq(file(LEGS(fast, fast, aside, aside, aside, aside, aside)), 2);
    cr_expect_eq(file(LEGS(fast, fast, slides, slides, slides, slides, slides)), 2);
}

Test(legs, a_wrong_turn_rate_hides_a_wrong_heading_but_not_a_wrong_speed) {
    leg turn = turned(60), fast = paced(1.3F), off = veered(0, 130);
    cr_expect_eq(file(LEGS(turn, turn, turn, fast, fast, fast, fast, fast)), 2);
    cr_expect_eq(file(LEGS(turn, turn, turn, off, off, off, off, off)), 1);
}

Test(legs, a_turn_that_is_a_little_fast_adds_up) {
    cr_expect_eq(file(times(8, turned(90 * 1.07F))), 1);
}
