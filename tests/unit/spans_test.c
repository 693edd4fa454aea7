/* The judges of jumps and of stalls. Each rule has a span on either side of it. */
#include <criterion/criterion.h>
#include <string.h>

#include "physics/world/world.h"
#include "proxy/analysis/compare/judges/airborne_drift.h"
#include "proxy/analysis/compare/judges/blocked.h"
#include "tests/support/test_town.h"

typedef enum ruling { NOTHING, NOTE, FAULT } ruling;

static finding found;
static test_dat *town;
static world_cache *cache;
static world_map *world; /* which has nothing where these bodies are */

static void set_up(void) {
    dat_error error;
    town = test_town();
    cache = world_cache_create(test_dat_files(town), SIZE_MAX, &error);
    world = world_create(cache);
}

static void tear_down(void) {
    finding_free(&found);
    world_destroy(world);
    world_cache_destroy(cache);
    test_dat_free(town);
}

TestSuite(spans, .init = set_up, .fini = tear_down);

static ruling ruled(bool is_found) {
    return !is_found ? NOTHING : found.severity == FINDING_FAULT ? FAULT : NOTE;
}

static bool says(const char *words) {
    return strstr(text_string(&found.summary), words) != NULL;
}

/* A second in which the body was to go `reach` metres north, and went `east` and `north`. */
static span went(float reach, float east, float north) {
    position start = position_make(0x01100100, vec3_make(10, 10, 0), 0.0F);
    return (span){.seconds = 1.0,
                  .from = start,
                  .to = start,
                  .ends_on_ground = true,
                  .motion = motion_at_rest(),
                  .moved = vec3_make(east, north, 0),
                  .expected = vec3_make(0, reach, 0),
                  .predicted = vec3_make(0, reach, 0),
                  .path = reach};
}

static span with_keys(span seen, float right, float ahead) {
    seen.drive.velocity = vec3_make(right, ahead, 0);
    return seen;
}

static span in_world(span seen) {
    seen.world = world;
    return seen;
}

static span rising(span seen, float rise) {
    seen.moved.z = rise;
    return seen;
}

static span in_the_air(span seen) {
    seen.ends_on_ground = false;
    return seen;
}

/* ---- Jumps, which last a second on the level ---- */

static airborne_drift_watch launched(float speed) {
    airborne_drift_watch watch = {0};
    airborne_drift_begin(&watch, 0.0, went(0, 0, 0).from, vec3_make(0, speed, 4.9F));
    return watch;
}

static ruling jump(float speed, span seen) {
    airborne_drift_watch watch = launched(speed);
    return ruled(airborne_drift_judge(&watch, &seen, &found));
}

static ruling jump_by_way_of(span first, span last) {
    airborne_drift_watch watch = launched(4);
    first = in_the_air(first);
    cr_assert_not(airborne_drift_judge(&watch, &first, &found));
    return ruled(airborne_drift_judge(&watch, &last, &found));
}

Test(spans, a_jump_that_goes_too_far_is_a_note_while_a_late_report_could_do_it) {
    cr_expect_eq(jump(4, went(4, 0, 5)), NOTHING);
    cr_expect_eq(jump(4, went(4, 0, 7)), NOTE);
    cr_expect_eq(jump(4, went(4, 0, 12)), FAULT);
}

Test(spans, a_ceiling_may_bring_a_runner_down_early) {
    cr_expect_eq(jump(4, went(4, 0, 6.4F)), NOTE);
    cr_expect_eq(jump(4, with_keys(went(4, 0, 6.4F), 0, 4)), NOTHING);
}

Test(spans, only_a_landing_off_the_level_skids_further) {
    cr_expect_eq(jump(4, went(4, 0, 5.6F)), NOTE);
    cr_expect(says("on level ground"));
    cr_expect_eq(jump(4, rising(went(4, 0, 5.6F), 0.1F)), NOTHING);
    cr_expect_eq(jump(4, rising(went(4, 0, 12), 0.1F)), FAULT);
    cr_expect_not(says("on level ground"));
}

Test(spans, a_jump_that_ends_aside_at_full_reach_may_have_glanced) {
    cr_expect_eq(jump(4, went(4, 1, 4)), NOTE);
    cr_expect_eq(jump(4, went(4, 0.3F, 4)), NOTHING);
    cr_expect_eq(jump(4, went(4, 1, 2)), NOTHING);
}

Test(spans, without_game_data_a_jump_whose_keys_lead_another_way_is_not_judged) {
    span far = went(4, 0, 16), turning = far, curved = far;
    turning.turned = 30;
    curved.path = 6;
    cr_expect_eq(jump(4, with_keys(far, 0, 4)), FAULT);
    cr_expect_eq(jump(4, turning), FAULT);
    cr_expect_eq(jump(4, with_keys(far, 4, 0)), NOTHING);
    cr_expect_eq(jump(4, with_keys(turning, 0, 4)), NOTHING);
    cr_expect_eq(jump(4, curved), NOTHING);
    cr_expect_eq(jump_by_way_of(with_keys(went(2, 0, 2), 4, 0), went(2, 0, 14)), NOTHING);
}

Test(spans, a_standing_jump_has_no_way_for_its_keys_to_differ_from) {
    span east = with_keys(went(4, 24, 0), 4, 0);
    east.expected = vec3_make(4, 0, 0);
    cr_expect_eq(jump(0, east), FAULT);
    cr_expect_eq(jump(0, with_keys(went(0, 3, 0), 0, 4)), NOTHING);
}

Test(spans, a_steep_way_down_may_have_given_no_footing) {
    cr_expect_eq(jump(0, rising(went(0, 2, 0), -4)), NOTHING);
    cr_expect_eq(jump(0, rising(went(0, 2, 0), -1)), FAULT);
}

static bool waits(span seen) {
    airborne_drift_watch watch = launched(0);
    return !airborne_drift_judge(&watch, &seen, &found) && watch.is_open;
}

Test(spans, a_standing_jump_is_judged_in_the_air_only_if_it_cannot_have_touched_down) {
    span aside = in_the_air(rising(went(0, 1, 0), 1));
    cr_expect_eq(jump(0, aside), FAULT);
    span skidded = aside, near = aside;
    skidded.skid = 0.1F;
    near.moved.x = 0.1F;
    cr_expect(waits(rising(aside, -1)));
    cr_expect(waits(skidded));
    cr_expect(waits(near));
}

Test(spans, with_game_data_a_drift_across_a_clear_straight_flight_is_a_fault) {
    span aside = in_world(went(4, 1, 4));
    cr_expect_eq(jump(4, aside), FAULT);
    cr_expect_not(says("on level ground"), "the game data did not say so");
    span hit = aside, hopped = aside, curved = aside;
    hit.obstacle.shape.kind = SWEEP_SHAPE_CELL;
    hopped.left_ground = true;
    curved.path = 6;
    cr_expect_eq(jump(4, hit), NOTE);
    cr_expect_eq(jump(4, hopped), NOTE);
    cr_expect_eq(jump(4, curved), NOTE);
    cr_expect_eq(jump(4, with_keys(aside, 4, 0)), NOTE);
    cr_expect_eq(jump(4, in_world(went(4, 1, 2))), NOTE);
}

Test(spans, a_report_from_the_air_may_show_that_the_body_touched_down) {
    span half = in_world(went(2, 0, 2)), aside = in_world(went(2, 1, 2)), skids = half;
    skids.skid = 0.1F;
    cr_expect_eq(jump_by_way_of(half, aside), FAULT);
    cr_expect_eq(jump_by_way_of(with_keys(half, 4, 0), aside), FAULT);
    cr_expect_eq(jump_by_way_of(skids, aside), NOTE);
    cr_expect_eq(jump_by_way_of(rising(half, 1), rising(aside, -1)), NOTE);
}

Test(spans, only_a_runner_that_falls_short_may_have_been_held_up_after_landing) {
    cr_expect_eq(jump(4, with_keys(in_world(went(10, 0, 2)), 0, 4)), NOTE);
    cr_expect_eq(jump(4, in_world(went(10, 0, 2))), FAULT);
    cr_expect_eq(jump(4, with_keys(in_world(went(10, 0, 18)), 0, 4)), FAULT);
}

Test(spans, a_body_that_is_lower_than_ours_may_have_begun_its_skid_sooner) {
    span lower = in_world(rising(went(0, 0.9F, 0), -0.33F)), level = lower, skidded = lower;
    level.predicted.z = lower.moved.z;
    skidded.skid = 0.1F;
    cr_expect_eq(jump(0, lower), NOTHING);
    cr_expect_eq(jump(0, level), FAULT);
    cr_expect_eq(jump(0, skidded), FAULT);
}

/* The second of two standing jumps, on slopes that fall to the north and then to `downhill`. */
static void drift_twice(vec3 downhill, vec3 drift, float heading) {
    drift_history history = {0};
    drifted_jump first = {.launch = went(0, 0, 0).from,
                          .drift = vec3_make(0, 1, 0),
                          .ground_normal = vec3_make(0, 0.6F, 0.8F)};
    drifted_jump second = {.launch = position_make(0x01100100, VEC3_ZERO, heading),
                           .drift = drift,
                           .ground_normal = vec3_add_scaled(vec3_make(0, 0, 0.8F), downhill, 0.6F)};
    drift_describe(&found, &first, &history);
    drift_describe(&found, &second, &history);
}

Test(spans, drifts_follow_the_slope_or_the_facing_only_if_the_other_is_ruled_out) {
    vec3 north = vec3_make(0, 1, 0), east = vec3_make(1, 0, 0);
    drift_twice(east, east, 0);
    cr_expect(says("follows the slope"));
    drift_twice(north, east, 90);
    cr_expect(says("follows the facing"));
    drift_twice(north, east, 0);
    cr_expect(says("follows neither"));
    drift_twice(east, east, 90);
    cr_expect(says("Jump again"));
    drift_twice(east, north, 0);
    cr_expect(says("Jump again"));
}

Test(spans, a_drift_that_has_an_excuse_gives_it_in_place_of_advice) {
    drifted_jump seen = {
        .launch = went(0, 0, 0).from, .drift = vec3_make(0, 1, 0), .excuse = "it may have slid"};
    drift_describe(&found, &seen, &(drift_history){0});
    cr_expect(says("but it may have slid"));
}

Test(spans, drifts_do_not_follow_the_slope_of_ground_that_is_not_known) {
    drift_history history = {0};
    for (int i = 0; i < 2; i++) {
        drifted_jump seen = {.launch = position_make(0x01100100, VEC3_ZERO, 90.0F * (float)i),
                             .drift = heading_direction(90.0F * (float)i),
                             .ground_normal = vec3_make(0.6F * (float)i, 0, 0.8F * (float)i)};
        drift_describe(&found, &seen, &history);
    }
    cr_expect(says("follows the facing"));
}

/* ---- Stalls ---- */

static span pushed(float seconds, float east, float north) {
    span seen = with_keys(went(4 * seconds, east, north), 0, 4);
    seen.seconds = seconds;
    return seen;
}

static bool stalls(span seen) {
    return span_is_stalled(&seen);
}

/* What the last of `count` such spans in a row comes to. */
static ruling push(span seen, int count) {
    blocked_watch watch = {0};
    bool is_found = false;
    for (int i = 0; i < count; i++) {
        is_found = blocked_judge(&watch, &seen, &found);
        seen.start += seen.seconds;
    }
    return ruled(is_found);
}

Test(spans, a_stall_needs_a_key_some_way_to_go_and_no_animation) {
    span held = pushed(1, 0, 0);
    cr_expect(stalls(held));
    held.is_held = true;
    cr_expect_not(stalls(held));
    cr_expect_not(stalls(went(4, 0, 0)));
    cr_expect_not(stalls(pushed(0.02F, 0, 0)));
    cr_expect_not(stalls(pushed(1, 3, 0)), "it went as far, another way");
}

Test(spans, with_game_data_a_body_that_is_turned_aside_as_by_a_wall_has_stalled) {
    cr_expect(stalls(in_world(pushed(1, 1.8F, 1.6F))));
    cr_expect_not(stalls(pushed(1, 1.8F, 1.6F)));
    cr_expect_not(stalls(in_world(pushed(1, 0.5F, 1.6F))));
    cr_expect_not(stalls(in_world(pushed(1, 2.1F, 1.25F))));
}

Test(spans, a_stall_is_told_once_when_it_has_cost_a_metre) {
    span walk = with_keys(went(0.5F, 0, 0), 0, 0.5F);
    cr_expect_eq(push(walk, 1), NOTHING);
    cr_expect_eq(push(walk, 2), NOTE);
    cr_expect_eq(push(walk, 3), NOTHING);
}

Test(spans, creeping_takes_longer_to_tell_and_two_spans_to_be_a_fault) {
    span creep = in_world(pushed(1, 0, 0.2F));
    cr_expect_eq(push(pushed(0.5F, 0, 0.2F), 1), NOTHING);
    cr_expect_eq(push(pushed(1, 0, 0.2F), 1), NOTE);
    cr_expect_eq(push(creep, 1), NOTHING);
    cr_expect_eq(push(creep, 2), FAULT);
    cr_expect(says("a shape that the client made up"));
    creep.stopper.shape.kind = SWEEP_SHAPE_CELL;
    cr_expect_eq(push(creep, 1), NOTE);
    cr_expect(says("the game data stops it too"));
}

static bool names(sweep_shape shape, const char *words) {
    span halted = in_world(pushed(1, 0, 0));
    halted.stopper.shape = shape;
    return push(halted, 1) == NOTE && says(words);
}

Test(spans, a_shape_is_named_by_its_object_or_else_its_model_unless_it_is_a_cell_or_has_none) {
    sweep_shape shape = {
        .kind = SWEEP_SHAPE_BSP, .cell = TOWN_HALL, .object = 0x70000001, .model = TOWN_CRATE};
    cr_expect(names(shape, "0x70000001"));
    shape.object = 0;
    cr_expect(names(shape, "0x01000014"));
    shape.kind = SWEEP_SHAPE_CELL;
    cr_expect(names(shape, "at cell 0x50500100"));
    shape = (sweep_shape){.kind = SWEEP_SHAPE_TERRAIN, .cell = TOWN | 1U};
    cr_expect(names(shape, "at terrain 0x50500001"));
}

Test(spans, the_leash_may_halt_a_body) {
    span halted = in_world(pushed(1, 0, 0));
    cr_expect_eq(push(halted, 1), FAULT);
    halted.leash_loss = 1.0F;
    cr_expect_eq(push(halted, 1), NOTE);
    cr_expect(says("too far from the server's last position"));
}
