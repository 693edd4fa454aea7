"""Which spans compare judges, and which findings it holds back, on play written for each rule."""

import struct

import harness
import play
from compare_case import CompareCase, compare, pick
from running import START, START_COST, a_run, after, echoed

RUN = dict(hold="Run", forward="WalkForward")
OTHER = 0x50000002
READY, CROUCH = 0x03, 0x12


def faults(messages):
    return {line["kind"] for line in pick(compare(messages), "finding", severity="fault")}


def checked(source, topic="path"):
    """How many spans were judged, and why the others were not."""
    line, = pick(compare(source), "check", topic=topic)
    return line["checked"], [each["reason"] for each in line["reasons"]]


def standing(*then):
    return play.in_order([play.entering(), play.keys(1, START), *then])


def staying(t, identity, autonomous, posture=READY):
    """An UpdateMotion for a body that keeps its place."""
    return play.news(t, play.UPDATE_MOTION, struct.pack("<IHHHBxBBHIHxx", identity, 1, 1, 0,
                                                        autonomous, 0, 0, 0x3D, 2, posture))


class Judged(CompareCase):
    def test_rest_is_not_counted_and_a_turn_that_does_not_happen_is(self):
        self.assertEqual(checked(standing(play.position(2.013, START))), (0, []))
        self.assertEqual(checked(standing(play.keys(2, START, turn="TurnRight"),
                                          play.keys(3.013, START))), (1, []))

    def test_a_jump_that_ends_where_it_began_is_no_rest(self):
        self.assertEqual(checked(standing(play.jump(5, START, (0, 0, 5)), play.position(8, START)),
                                 "flight"), (1, []))

    def test_a_fall_is_not_judged(self):
        fall = a_run(2) + [play.keys(7.5, after(2.5).moved(0j, -1), False, **RUN),
                           play.position(8.013, after(3).moved(0j, -4))]
        count, reasons = checked(echoed(fall))
        self.assertEqual(count, 2)
        self.assertCountEqual(reasons, ["it was in the air, or may still have been skidding",
                                        "it was falling"])

    def test_nor_is_the_path_of_a_client_whose_reports_are_at_fault(self):
        paths = [self.folder / f"{fault}.pcap" for fault in ("raw-state", "contact")]
        for path in paths:
            harness.run("simulate", "--instant", "--fault", path.stem, "--record", path)
        cut_short = play.in_order(echoed(a_run()) + [
            play.action(5.5, play.MOVE_TO_STATE, bytes(8)), play.keys(6.5, after(1.5), **RUN)])
        for source in (*paths, cut_short):
            self.assertIn("its keys or its contact byte are at fault", checked(source)[1])

    def test_a_runner_on_a_slope_is_judged_again_some_seconds_after_a_jump(self):
        def climbing(seconds):
            return echoed(standing(
                play.jump(2, START, (0, 0, 5)), play.position(3.1, START),
                play.keys(3.2, START, **RUN), play.running(3.201, 1.05),
                *(play.position(3.2 + t, START.moved(6j * t, 0.1 * t)) for t in range(1, seconds))))
        self.assertEqual(faults(climbing(8)), set())
        self.assertEqual(faults(climbing(16)), {"speed-mismatch"})

    def test_a_stall_is_told_though_the_capture_ends_before_its_cause_shows(self):
        halted = a_run(3) + [play.keys(10, after(3), **RUN)]
        self.assert_finds(compare(echoed(halted)), "blocked", 10, 11, "note")

    def test_a_note_of_a_stall_does_not_wait_for_the_next_keys(self):
        halted = a_run(3) + [play.position(9, after(3)), play.keys(12, after(3), hold="Run")]
        self.assert_finds(compare(echoed(halted)), "blocked", 9, 9, "note")

    def test_no_wall_stops_a_turn_so_a_body_that_does_neither_is_not_blocked(self):
        for keys, count in (({}, 1), ({"turn": "TurnRight"}, 0)):
            still = standing(play.keys(5, START, **RUN, **keys), play.running(5.001, 1.05),
                             play.keys(6.013, START))
            self.assertEqual(len(pick(compare(still), "finding", kind="blocked")), count)

    def test_a_keys_turn_is_a_clock_for_the_link_and_the_mouses_is_not(self):
        times = (6.001, 7.0, 8.16, 9.013, 10.0)
        by_key = standing(play.keys(5, START, turn="TurnRight"), *(
            play.position(t, START.moved(0j, turn=85.94 * round(t - 5))) for t in times))
        by_mouse = a_run(0) + [play.position(t, after(round(t - 5)).moved(0j, turn=t % 2))
                               for t in times]
        for messages, count in ((by_key, 1), (echoed(by_mouse), 0)):
            self.assertEqual(len(pick(compare(messages), "remark", topic="link-noise")), count)

    def test_noise_is_remarked_on_only_once_it_is_measured(self):
        for seconds, count in ((3, 0), (9, 1)):
            on_the_second = [each for each in a_run(seconds) if each.t % 1 == 0]
            self.assertEqual(len(pick(compare(on_the_second), "remark", topic="link-noise")), count)


class Jumps(CompareCase):
    def drifting(self, metres, *before, turn=0):
        return standing(*before, play.jump(5, START, (0, 0, 5)),
                        play.position(7.013, START.moved(metres, turn=turn)))

    def test_the_mouse_cannot_move_a_body_that_jumps_on_the_spot(self):
        self.assertEqual(faults(self.drifting(1, turn=40)), {"airborne-drift"})

    def test_a_change_of_stance_may_nudge_it(self):
        stance = play.keys(4, START, style="Magic")
        self.assertEqual(faults(self.drifting(0.4)), {"airborne-drift"})
        self.assertEqual(faults(self.drifting(0.4, stance)), set())
        self.assertEqual(faults(self.drifting(1, stance)), {"airborne-drift"})

    def test_and_so_may_an_animation_that_the_server_began_long_before(self):
        animated = staying(1.5, play.PLAYER, autonomous=0, posture=CROUCH)
        self.assertEqual(faults(self.drifting(0.4, animated)), set())
        self.assertEqual(faults(self.drifting(1, animated)), {"airborne-drift"})

    def test_a_wrong_pace_does_not_account_for_a_standing_jumps_drift(self):
        end = after(6, 1.3).moved(0.9j)
        messages = a_run(6, 1.3, relayed=1.05) + [
            play.keys(11.01, after(6.01, 1.3), hold="Run"), play.position(12.1, end),
            play.jump(15, end, (0, 0, 5)), play.position(17, end.moved(1))]
        self.assertEqual(faults(echoed(messages)), {"speed-mismatch", "airborne-drift"})


class OtherPlayers(CompareCase):
    def notes(self, step):
        """Of a player that is relayed as running north, and goes `step` each second."""
        places = [START, after(1), *(after(2).moved(step * t) for t in range(8))]
        messages = [play.entering(), play.update_position(1, START, 1, identity=OTHER),
                    staying(2, OTHER, autonomous=1), play.running(5, 1.0, 2, identity=OTHER),
                    *(play.update_position(5 + t, place, 2 + t, identity=OTHER)
                      for t, place in enumerate(places))]
        lines = compare(play.in_order(messages))
        self.assert_no_fault(lines)
        self.assertEqual([line["checked"] for line in pick(lines, "check", topic="path")], [0])
        return {line["kind"] for line in pick(lines, "finding")}

    def test_only_what_its_own_client_could_cause_is_worth_a_note(self):
        for step, expected in ((4j, set()), (6j, {"speed-mismatch"}), (0j, {"blocked"}),
                               (1.56 + 4j, {"undeclared-sidestep"}), (4, set())):
            with self.subTest(step):
                self.assertEqual(self.notes(step), expected)


class OneMistakeIsNamed(CompareCase):
    def unsent_release(self, *then):
        """A runner stands from t = 8 with its key down on the wire, and runs from 10 to 13."""
        def resumed(seconds):
            return after(3 + seconds).moved(-1j * START_COST)
        end = resumed(3).moved(0.8j)
        messages = a_run(3) + [play.position(9, after(3)), play.keys(10, after(3), **RUN),
                               play.position(11, resumed(1)), play.position(12, resumed(2)),
                               play.keys(13, resumed(3), hold="Run"), play.position(14.013, end)]
        return echoed(messages + [make(end) for make in then])

    def test_a_run_rate_that_the_server_left_out_is_no_fault_of_the_clients(self):
        self.assertEqual(faults(echoed(a_run(6, 1.3, relayed=1.0))), {"relay-mismatch"})

    def test_an_unsent_key_accounts_for_a_later_leap(self):
        leap = self.unsent_release(lambda end: play.position(20, end.moved(3 + 4j)))
        self.assertEqual(faults(leap), {"unsent-key"})

    def test_and_for_a_moving_jump_that_goes_astray(self):
        astray = self.unsent_release(lambda end: play.keys(20, end, **RUN),
                                     lambda _: play.running(20.001, 1.0, 2),
                                     lambda end: play.jump(20.01, end, (0, 4, 4.9)),
                                     lambda end: play.position(21.1, end.moved(-3j)))
        self.assertEqual(faults(astray), {"unsent-key"})
        self.assertEqual(faults(play.in_order([each for each in astray if not 0 < each.t < 14])),
                         {"airborne-drift"})
