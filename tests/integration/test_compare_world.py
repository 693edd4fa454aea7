"""compare --dat: on ACE's trajectories as a client would report them, and in the test town."""

import struct

import captures
import harness
import play
from compare_case import DAT, CompareCase, compare, percentile, pick

PLAYED = harness.SHARED / "oracle" / "played"
TRAJECTORIES = harness.SHARED / "oracle" / "physics" / "trajectories"
TOWN = harness.BUILD / "tests" / "town"


def played(name):
    return play.as_played(TRAJECTORIES / f"{name}.jsonl")


def worst(lines):
    return max(line["error"]["xy"] for line in pick(lines, "sample"))


@harness.needs_shared
class ReferenceWorld(CompareCase):
    def test_the_played_captures(self):
        for path in sorted(PLAYED.glob("*.pcap")):
            with self.subTest(path.name):
                lines = compare(path, "--dat", DAT)
                samples = pick(lines, "sample", source="client")
                self.assertEqual(len(pick(lines, "unscored", source="client")), 1)
                self.assertLess(percentile([line["error"]["xy"] for line in samples], 0.9), 0.2)
                self.assertTrue(all(line["game_data"] for line in samples))
                self.assert_no_fault(lines)
                datagrams = captures.read_pcap(path.read_bytes())
                for seed in range(4):
                    self.assert_no_fault(compare(play.jittered(datagrams, seed, seed % 2), "--dat",
                                                 DAT))

    def test_no_trajectory_has_a_fault(self):
        for path in sorted(TRAJECTORIES.glob("*.jsonl")):
            with self.subTest(path.stem):
                self.assert_no_fault(compare(play.as_played(path), "--dat", DAT))

    def test_walls_and_skids_are_no_faults_without_the_data_either(self):
        for pattern in ("wall_*", "slopejump_*", "arch_*", "pillar_*", "steep_*", "indoor_*"):
            for path in sorted(TRAJECTORIES.glob(pattern)):
                with self.subTest(path.stem):
                    found = pick(compare(play.as_played(path)), "finding", severity="fault")
                    # The reference gait has no starts or stops, so its speeds are not retail's.
                    self.assertEqual([line for line in found if line["kind"] != "speed-mismatch"],
                                     [])

    def test_the_motion_table_comes_from_create_object(self):
        messages = played("framed_walk")
        self.assertLess(worst(compare(messages, "--dat", DAT)), 0.05)
        undescribed = [each for each in messages if each.opcode != 0xF745]
        self.assertGreater(worst(compare(undescribed, "--dat", DAT)), 0.4)

    def test_blocked_names_the_shape(self):
        for name, kind in (("wall_90", "bsp"),
                           ("cylstair_cylinders_by_wall_run", ("cylinder", "bsp")),
                           ("pillar_head_on", "cylinder")):
            with self.subTest(name):
                found = self.assert_finds(compare(played(name), "--dat", DAT), "blocked", 0, 99,
                                          "note")
                self.assertIn(found["evidence"]["shape"]["kind"], kind)
                self.assertIn(found["evidence"]["shape"]["id"], found["summary"])
                normal = found["evidence"]["normal"]
                self.assertAlmostEqual(sum(part**2 for part in normal.values()), 1, delta=0.01)

    def test_stopping_at_steps_that_are_only_drawn_is_a_fault(self):
        messages = played("cylstair_drawn_only_walk")
        stop = play.reports(messages)[0].pose.moved(-0.3)
        for report in play.reports(messages)[2:]:
            report.pose = stop
        messages = [each for each in messages if each.opcode != play.UPDATE_POSITION]
        found = self.assert_finds(compare(messages, "--dat", DAT), "blocked", 0, 99)
        self.assertIn(found["evidence"]["drawn_only"][0]["part"], found["summary"])

    def test_a_drift_on_a_slope_is_told_from_the_skid(self):
        clean = played("slopejump_slope20_standing_h090")
        self.assert_no_finding(compare(clean, "--dat", DAT))
        launch, end = next(each for each in clean
                           if each.opcode == play.JUMP), play.reports(clean)[-1]
        downhill = end.pose.world() - launch.pose.world()
        messages = [each for each in clean if each.t <= launch.t] + [end]
        end.pose = end.pose.moved(1j * downhill / abs(downhill))
        evidence = self.assert_finds(compare(messages, "--dat", DAT), "airborne-drift", 0,
                                     9)["evidence"]
        self.assertAlmostEqual(evidence["drift"], 1, delta=0.02)
        self.assertAlmostEqual(evidence["skid"], 1.33, delta=0.15)
        self.assertAlmostEqual(evidence["slope"], 20.4, delta=0.2)
        self.assertAlmostEqual(evidence["angle_to_slope"], 90, delta=2)

    def test_a_sidestep_left_off_the_wire(self):
        for name in ("flat_diagonal_run", "flat_arc_diagonal", "flat_strafe_left_run"):
            with self.subTest(name):
                messages = play.as_played(TRAJECTORIES / f"{name}.jsonl", omit="sidestep")
                self.assert_finds(compare(messages, "--dat", DAT), "undeclared-sidestep", 1, 9)

    def test_reports_that_stall_on_the_way_are_no_fault(self):
        for path in sorted(PLAYED.glob("*.pcap")):
            for first in range(4):
                messages = play.load(path)
                for report in play.reports(messages)[first::9]:
                    for each in messages[messages.index(report):]:
                        each.t = max(each.t, report.t + 0.3 * (each is report))
                with self.subTest(path.name, first=first):
                    self.assert_no_fault(compare(messages, "--dat", DAT))

    def test_hopping_from_crest_to_crest_is_no_fault(self):
        capture = self.folder / "hills.pcap"
        harness.run("simulate", "--instant", "--record", capture, "--scenario", "wander",
                    "--duration", 1500, "--seed", 22, "--dat", DAT, "--start", "0x40400024,96,95")
        harness.run("compare", capture, "--dat", DAT, "--fail-on", "fault", "--quiet")

    def test_a_running_jump_that_veers(self):
        messages = play.load(PLAYED / "flat.pcap")
        launch = next(each for each in messages if each.is_report and each.opcode == play.JUMP
                      and struct.unpack_from("<f", each.data, 20)[0] > 5)
        after = next(each for each in play.reports(messages) if each.t > launch.t)
        play.plant(messages, launch.t, after.t, lambda travel,
                   *_: travel + 1j * travel / abs(travel))
        self.assert_finds(compare(messages, "--dat", DAT), "airborne-drift", launch.t, launch.t + 3)

    def test_each_switch_turns_its_mechanism_off(self):
        for switch, name in (("--no-sweep", "wall_90"), ("--no-step-down", "stairs_down_run"),
                             ("--no-edge-slide", "ledge_3m")):
            with self.subTest(switch):
                normal, switched = (
                    [line["predicted"]
                     for line in pick(compare(played(name), "--dat", DAT, *more), "sample")]
                    for more in ((), (switch,)))
                self.assertNotEqual(normal, switched)

    def test_a_trace_leads_up_to_each_sample_and_changes_nothing(self):
        lines = compare(played("wall_45"), "--dat", DAT, "--trace")
        self.assertEqual(lines[0]["type"], "header")
        self.assertEqual([line for line in lines if line["type"] != "sweep"],
                         compare(played("wall_45"), "--dat", DAT))
        self.assertTrue(any("hit" in line for line in pick(lines, "sweep")))
        for sweep, line in zip(lines, lines[1:]):
            if sweep["type"] == "sweep" and line["type"] != "sweep":
                self.assertEqual((sweep["packet"], sweep["object"]),
                                 (line["packet"], line["object"]))
                self.assertAlmostEqual(sweep["result"]["x"], line["predicted"]["x"], places=4)

    def test_a_trace_keeps_to_the_span(self):
        whole, cut = (pick(compare(played("wall_45"), "--dat", DAT, "--trace", *span), "sweep")
                      for span in ([], ["--from", 1.5, "--to", 2.4]))
        self.assertEqual(cut, [line for line in whole if 1.5 <= line["t"] <= 2.4])
        self.assertTrue(0 < len(cut) < len(whole))

    def test_the_table_counts_what_was_predicted_without_the_files(self):
        sample = harness.PCAPS / "jump.pcap"
        lacking = pick(compare(sample, "--dat", TOWN), "sample", game_data=False)
        self.assertIn(f"a cell or a floor there: {len(lacking)}\n",
                      harness.run("compare", sample, "--dat", TOWN).stdout)
        self.assertNotIn("game data", harness.run("compare", sample).stdout)
        self.assertIn("within --from", harness.run("compare", sample, "--from", 500).stdout)

    def test_a_cell_that_the_files_lack_is_named_once_and_compared_without(self):
        start = play.Pose(0x77770100, 1, 1, 0.005)
        lines = compare([play.keys(t, start) for t in (1, 2, 3)], "--dat", DAT)
        self.assertEqual(["client_cell_1.dat" in line["cause"] for line in pick(lines, "error")],
                         [True])
        self.assertEqual([line["game_data"] for line in pick(lines, "sample")], [False, False])


class Door(CompareCase):
    DOOR, PHYSICS_BSP, ETHEREAL = 0x75050001, 0x10000, 0x4
    BEFORE = play.Pose(0x50500013, 60, 53.5, 20.005)

    def pushing(self, *news, entered=True, at=BEFORE):
        """A player runs at the house's doorway for three seconds, and gets nowhere."""
        messages = [play.entering()] if entered else []
        messages += [play.keys(1, at), *news, play.keys(5, at, hold="Run", forward="WalkForward"),
                     play.running(5.001, 1.0), play.keys(8, at)]
        return compare(play.in_order(messages), "--dat", TOWN)

    def door(self):
        return play.create_object(2, self.DOOR, 0x02000011, play.Pose(0x50500100, 60, 54.15, 20),
                                  self.PHYSICS_BSP, 0x09000010)

    def test_a_shut_door_is_named(self):
        found = self.assert_finds(self.pushing(self.door()), "blocked", 8, 8, "note")
        self.assertEqual(found["evidence"]["shape"]["object"], "0x75050001")
        self.assertEqual(found["evidence"]["normal"], {"x": 0, "y": -1, "z": 0})

    def test_an_open_or_deleted_door_stops_nobody(self):
        for change in (play.set_state(3, self.DOOR, self.PHYSICS_BSP | self.ETHEREAL),
                       play.news(3, 0xF747, struct.pack("<IHxx", self.DOOR, 1))):
            self.assert_finds(self.pushing(self.door(), change), "blocked", 8, 8)

    def test_data_with_no_floor_there_cannot_say(self):
        found = self.assert_finds(self.pushing(at=self.BEFORE.moved(-9j, rise=3)), "blocked", 8, 8,
                                  "note")
        self.assertIn("the game data has no floor there", found["summary"])

    def test_what_was_not_seen_or_may_have_moved_is_an_excuse(self):
        self.assert_finds(self.pushing(entered=False), "blocked", 7, 7, "note")
        creature = play.update_position(2, self.BEFORE.moved(1.5), 1, identity=0x80000001)
        self.assert_finds(self.pushing(creature), "blocked", 8, 8, "note")

    def test_a_door_holds_a_body_only_where_it_stopped_it(self):
        away = self.BEFORE.moved(-0.25j, turn=180)
        lines = self.pushing(self.door(), play.keys(9, away),
                             play.keys(12, away, hold="Run", forward="WalkForward"),
                             play.keys(15, away))
        self.assertEqual([line["severity"] for line in pick(lines, "finding", kind="blocked")],
                         ["note", "fault"])

    def test_keys_do_nothing_in_portal_space(self):
        self.assert_no_finding(self.pushing(play.set_state(2, play.PLAYER, 0x4000)))


class HaltInTheOpen(CompareCase):
    """A player runs south from the house, and stands from t = 7 with its key down on the wire."""

    RUN = dict(hold="Run", forward="WalkForward")

    def south(self, metres):
        return Door.BEFORE.moved(-1j * metres, turn=180)

    def faults(self, *then):
        messages = [play.entering(), play.keys(1, self.south(0)),
                    play.keys(5, self.south(0), **self.RUN), play.running(5.001, 1.0),
                    play.position(6, self.south(3.17)), play.position(7, self.south(7.17)), *then]
        lines = compare(play.in_order(messages), "--dat", TOWN)
        return {line["kind"] for line in pick(lines, "finding", severity="fault")}

    def test_a_stall_that_proves_to_be_an_unsent_release_is_not_blocked_too(self):
        self.assertEqual(self.faults(play.position(8, self.south(7.17)),
                                     play.keys(9, self.south(7.17), **self.RUN),
                                     play.position(10, self.south(10.34))), {"unsent-key"})

    def test_the_way_is_not_clear_with_a_creature_near(self):
        swap = play.keys(8, self.south(7.17), hold="Run", turn="TurnRight")
        creature = play.update_position(6.5, self.south(8), 1, identity=0x80000001)
        self.assertEqual(self.faults(swap), {"unsent-key"})
        self.assertEqual(self.faults(swap, creature), set())

    def test_nor_over_a_link_so_noisy_that_our_body_may_not_have_come_as_far(self):
        bunch = play.position(7.001, self.south(8.17))
        swap = play.keys(8.5, self.south(8.17), hold="Run", turn="TurnRight")
        self.assertNotIn("unsent-key", self.faults(bunch, swap))
