"""Play on which one rule of compare's judges decides the verdict. Each test is named for its rule,
and fails without it."""

import harness
import planting
import scenes
from compare_case import DAT, CompareCase, compare, pick
from scenes import Wander

FLAT, BUMPY, OBSTACLES = (f"oracle/played/{name}" for name in ("flat", "bumpy", "obstacles"))


class GuardCase(CompareCase):
    def assert_verdict(self, source, mistake=None, dat=False, **how):
        """Healthy play has no fault, and a mistake gives its own kind and no other."""
        lines = compare(scenes.datagrams(source, mistake, **how), "--filter", "type == finding",
                        *(["--dat", DAT] if dat else []))
        self.assertEqual({line["kind"] for line in pick(lines, "finding", severity="fault")},
                         {planting.MISTAKES[mistake][1]} if mistake else set())


@harness.needs_shared
class HealthyPlay(GuardCase):
    def test_a_leg_fits_only_with_a_shift_that_timing_allows(self):
        self.assert_verdict(Wander("obstacles", 928, 400), link=("wifi", 84))

    def test_a_leg_that_the_game_data_accounts_for_shows_no_pace(self):
        self.assert_verdict(Wander("obstacles", 928, 400), link=("loss", 44), dat=True)

    def test_only_a_sidestep_is_measured_again_in_the_time_that_the_body_lived(self):
        self.assert_verdict(Wander("obstacles", 928, 400), link=("stalls", 84))

    def test_legs_inside_their_reach_are_never_too_regular(self):
        self.assert_verdict(Wander("obstacles", 521, 400), link=("wifi", 14))

    def test_whole_seconds_are_allowed_for_from_the_first_message(self):
        self.assert_verdict(BUMPY, link=("whole-seconds", 22))

    def test_only_a_leg_that_fell_short_may_have_met_a_wall(self):
        self.assert_verdict(OBSTACLES, link=("wifi", 53))

    def test_a_span_with_a_skid_in_it_is_not_judged(self):
        self.assert_verdict(OBSTACLES, link=("ten-frames", 6))

    def test_a_leg_that_may_have_been_held_back_still_shows_a_bunch(self):
        self.assert_verdict(BUMPY, link=("wifi", 61), mouse=True)

    def test_a_body_that_was_to_move_is_not_at_rest(self):
        self.assert_verdict(FLAT, link=("stalls", 76))

    def test_a_slope_that_turns_our_body_aside_accounts_for_the_clients(self):
        self.assert_verdict(Wander("hills", 881, 400), dat=True)

    def test_no_way_is_known_to_be_clear_over_a_noisy_link(self):
        self.assert_verdict(FLAT, link=("whole-seconds", 8), mouse=True, dat=True)

    def test_a_slow_frame_is_no_bunch_of_reports(self):
        self.assert_verdict(OBSTACLES, link=("ten-frames", 46))

    def test_a_turn_key_that_has_had_no_time_to_act_is_no_mouse(self):
        self.assert_verdict(Wander("obstacles", 677, 400), link=("whole-seconds", 35), dat=True)

    def test_a_heading_that_changes_with_no_key_is_the_mouse(self):
        self.assert_verdict(Wander("obstacles", 735, 400), link=("overtaking", 35), mouse=True,
                            dat=True)

    def test_a_leg_that_ends_on_time_near_its_route_fits(self):
        self.assert_verdict(Wander("obstacles", 828, 10), link=("ten-frames", 12), mouse=True,
                            dat=True)

    def test_a_key_is_up_when_its_command_is_ready_or_absent(self):
        self.assert_verdict(OBSTACLES, link=("stalls", 53), mouse=True)
        self.assert_verdict(OBSTACLES, link=("whole-seconds", 19), mouse=True)


@harness.needs_shared
class MistakeIsFound(GuardCase):
    def test_only_a_leg_on_its_route_measures_the_link(self):
        self.assert_verdict(Wander("obstacles", 500, 30), "turns-fast")

    def test_a_body_that_runs_true_has_stopped_hopping(self):
        self.assert_verdict(OBSTACLES, "backs-fast")

    def test_a_leg_of_a_pace_that_is_named_may_join_the_next(self):
        self.assert_verdict(Wander("open", 810, 10), "run-key-omitted")

    def test_a_creature_is_no_excuse_for_a_leg_that_was_predicted(self):
        self.assert_verdict(Wander("obstacles", 16, 10), "slow", link=("ten-frames", 65), dat=True)

    def test_a_body_with_no_key_down_is_no_clock_for_the_link(self):
        self.assert_verdict(BUMPY, "turns-slow")

    def test_a_sidestep_that_fits_is_not_measured_again(self):
        self.assert_verdict(Wander("open", 176, 10), "sidestep-omitted", link=("jitter", 88))

    def test_a_body_with_a_key_down_is_not_at_rest_though_no_time_has_passed(self):
        self.assert_verdict(Wander("obstacles", 24, 60), "stops-dropped", mouse=True, dat=True,
                            link=("whole-seconds", 34))

    def test_shifts_that_each_fit_add_up(self):
        self.assert_verdict("cases/retail/walk-and-run", "fast", mouse=True)

    def test_a_body_may_set_off_a_little_aside_after_an_unsent_release(self):
        self.assert_verdict("cases/retail/walk-and-run", "releases-unsent")


@harness.needs_shared
class MistakeIsNamedAlone(GuardCase):
    def test_an_unsent_release_accounts_for_later_stalls(self):
        self.assert_verdict(Wander("hills", 941, 30), "stops-dropped", link=("overtaking", 70),
                            dat=True)

    def test_a_wrong_pace_accounts_for_what_looks_like_an_unsent_key(self):
        self.assert_verdict(OBSTACLES, "backs-fast", mouse=True, dat=True)

    def test_a_wrong_turn_accounts_for_no_gap_in_place(self):
        self.assert_verdict("retail/dungeon", "leaps")

    def test_a_moving_jump_that_turns_unexpectedly_is_not_judged(self):
        self.assert_verdict(FLAT, "turns-fast", dat=True)

    def test_travel_tells_a_mirrored_heading_from_a_reversed_turn_key(self):
        self.assert_verdict(OBSTACLES, "mirrored")

    def test_a_heading_that_never_changes_is_frozen_and_not_let_go(self):
        self.assert_verdict(OBSTACLES, "heading-frozen")

    def test_an_animation_is_over_only_when_the_prediction_matches(self):
        self.assert_verdict(Wander("obstacles", 262, 10), "heading-frozen", link=("overtaking", 82))

    def test_it_takes_a_metre_to_show_that_an_animation_is_over(self):
        self.assert_verdict(FLAT, "heading-frozen", link=("wifi", 31))

    def test_a_crawl_is_never_under_way_and_so_never_halts(self):
        self.assert_verdict(Wander("open", 359, 60), "crawls")

    def test_only_a_change_of_the_run_key_excuses_any_pace(self):
        self.assert_verdict(Wander("obstacles", 263, 10), "crawls", mouse=True, dat=True)

    def test_reports_in_a_bunch_are_no_evidence_and_do_not_end_it(self):
        self.assert_verdict(Wander("hills", 142, 30), "turned-35", link=("whole-seconds", 39),
                            dat=True)
        self.assert_verdict(Wander("obstacles", 141, 60), "turned-90", link=("loss", 40), dat=True)

    def test_only_a_body_that_is_too_fast_may_have_been_stopped_by_a_wall(self):
        self.assert_verdict(Wander("obstacles", 513, 15), "turned-180", link=("jitter", 56),
                            dat=True)

    def test_a_key_that_stays_up_is_not_pressed(self):
        self.assert_verdict(Wander("open", 653, 60), "frozen")
