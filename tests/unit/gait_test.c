/* A gait read from DAT files, with the start, stop and action animations that ACE's reference runs
 * lack. Each animation has a stride of its own, so a distance says which frames were played. */
#include <criterion/criterion.h>

#include "physics/body/kinds.h"
#include "physics/gait/dat_table.h"
#include "proxy/support/base/memory.h"
#include "tests/support/test_dat.h"

#define MAGIC 0x80000049U
#define WAVE 0x13000087U
#define PIROUETTE 0x13000088U
#define KEY(style, command) ((style) << 16 | ((command)&0xFFFFFFU))
#define PEACE(command) KEY(MOTION_NON_COMBAT, command)

/* Metres a frame. Every animation has FRAMES frames, at one a second. */
#define RUN 1.0F
#define START 0.25F
#define STOP 0.125F
#define WALK 0.5F
#define WALK_START 0.0625F
#define WALK_STOP 0.03125F
#define DRAW 0.01F
enum { FRAMES = 4, STILL_ID = 0x03000001, RUN_ID, START_ID, RAMP_ID, NEXT_ID };

static test_dat *dat;
static gait_dat *source;
static gait walker;

static dat_clip animate(uint32_t id, float stride, float growth, float heading) {
    frame roots[FRAMES];
    frame parts[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        roots[i] = (frame){{0, stride + growth * (float)i, 0}, quaternion_from_heading(heading)};
        parts[i] = FRAME_IDENTITY;
    }
    test_dat_animation(dat, &(dat_animation){{.id = id}, FRAMES, 1, roots, parts});
    return (dat_clip){id, 0, -1, 1.0F};
}

static dat_motion playing(uint32_t key, const dat_clip *clip) {
    return (dat_motion){.key = key, .clip_count = 1, .clips = clip};
}

static void add_table(void) {
    dat_clip still = animate(STILL_ID, 0, 0, 0);
    dat_clip run = animate(RUN_ID, RUN, 0, 0);
    dat_clip start = animate(START_ID, START, 0, 0);
    dat_clip ramp = animate(RAMP_ID, 1, 1, 0); /* 1, 2, 3, 4 */
    dat_clip stop = animate(NEXT_ID, STOP, 0, 0);
    dat_clip walk = animate(NEXT_ID + 1, WALK, 0, 0);
    dat_clip walk_start = animate(NEXT_ID + 2, WALK_START, 0, 0);
    dat_clip walk_stop = animate(NEXT_ID + 3, WALK_STOP, 0, 0);
    dat_clip draw = animate(NEXT_ID + 4, DRAW, 0, 0);
    dat_clip spin = animate(NEXT_ID + 5, 0, 0, 30);
    ramp.low_frame = 1;

    const dat_motion cycles[] = {
        playing(PEACE(MOTION_READY), &still),
        playing(PEACE(MOTION_RUN_FORWARD), &run),
        playing(PEACE(MOTION_WALK_FORWARD), &walk),
        playing(KEY(MAGIC, MOTION_READY), &still),
        playing(KEY(MAGIC, MOTION_WALK_FORWARD), &ramp),
    };
    const dat_motion sidestep = {.key = MOTION_SIDESTEP_RIGHT & 0xFFFFFFU, .velocity.x = 2};
    const dat_motion from_ready[] = {
        playing(MOTION_RUN_FORWARD, &start),
        playing(MOTION_WALK_FORWARD, &walk_start),
        playing(MAGIC, &draw),
        playing(WAVE, &still),
        playing(PIROUETTE, &spin),
    };
    const dat_motion from_run = playing(MOTION_READY, &stop);
    const dat_motion from_walk = playing(MOTION_READY, &walk_stop);
    const dat_motion_list links[] = {
        {PEACE(MOTION_READY), COUNT_OF(from_ready), from_ready},
        {PEACE(MOTION_RUN_FORWARD), 1, &from_run},
        {PEACE(MOTION_WALK_FORWARD), 1, &from_walk},
    };
    const dat_style_default styles[] = {{MOTION_NON_COMBAT, MOTION_READY}, {MAGIC, MOTION_READY}};
    test_dat_motion_table(dat, &(dat_motion_table){
                                   .record.id = DAT_HUMAN_MOTION_TABLE_ID,
                                   .default_style = MOTION_NON_COMBAT,
                                   .style_count = COUNT_OF(styles),
                                   .style_defaults = styles,
                                   .cycles = {.count = COUNT_OF(cycles), .motions = cycles},
                                   .modifiers = {.count = 1, .motions = &sidestep},
                                   .link_list_count = COUNT_OF(links),
                                   .link_lists = links,
                               });
}

static void build(void) {
    dat = test_dat_new();
    add_table();
}

static void load(void) {
    dat_error error;
    source = gait_dat_open(test_dat_files(dat), DAT_HUMAN_MOTION_TABLE_ID, &error);
    cr_assert_not_null(source, "%s", error.cause);
    walker = gait_make(gait_dat_table(source));
}

static void build_and_load(void) {
    build();
    load();
}

static void tear_down(void) {
    gait_dat_close(source);
    test_dat_free(dat);
}

TestSuite(gait, .init = build_and_load, .fini = tear_down);
TestSuite(gait_files, .init = build, .fini = tear_down);

static frame play(float seconds) {
    frame travel;
    gait_sequence_play(&walker.sequence, seconds, &travel);
    return travel;
}

static float ahead(float seconds) {
    return play(seconds).origin.y;
}

/* Runs until the start is over, and the cycle half way through a frame. */
static void get_running(void) {
    gait_start(&walker, MOTION_RUN_FORWARD, 1);
    ahead(10.5F);
}

/* Unlike Criterion's own, this evaluates `got` once. */
#define EXPECT_NEAR(got, wanted) cr_expect(fabsf((got) - (wanted)) < 1e-5F)

Test(gait, a_start_plays_in_whole_frames_and_skips_its_last) {
    gait_start(&walker, MOTION_RUN_FORWARD, 1);
    EXPECT_NEAR(ahead(0.5F), 0);
    EXPECT_NEAR(ahead(1), START);
    EXPECT_NEAR(ahead(2), 2 * START);
    cr_expect(gait_is_linking(&walker));
    EXPECT_NEAR(ahead(1), RUN);
    cr_expect_not(gait_is_linking(&walker));
}

Test(gait, a_start_plays_at_the_new_speed_and_a_stop_at_one) {
    gait_start(&walker, MOTION_RUN_FORWARD, 2);
    EXPECT_NEAR(ahead(2.25F), 3 * START + RUN);
    gait_stop(&walker, MOTION_RUN_FORWARD);
    EXPECT_NEAR(ahead(2.5F), 2 * STOP);
    EXPECT_NEAR(ahead(10), STOP);
}

Test(gait, a_tap_plays_both_links_out) {
    gait_start(&walker, MOTION_RUN_FORWARD, 1);
    gait_stop(&walker, MOTION_RUN_FORWARD);
    /* The stop follows another clip, so its first frame counts twice. */
    EXPECT_NEAR(ahead(20), 3 * START + 4 * STOP);
}

Test(gait, asking_again_for_a_links_goal_drops_the_detour) {
    gait_start(&walker, MOTION_RUN_FORWARD, 1);
    gait_stop(&walker, MOTION_RUN_FORWARD);
    gait_start(&walker, MOTION_RUN_FORWARD, 1);
    EXPECT_NEAR(ahead(6.5F), 3 * START + 3 * RUN);
}

Test(gait, a_new_speed_only_rescales_the_cycle) {
    get_running();
    gait_start(&walker, MOTION_RUN_FORWARD, 3);
    cr_expect_not(gait_is_linking(&walker));
    EXPECT_NEAR(ahead(1), 3 * RUN);
}

Test(gait, going_backwards_swaps_and_reverses_the_links) {
    gait_start(&walker, MOTION_WALK_FORWARD, -1);
    EXPECT_NEAR(ahead(6.5F), -4 * WALK_STOP - 2 * WALK);
    gait_stop(&walker, MOTION_WALK_FORWARD);
    EXPECT_NEAR(ahead(20), -4 * WALK_START);
}

Test(gait, a_pair_with_no_link_goes_by_way_of_rest) {
    get_running();
    gait_start(&walker, MOTION_WALK_FORWARD, 1);
    EXPECT_NEAR(ahead(8.5F), 3 * STOP + 4 * WALK_START + WALK);
}

Test(gait, a_modifier_acts_at_once_even_during_a_link) {
    gait_start(&walker, MOTION_RUN_FORWARD, 1);
    cr_assert(gait_start(&walker, MOTION_SIDESTEP_RIGHT, -1.5F));
    EXPECT_NEAR(play(2.5F).origin.x, -6);
}

Test(gait, an_action_stops_the_run_and_starts_it_again) {
    get_running();
    cr_assert(gait_start(&walker, WAVE, 1));
    EXPECT_NEAR(ahead(7.5F), 3 * STOP);
    EXPECT_NEAR(ahead(5), 4 * START + RUN);
    cr_expect_not(gait_start(&walker, WAVE + 100, 1));
}

Test(gait, root_frames_can_turn_the_body) {
    gait_start(&walker, PIROUETTE, 1);
    cr_expect_float_eq(quaternion_heading(play(10).rotation), 90, 1e-3);
}

Test(gait, a_stance_has_its_link_and_cycles_and_borrows_the_rest) {
    cr_assert(gait_start(&walker, MAGIC, 1));
    EXPECT_NEAR(ahead(10), 3 * DRAW);
    /* Frames 1 to 3 of the ramp, of which the first stands in for the last. */
    gait_start(&walker, MOTION_WALK_FORWARD, 1);
    EXPECT_NEAR(ahead(3.5F), 2 + 3 + 2);
    EXPECT_NEAR(gait_steady_drive(&walker).velocity.y, 7.0F / 3);
    gait_start(&walker, MOTION_RUN_FORWARD, 1);
    EXPECT_NEAR(ahead(2.5F), 2 * RUN);
}

Test(gait, a_full_queue_skips_its_oldest_links) {
    for (int i = 0; i < 3 * GAIT_MOST_LINKS; i++) {
        gait_start(&walker, WAVE, 1);
    }
    ahead(FRAMES * GAIT_MOST_LINKS - 0.5F);
    cr_expect(gait_is_linking(&walker));
    ahead(1);
    cr_expect_not(gait_is_linking(&walker));
}

Test(gait_files, a_missing_animation_is_named_and_left_out) {
    test_dat_remove(dat, DAT_FILE_PORTAL, START_ID);
    load();
    cr_expect_null(gait_dat_damage(source));
    gait_start(&walker, MOTION_RUN_FORWARD, 1);
    EXPECT_NEAR(ahead(2.5F), 2 * RUN);
    cr_assert_not_null(gait_dat_damage(source));
    cr_expect_eq(gait_dat_damage(source)->record, START_ID);
}

Test(gait_files, a_body_takes_its_shape_from_the_setup_and_its_scale) {
    body_kinds *library = body_kinds_create(test_dat_files(dat));
    body_def def = body_human_def();
    const gait_table *built_in = def.gait;
    dat_error error;
    cr_expect_not(
        body_kinds_describe(library, (body_model){.motion_table = 0x09000099}, &def, &error));
    cr_expect_eq(error.record, 0x09000099);
    cr_expect_eq(def.gait, built_in);

    cr_assert(body_kinds_describe(library, (body_model){.scale = 2}, &def, &error));
    cr_expect_neq(def.gait, built_in);
    EXPECT_NEAR(def.mover.spheres[1].radius, 0.96F);
    EXPECT_NEAR(def.mover.step_up, 1.2F);
    body_kinds_destroy(library);
}

Test(gait, a_link_that_is_hastened_beyond_reason_still_plays) {
    const gait_clip clip = {.frame_rate = 30.0F, .frame_count = 10};
    const gait_motion link = {.clips = &clip, .clip_count = 1};
    gait_sequence sequence = {0};
    gait_sequence_queue(&sequence, &link, 1.0F, MOTION_RUN_FORWARD);
    gait_sequence_hasten_links(&sequence, MOTION_RUN_FORWARD, 2.0F);
    cr_expect_eq(sequence.links[0].frame_rate, 60.0F);
    gait_sequence_hasten_links(&sequence, MOTION_RUN_FORWARD, INFINITY);
    cr_expect(isfinite(sequence.links[0].frame_rate));
}
