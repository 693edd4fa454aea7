/* Each sign of a noisy link, beside what looks like it and is none. */
#include <criterion/criterion.h>
#include <math.h>

#include "proxy/analysis/compare/link/link_noise.h"

static event sent_at(double seconds) {
    return (event){.type = EVENT_MESSAGE,
                   .t = llround(seconds * MICROSECONDS_PER_SECOND),
                   .session = 1,
                   .direction = TO_SERVER};
}

static void see(link_noise *noise, event happened) {
    link_noise_see(noise, &happened);
}

static link_noise in_steps(double step, int count, int repeats) {
    link_noise noise = {0};
    for (int i = 0; i < count; i++) {
        for (int again = 0; again < repeats; again++) {
            see(&noise, sent_at(step * (i + 1)));
        }
    }
    return noise;
}

Test(link_noise, a_frames_step_counts_after_eight_different_times) {
    cr_expect_float_eq(in_steps(0.1, 8, 1).spread.seconds, 0.1, 1e-6);
    cr_expect_eq(in_steps(0.1, 7, 1).spread.source, NOISE_NONE);
    cr_expect_eq(in_steps(0.1, 4, 3).spread.source, NOISE_NONE);
}

Test(link_noise, a_fine_step_and_a_scripts_rhythm_are_no_noise) {
    cr_expect_eq(in_steps(0.02, 20, 1).spread.source, NOISE_NONE);
    cr_expect_eq(in_steps(0.25, 20, 1).spread.source, NOISE_NONE);
}

Test(link_noise, whole_seconds_cover_any_smaller_sign) {
    link_noise noise = in_steps(1.0, 8, 1);
    link_noise_time_stretch(&noise, 0.0, 0.9, false);
    cr_expect_float_eq(link_noise_spread(&noise), 1.0, 1e-6);
}

Test(link_noise, only_messages_have_the_captures_own_times) {
    link_noise noise = in_steps(1.0, 8, 1);
    event other = sent_at(8.123457);
    other.type = EVENT_FINDING;
    see(&noise, other);
    cr_expect_eq(noise.spread.source, NOISE_GRAIN);
}

/* An echo request that passes `lag` seconds after the client's clock made it. */
static event echo(link_state *link, double lag) {
    link->echo_count++;
    link->echo_client_time += 2.000123;
    event happened = sent_at(link->echo_client_time + lag);
    link->echo_t = happened.t;
    happened.link = link;
    return happened;
}

Test(link_noise, only_the_datagram_with_the_clock_is_known_to_be_late) {
    link_noise noise = {0};
    link_state link = {0};
    see(&noise, echo(&link, 0.5));
    cr_expect_eq(noise.spread.source, NOISE_NONE);
    event stamped = echo(&link, 0.7), answer = stamped, resent = stamped, next = stamped;
    see(&noise, stamped);
    cr_expect_float_eq(noise.delay, 0.175, 1e-3);
    answer.direction = TO_CLIENT;
    see(&noise, answer);
    cr_expect_eq(noise.delay, 0.0);
    resent.late = true;
    see(&noise, resent);
    cr_expect_eq(noise.delay, 0.0);
    next.t++;
    see(&noise, next);
    cr_expect_eq(noise.delay, 0.0);
    see(&noise, echo(&link, 0.535));
    cr_expect_eq(noise.delay, 0.0, "a hundredth of a second is not worth taking out");
}

Test(link_noise, a_clock_that_runs_slow_delays_nothing) {
    link_noise noise = {0};
    link_state link = {0};
    for (int i = 0; i < 10; i++) {
        see(&noise, echo(&link, 0.03 * i));
        cr_expect_eq(noise.delay, 0.0);
    }
}

Test(link_noise, a_clock_that_is_set_starts_afresh) {
    link_noise noise = {0};
    link_state link = {0};
    see(&noise, echo(&link, 0.5));
    see(&noise, echo(&link, 5.5));
    see(&noise, echo(&link, 5.7));
    cr_expect_float_eq(noise.delay, 0.175, 1e-3);
}

/* After a datagram at 1 s, and one with `clock` at 3 s, comes `last`. */
static double after_ticks(uint16_t clock, event last) {
    link_noise noise = {0};
    event first = sent_at(1.000001), second = sent_at(3.0);
    first.sender_clock = 2;
    second.sender_clock = clock;
    see(&noise, first);
    see(&noise, second);
    see(&noise, last);
    return link_noise_spread(&noise);
}

Test(link_noise, headers_show_a_stall_when_the_clients_ticks_fall_behind_and_catch_up) {
    event fresh = sent_at(3.001);
    fresh.sender_clock = 6;
    cr_expect_float_eq(after_ticks(3, fresh), 1.25, 0.01);
    event answer = fresh, resent = fresh, stranger = fresh, stale = fresh;
    answer.direction = TO_CLIENT;
    resent.late = true;
    stranger.session = 2;
    stale.sender_clock = 5;
    cr_expect_eq(after_ticks(3, answer), 0.0);
    cr_expect_eq(after_ticks(3, resent), 0.0);
    cr_expect_eq(after_ticks(3, stranger), 0.0);
    cr_expect_eq(after_ticks(3, stale), 0.0);
    fresh.sender_clock = 10;
    cr_expect_eq(after_ticks(7, fresh), 0.0, "a clock that always gains");
}

static noise_source after_stretch(double seconds, double lived, bool ends_by_timer) {
    link_noise noise = {0};
    link_noise_time_stretch(&noise, seconds, lived, ends_by_timer);
    return noise.spread.source;
}

Test(link_noise, a_late_heartbeat_counts_unless_the_body_may_have_stopped) {
    cr_expect_eq(after_stretch(1.15, 1.0, true), NOISE_HEARTBEAT);
    cr_expect_eq(after_stretch(1.15, 1.0, false), NOISE_NONE);
    cr_expect_eq(after_stretch(1.5, 1.0, true), NOISE_NONE);
}

Test(link_noise, a_bunch_holds_more_than_timing_allows_and_counts_once) {
    cr_expect_eq(after_stretch(0.01, 0.08, false), NOISE_NONE);
    link_noise noise = {0};
    link_noise_time_stretch(&noise, 0.01, 0.5, false);
    link_noise_time_stretch(&noise, 0.0, NAN, false);
    cr_expect_eq(noise.spread.source, NOISE_BUNCH);
    cr_expect_eq(noise.count, 1);
}

Test(link_noise, time_that_is_lost_and_made_up_counts_from_more_than_a_tick) {
    for (int ticks = 1; ticks <= 2; ticks++) {
        link_noise noise = {0};
        link_noise_time_stretch(&noise, 0.5, 0.5 - 0.045 * ticks, false);
        link_noise_time_stretch(&noise, 0.5, 0.5 + 0.045 * ticks, false);
        cr_expect_eq(noise.spread.source, ticks == 1 ? NOISE_NONE : NOISE_BUNCH);
    }
}
