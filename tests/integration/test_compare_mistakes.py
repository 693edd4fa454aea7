"""compare names a mistake in positions: the reference ones, and others planted in other play."""

import math
import struct

import harness
import planting
import play
from compare_case import DAT, CompareCase, compare, pick
from running import START, START_COST, a_run, after, echoed

SHARED = harness.SHARED
AMONG, HILLS = "0xA9B50024,92,100", "0x40400024,96,95"  # starts: among obstacles, and on hills
RUN = dict(hold="Run", forward="WalkForward")


def faults(source, *options):
    lines = compare(source, "--filter", "type == finding", *options)
    return {line["kind"] for line in pick(lines, "finding", severity="fault")}


class MistakeCase(CompareCase):
    def assert_names(self, path, names, *options, besides=frozenset()):
        """Each mistake, planted throughout, gives its kind and no fault of another."""
        healthy = planting.messages_of(path)
        for name in names:
            plant, kind = planting.MISTAKES[name]
            with self.subTest(name, play=path.name):
                copy = [play.Message(each.t, each.to_server, each.data[:]) for each in healthy]
                found = faults(plant(copy), *options) - besides
                self.assertTrue(found == {kind} if kind else found, found)


def all_but(*names):
    return [name for name in planting.MISTAKES if name not in names]


@harness.needs_shared
class Reference(MistakeCase):
    def test_each_gives_its_kind_and_no_fault_of_another(self):
        for name, kind, evidence in (
                ("mistakes/heading-mirrored", "facing", {"change": "mirrored"}),
                ("mistakes/release-not-sent", "unsent-key", {"key": "release"}),
                ("cases/clients/runs-backwards", "facing", {}),
                ("cases/clients/tapped-sidestep", "undeclared-sidestep", {"side": "right"})):
            with self.subTest(name):
                found = self.assert_finds(compare(SHARED / f"{name}.pcap"), kind, 0, 60)
                self.assertLessEqual(evidence.items(), found["evidence"].items())

    def test_no_start_or_stop_is_a_note(self):
        self.assert_finds(compare(SHARED / "mistakes/no-start-or-stop.pcap"), "gait", 0, 60, "note")

    def test_stuck_on_stairs(self):
        lines = compare(SHARED / "cases/clients/stuck-on-stairs.pcap", "--dat", DAT)
        found = self.assert_finds(lines, "blocked", 0, 60)
        self.assertIn(found["evidence"]["drawn_only"][0]["part"], found["summary"])

    def test_a_jump_on_the_spot(self):
        lines = compare(SHARED / "cases/clients/jump-on-the-spot.pcap", "--dat", DAT)
        self.assert_no_fault(lines)
        self.assertEqual(pick(lines, "finding", kind="airborne-drift"), [])

    def test_outdoors(self):
        self.assert_names(SHARED / "retail/outdoors.pcap",
                          all_but("sidestep-swapped", "sidestep-omitted"))

    def test_indoors(self):
        turns = ["mirrored", "turned-90", "turned-180", "turned-35", "axes-swapped", "y-negated",
                 "angle-not-halved", "heading-frozen", "turns-fast", "turns-slow", "leaps",
                 "run-key-omitted", "releases-unsent"]
        self.assert_names(SHARED / "retail/dungeon.pcap",
                          [*turns, "fast", "feet", "crawls", "frozen", "forward-omitted"])
        self.assert_names(SHARED / "retail/stairs-and-teleports.pcap",
                          [*turns, "climbs", "stops-dropped", "stop-unsent"])

    def test_against_turbines_server(self):
        self.assert_names(SHARED / "turbine/academy.pcap",
                          ["mirrored", "turned-35", "fast", "slow", "turn-swapped", "stop-dropped",
                           "frozen"], besides={"snap-back"})

    def test_with_game_data(self):
        for name in ("flat", "bumpy"):
            self.assert_names(SHARED / f"oracle/played/{name}.pcap",
                              ["mirrored", "turned-180", "fast", "slow", "sidestep-omitted",
                               "forward-omitted", "leaps"], "--dat", DAT)

    def test_what_follows_from_a_named_mistake_is_not_named_again(self):
        played = SHARED / "oracle/played"
        self.assert_names(played / "flat.pcap", ["y-negated"], "--dat", DAT)
        self.assert_names(played / "flat.pcap", ["stops-dropped"], "--dat", DAT,
                          besides={"cadence"})
        self.assert_names(played / "obstacles.pcap", ["turns-slow"], "--dat", DAT)
        for name, mistake in (("flat", "frozen"), ("obstacles", "crawls")):
            plant, _ = planting.MISTAKES[mistake]
            self.assertEqual(faults(plant(planting.messages_of(played / f"{name}.pcap")),
                                    "--dat", DAT), {"blocked"})

    def test_in_a_few_seconds_of_movement(self):
        whole = self.folder / "first-login.pcap"
        harness.run("convert", SHARED / "retail/first-login-walk-jump.jsonl", whole)
        self.assert_names(whole, ["mirrored", "feet", "stop-dropped", "turn-swapped"])
        for name in ("retail/jumper.pcap", "cases/retail/walk-and-run.pcap"):
            self.assert_names(SHARED / name, ["stops-dropped"])

    def test_one_press_of_a_few_seconds_is_enough(self):
        for name in ("pair-WC-fifo-run", "pair-XZ-lifo-walk", "one-C-run", "pair-CD-fifo-run"):
            self.assert_names(SHARED / f"sweep/keys/{name}.pcap",
                              ["sidestep-omitted", "sidestep-swapped", "fast"])

    def faults_of_wandering(self, start, seed, seconds, *options):
        capture = self.folder / "wander.pcap"
        harness.run("simulate", "--instant", "--record", capture, "--force", "--scenario", "wander",
                    "--duration", seconds, "--seed", seed, "--dat", DAT, "--start", start, *options)
        return faults(capture, "--dat", DAT)

    def test_hours_among_obstacles_have_no_fault(self):
        for seed in (14, 17):
            self.assertEqual(self.faults_of_wandering(AMONG, seed, 3600), set())

    def test_nor_has_play_that_a_hair_decides(self):
        link = ("--loss", 2, "--delay", 40, "--jitter", 15)
        for what, start, seed, seconds, options in (
                ("a skid after flying off a step", AMONG, 9017, 620, ()),
                ("a skid after hops uphill", HILLS, 9080, 1240, ()),
                ("a skid that is caught on a bank", HILLS, 9093, 380, ()),
                ("a standing jump that is reported in mid-skid", HILLS, 9238, 3080, ()),
                ("a run along the crease of a cell", HILLS, 9229, 990, ()),
                ("a run that wavers over the crease", HILLS, 9260, 1640, ()),
                ("a stride that only touches a high step", AMONG, 9089, 385, ()),
                ("a slide along a step that ours climbs", AMONG, 9017, 2895, ()),
                ("keys that come up in the fall off a step", AMONG, 20091, 2820,
                 (*link[:-1], 30)),
                ("a body wedged along a wall", AMONG, 9171, 750, link),
                ("a jump from against a ledge", AMONG, 9086, 725, link)):
            with self.subTest(what):
                self.assertEqual(self.faults_of_wandering(start, seed, seconds, *options), set())

    def test_a_body_that_is_stuck_among_obstacles_has_one_fault(self):
        for seed, kind in (1, "blocked"), (3, "unexplained"):
            self.assertEqual(self.faults_of_wandering(AMONG, seed, 120, "--fault", "blocked"),
                             {kind})

    def test_going_downhill_excuses_no_wrong_pace_or_sidestep(self):
        for kind, seeds in ("speed-mismatch", range(1, 9)), ("undeclared-sidestep", [44]):
            for seed in seeds:
                self.assertIn(kind, self.faults_of_wandering(HILLS, seed, 90, "--fault", kind),
                              seed)


class Simulated(MistakeCase):
    def test_in_the_open(self):
        capture = self.folder / "wander.pcap"
        harness.run("simulate", "--instant", "--scenario", "wander", "--duration", 120, "--seed", 1,
                    "--record", capture)
        self.assert_names(capture, all_but())

    def test_several_drifting_jumps_are_one_cause(self):
        cause, = pick(compare(harness.PCAPS / "jump-drift.pcap"), "cause", kind="airborne-drift")
        self.assertEqual(cause["count"], cause["evidence"]["jumps"])
        self.assertGreater(cause["count"], 1)


class Halts(CompareCase):
    """A runner stops at t = 8 with its key down on the wire, and stands until t = 10."""

    def halted(self, *then, before=()):
        run = a_run(3) + [play.position(9, after(3)), *before]
        return echoed(play.in_order(run + list(then)))

    def test_the_same_key_again_and_straight_on_is_an_unsent_release(self):
        lines = compare(self.halted(play.keys(10, after(3), **RUN),
                                    play.position(11, after(4).moved(-1j * START_COST))))
        found = self.assert_finds(lines, "unsent-key", 11, 11)
        self.assertAlmostEqual(found["evidence"]["seconds"], 2, places=2)

    def test_the_same_key_again_against_a_wall_is_not(self):
        self.assert_finds(compare(self.halted(play.keys(10, after(3), **RUN),
                                              play.keys(11, after(3), hold="Run"))),
                          "blocked", 9, 11, "note")

    def test_nor_is_a_creature_that_steps_aside(self):
        creature = play.update_position(7, after(3).moved(1j), 1, identity=0x80000001)
        self.assert_no_fault(compare(self.halted(
            play.keys(10, after(3), **RUN), play.position(11, after(4)), before=[creature])))

    def test_a_creature_is_in_the_way_within_three_metres(self):
        for metres, is_near in ((2.5, True), (3.5, False)):
            creature = play.update_position(7, after(3).moved(metres), 1, identity=0x80000001)
            lines = compare(self.halted(play.keys(10, after(3), hold="Run"), before=[creature]))
            found = self.assert_finds(lines, "blocked", 9, 10, "note")
            self.assertEqual("a creature" in found["summary"], is_near)

    def test_a_swap_of_keys_counts_from_a_client_that_sends_one_change_at_a_time(self):
        turn = [play.keys(10, after(3), hold="Run", turn="TurnRight"),
                play.keys(10.5, after(3).moved(0j, turn=64), hold="Run")]
        taps = [play.keys(t + step, START, hold="Run", **keys) for t in (2, 3, 4)
                for step, keys in ((0, {"turn": "TurnLeft"}), (0.001, {}))]
        self.assertEqual(faults(self.halted(*turn)), set())
        self.assertEqual(faults(self.halted(*turn, before=taps)), {"unsent-key"})


class Gaps(CompareCase):
    def standing(self, *poses):
        return play.in_order([play.entering(), play.keys(1, START),
                              *(play.position(2.013 + t, pose) for t, pose in enumerate(poses))])

    def test_a_leap_is_unexplained_and_a_nudge_is_not(self):
        found = self.assert_finds(compare(self.standing(START.moved(3 + 4j))), "unexplained", 2, 3)
        self.assertEqual(found["evidence"]["distance"], 5)
        self.assert_no_finding(compare(self.standing(START.moved(0.6 + 0.8j))))

    def test_in_height(self):
        for rise, expected in ((3, {"unexplained"}), (1, set()), (-8, set()),
                               (-40, {"unexplained"})):
            with self.subTest(rise):
                self.assertEqual(faults(self.standing(START.moved(0j, rise))), expected)

    def test_a_body_may_skid_on_after_a_drop_but_not_sideways_or_on_the_level(self):
        for drop, skid, is_fault in ((0.7, 1.3j, False), (0, 1.3j, True), (0.7, 2.3, True)):
            edge = after(3).moved(0j, -drop)
            messages = a_run(2) + [play.keys(8, edge, hold="Run"),
                                   play.position(9, edge.moved(0.79j + skid))]
            with self.subTest(drop=drop, skid=skid):
                self.assertEqual(bool(faults(echoed(messages))), is_fault)

    def test_a_fall_does_not_excuse_the_climb_back(self):
        self.assertEqual(faults(self.standing(START.moved(0j, -8), START)), {"unexplained"})

    def test_a_leap_while_coasting_is_no_matter_of_pace(self):
        messages = a_run(4) + [play.keys(9.01, after(4.01), hold="Run"),
                               play.position(10, after(4).moved(25j))]
        play.plant(messages, 5, 9, lambda travel, *_: travel * 1.02)
        self.assertEqual(faults(echoed(messages)), {"unexplained"})

    def test_a_place_outside_its_cell_is_no_leap_as_well(self):
        here = play.Pose(0xA9B40001, 10, 10, 94.005)
        there = play.Pose(0xA9B40001, 100, 10, 94.005)
        self.assertEqual(faults(play.in_order([play.entering(), play.keys(1, here),
                                               play.position(2.013, there),
                                               play.position(3.02, there)])), {"wrong-cell"})

    def test_no_walls_stand_all_around(self):
        for headings, expected in (((0, 45, 90, 135, 180), set()),
                                   ((0, 90, 180, 270), {"unexplained"})):
            messages = [play.entering(), play.running(0.5, 1.0)]
            for number, heading in enumerate(headings):
                pose = START.moved(0j, turn=heading + 10)
                messages += [play.keys(1 + 4 * number, pose, hold="Run"),
                             play.keys(2 + 4 * number, pose, **RUN),
                             play.keys(4 + 4 * number, pose, hold="Run")]
            with self.subTest(headings):
                self.assertEqual(faults(echoed(messages)), expected)


class Paces(CompareCase):
    def test_the_least_mismatch_that_a_long_run_shows(self):
        for rate, expected in ((1.03, set()), (1.06, {"speed-mismatch"}), (0.97, set()),
                               (0.94, {"speed-mismatch"})):
            with self.subTest(rate):
                self.assertEqual(faults(echoed(a_run(12, 1.05 * rate, relayed=1.05))), expected)

    def test_a_mistake_counts_again_after_a_pause(self):
        for pause, count in ((0, 1), (3, 2)):
            messages = a_run(10 + pause, 1.05)
            for start, end in ((6, 10), (10 + pause, 15 + pause)):
                play.plant(messages, start, end, lambda travel, *_: travel * 1.2)
            cause, = pick(compare(echoed(messages)), "cause", kind="speed-mismatch")
            self.assertEqual(cause["count"], count)

    def test_retails_slide_may_double_a_sidestep_but_only_after_a_turn(self):
        turn = play.keys(6, after(1), **RUN, sidestep="SideStepRight", turn="TurnRight")
        messages = self.climbing(2 * 1.56 + 4j, 0, sidestep="SideStepRight")
        self.assertEqual(faults(messages), {"speed-mismatch"})
        self.assertEqual(faults(play.in_order([turn, *messages])), set())

    def climbing(self, step, rise, **keys):
        messages = [play.entering(), play.keys(1, START), play.keys(5, START, **RUN),
                    play.running(5.001, 1.0), play.keys(6, after(1), **RUN, **keys)]
        return echoed(messages + [play.position(6 + t, after(1).moved(step * t, rise * t))
                                  for t in range(1, 7)])

    def test_a_hill_slows_a_runner(self):
        grade = math.radians(22)
        step = 4j * math.cos(grade)**2
        self.assertEqual(faults(self.climbing(step, abs(step) * math.tan(grade))), set())
        self.assertEqual(faults(self.climbing(step, 0)), {"speed-mismatch"})

    def test_and_turns_one_aside(self):
        for rise, expected in ((0.8, set()), (0, {"speed-mismatch"})):
            with self.subTest(rise):
                self.assertEqual(faults(self.climbing(1.56 * 1.15 + 3.9j, rise,
                                                      sidestep="SideStepRight")), expected)

    def test_a_wrong_turn_is_the_clients_though_the_server_is_at_fault_too(self):
        harness.run("simulate", "--instant", "--duration", 60, "--record", self.folder / "t.pcap")
        messages = planting.messages_of(self.folder / "t.pcap")
        for report in planting.key_reports(messages):
            report.data[:] = report.data.replace(struct.pack("<I", play.COMMANDS["TurnRight"]),
                                                 struct.pack("<I", play.COMMANDS["TurnLeft"]))
        self.assertEqual(faults(messages), {"speed-mismatch", "relay-mismatch"})
