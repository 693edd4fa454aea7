"""compare on the retail client's recordings: its accuracy, its silence on healthy play, and the
faults planted in them."""

import cmath
import collections
import math
import statistics
import struct

import captures
import harness
import play
from compare_case import CompareCase, compare, percentile, pick

RETAIL, FAULTS = harness.SHARED / "retail", harness.SHARED / "faults"
RUN = (66.1, 70.5)  # a straight run in outdoors.pcap
PLANTED = {
    "undeclared-sidestep": (*RUN, "fault"), "speed-mismatch": (*RUN, "fault"),
    "cadence": (*RUN, "fault"), "blocked": (*RUN, "note"), "airborne-drift": (518.1, 519.1,
                                                                              "fault"),
}
SEEDS = range(6)


def shaken(path):
    """The recording with 20 ms of jitter: in the file's order, and sorted again."""
    datagrams = captures.read_pcap(path.read_bytes())
    return [play.jittered(datagrams, seed, reorder=seed % 2) for seed in SEEDS]


def outdoors():
    return play.load(RETAIL / "outdoors.pcap")


def observed_drift(start):
    """The other player in observer.pcap is a metre further east from then on."""
    messages = play.load(RETAIL / "observer.pcap")
    for each in messages:
        if each.t > start and each.is_about(play.UPDATE_POSITION, 0x5000001E):
            struct.pack_into("<f", each.data, 16, struct.unpack_from("<f", each.data, 16)[0] + 1)
    return messages


def sideways(speed):
    return lambda travel, ahead, seconds: travel + ahead * -1j * speed * seconds


def scaled(factor):
    return lambda travel, ahead, seconds: travel * factor


@harness.needs_shared
class Accuracy(CompareCase):
    def test_the_player_outdoors(self):
        lines = [line for line in compare(RETAIL / "outdoors.pcap")
                 if line["type"] in ("sample", "unscored") and line["source"] == "client"]
        moving = [line for before, line in zip(lines, lines[1:])
                  if line.get("reason") != "server-control"
                  and any(before["reported"][axis] != line["reported"][axis] for axis in "xy")]
        errors = [line["error"] for line in moving if line["type"] == "sample"]
        self.assertGreaterEqual(len(errors), 55)
        self.assertEqual(len(errors), len(moving))
        self.assertLess(statistics.median(error["xy"] for error in errors), 0.02)
        self.assertLess(percentile([error["xy"] for error in errors], 0.9), 0.15)
        self.assertLess(percentile([abs(error["across"]) for error in errors], 0.9), 0.01)

    def test_the_creature(self):
        samples = pick(compare(RETAIL / "outdoors.pcap"), "sample", object="0x80000463")
        self.assertGreater(len(samples), 0.95 * 246)
        self.assertLess(statistics.median(line["error"]["xy"] for line in samples), 0.07)
        self.assertEqual({line["cause"] for line in samples}, {"update"})

    def test_another_players_jumps_land_where_they_began(self):
        samples = pick(compare(RETAIL / "observer.pcap"), "sample", object="0x5000001E")
        landings = [line["predicted"] for line in samples if 421.4 < line["t"] < 428]
        self.assertEqual([[round(pose[axis], 3) for axis in "xy"] for pose in landings],
                         [[10.739, -28.946]] * 2)
        self.assertTrue(all(abs(pose["z"]) < 0.1 for pose in landings), landings)

    def test_every_position_has_one_line(self):
        names = {"UpdatePosition": "server", "MoveToState": "client", "Jump": "client",
                 "AutonomousPosition": "client"}
        for path in sorted(RETAIL.iterdir()):
            with self.subTest(path.name):
                lines = compare(path, "--all")
                self.assertEqual(
                    [(line["packet"], line["source"]) for line in lines
                     if line["type"] in ("sample", "unscored")],
                    [(line["packet"], names[line["name"]]) for line in pick(lines, "message")
                     if line["name"] in names])

    def test_a_prediction_owes_nothing_to_its_own_report_or_later_ones(self):
        whole = {line["packet"]: line for line in pick(compare(outdoors()), "sample")}
        chosen = [number for number, line in whole.items() if line["travelled"] > 0.5][::12]
        self.assertGreater(len(chosen), 15)
        for number in chosen:
            messages = outdoors()[:number]
            last = messages[-1]
            at = last.pose_at + 4 if last.to_server else 16
            struct.pack_into("<f", last.data, at, struct.unpack_from("<f", last.data, at)[0] + 0.3)
            line = pick(compare(messages), "sample", packet=number)[0]
            self.assertEqual(line["predicted"], whole[number]["predicted"])
            self.assertNotEqual(line["error"], whole[number]["error"])

    def test_the_player_and_the_run_rate_are_learned_in_mid_session(self):
        for name, player, rate in (("dungeon", "0x5000000A", 1.41),
                                   ("stairs-and-teleports", "0x5000001D", 2.83)):
            samples = pick(compare(RETAIL / f"{name}.pcap"), "sample", source="client")
            self.assertEqual({line["object"] for line in samples}, {player})
            self.assertAlmostEqual(samples[-1]["run_rate"], rate, delta=0.02)

    def test_with_no_server_the_run_rate_is_learned_from_earlier_runs(self):
        lines = compare([each for each in play.load(RETAIL / "dungeon.pcap") if each.to_server])
        self.assert_no_fault(lines)
        self.assertTrue(pick(lines, "unscored", reason="run-rate-unknown", object="0x00000000"))
        self.assertAlmostEqual(pick(lines, "sample")[-1]["run_rate"], 1.41, delta=0.03)

    def test_the_skills_give_the_run_rate_before_the_server_does(self):
        lines = compare(RETAIL / "first-login-walk-jump.jsonl")
        self.assertEqual({line["run_rate"] for line in pick(lines, "sample", source="client")},
                         {1.9758})

    def test_the_causes_of_server_positions(self):
        lines = compare(RETAIL / "stairs-and-teleports.pcap")
        causes = collections.Counter(line["cause"] for line in lines if "cause" in line)
        self.assertEqual(causes, {"echo": 6, "teleport": 4})
        self.assertEqual(len(pick(lines, "unscored", source="client", reason="teleport")), 2)

    def test_free_run_adds_up_the_drift_and_finds_the_same(self):
        anchored, free = (compare(FAULTS / "speed-mismatch.pcap", *options)
                          for options in ((), ("--free-run",)))
        errors = [[line["error"]["xy"] for line in pick(lines, "sample", source="client")
                   if 70.3 < line["t"] < 70.4] for lines in (anchored, free)]
        self.assertLess(errors[0][0], 1)
        self.assertGreater(errors[1][0], 2.5)
        self.assertEqual(pick(free, "finding"), pick(anchored, "finding"))


@harness.needs_shared
class HealthyPlay(CompareCase):
    def test_no_finding_but_for_the_echoes_that_two_excerpts_lack(self):
        for path in [*sorted(RETAIL.iterdir()), *sorted(harness.SHARED.glob("captures/*.pcap"))]:
            with self.subTest(path.name):
                lines = compare(path)
                lacks_echoes = path.stem in ("dungeon", "stairs-and-teleports")
                found = [(line["kind"], line["severity"]) for line in pick(lines, "finding")]
                self.assertEqual(found, [("missing-relay", "note")] * lacks_echoes)
                self.assertEqual(pick(lines, "error"), [])

    def test_no_fault_with_jitter(self):
        for path in [*sorted(RETAIL.glob("*.pcap")), FAULTS / "declared-sidestep.pcap"]:
            with self.subTest(path.name):
                for source in [path, *shaken(path)]:
                    self.assert_no_fault(compare(source))

    def test_no_fault_wherever_a_capture_begins(self):
        for name in ("outdoors", "dungeon", "stairs-and-teleports", "jumper"):
            messages = play.load(RETAIL / f"{name}.pcap")
            for first in range(7, len(messages), len(messages) // 9):
                with self.subTest(name, first=first):
                    self.assert_no_fault(compare(messages[first:]))

    def test_no_fault_when_datagrams_are_lost(self):
        for name in ("outdoors", "dungeon", "stairs-and-teleports", "jumper", "observer"):
            datagrams = captures.read_pcap((RETAIL / f"{name}.pcap").read_bytes())
            for every in (3, 7, 10):
                with self.subTest(name, every=every):
                    self.assert_no_fault(compare(
                        [each for number, each in enumerate(datagrams) if (number + 1) % every]))

    def test_sliding_along_a_wall_is_no_sidestep(self):
        for degrees in (5, -15, 25, -45):
            angle = math.radians(degrees)
            slide = scaled(math.cos(angle) * cmath.exp(1j * angle))
            with self.subTest(degrees):
                self.assert_no_fault(compare(play.plant(outdoors(), *RUN, slide)))

    def test_a_hitch_that_moves_a_metre_into_the_next_span(self):
        for slide in (0, 20):
            angle = math.radians(slide)
            messages = play.plant(outdoors(), 67.1, 68.2, lambda travel, ahead, _: travel - ahead)
            play.plant(messages, 68.1, 69.2, lambda travel, ahead, _: travel + ahead)
            play.plant(messages, 68.1, 70.4, scaled(math.cos(angle) * cmath.exp(1j * angle)))
            self.assert_no_fault(compare(messages))


@harness.needs_shared
class PlantedFaults(CompareCase):
    def test_each_reference_fault_with_and_without_jitter(self):
        for kind, (start, end, severity) in PLANTED.items():
            path = FAULTS / f"{kind}.pcap"
            with self.subTest(kind):
                for source in [path, *shaken(path)]:
                    found = self.assert_finds(compare(source), kind, start, end, severity)
                    self.assertRegex(found["teleloc"], r"^@teleloc 0x[0-9A-F]{8} \[.*\]( \S+){4}$")

    def test_sidesteps_of_other_sizes_sides_and_times(self):
        for name, start, end, speed in (
                ("outdoors", *RUN, -2.275), ("outdoors", *RUN, 1.56), ("outdoors", 11.7, 13.8,
                                                                       2.275),
                ("outdoors", 18.8, 21.2, -2.275), ("outdoors", 57.2, 60.8, 3.75),
                ("outdoors", 34.5, 48.3, 0.2), ("dungeon", 8, 16, 2.275), ("dungeon", 33.8, 37,
                                                                           -1.56)):
            with self.subTest(name, start=start, speed=speed):
                messages = play.plant(play.load(RETAIL / f"{name}.pcap"), start, end,
                                      sideways(speed))
                found = self.assert_finds(compare(messages), "undeclared-sidestep", start, end)
                self.assertEqual(found["evidence"]["side"], "right" if speed > 0 else "left")

    def test_speeds_of_other_sizes_and_times(self):
        for start, end, factor in ((*RUN, 1.1), (*RUN, 2), (*RUN, 0.85), (*RUN, 0.686),
                                   (57.2, 60.8, 1.2), (91.9, 96, 1.3)):
            with self.subTest(start=start, factor=factor):
                lines = compare(play.plant(outdoors(), start, end, scaled(factor)))
                evidence = self.assert_finds(lines, "speed-mismatch", start, end)["evidence"]
                self.assertEqual(evidence["slot"], "forward")
                self.assertAlmostEqual(evidence["ratio"], factor, delta=0.07)

    def test_a_declared_sidestep_at_twice_its_speed(self):
        messages = play.plant(play.load(FAULTS / "declared-sidestep.pcap"), *RUN, sideways(2.275))
        evidence = self.assert_finds(compare(messages), "speed-mismatch", *RUN)["evidence"]
        self.assertEqual(evidence["slot"], "sidestep")
        self.assertAlmostEqual(evidence["ratio"], 2, delta=0.1)

    def test_turn_rates(self):
        for name, factor in (("outdoors", 1.25), ("dungeon", 0.8), ("stairs-and-teleports", 1.5)):
            with self.subTest(name):
                messages = play.plant(play.load(RETAIL / f"{name}.pcap"), 0, math.inf,
                                      turn=lambda degrees, factor=factor: degrees * factor)
                evidence = self.assert_finds(compare(messages), "speed-mismatch", 0, 99)["evidence"]
                self.assertEqual(evidence["slot"], "turn")
                self.assertAlmostEqual(evidence["ratio"], factor, delta=0.1)

    def test_slowness_that_the_leash_or_the_run_key_could_explain_is_a_note(self):
        dungeon = play.plant(play.load(RETAIL / "dungeon.pcap"), 8, 16, scaled(0.8))
        self.assert_finds(compare(dungeon), "speed-mismatch", 8, 16, "note")
        walked = play.plant(outdoors(), *RUN, scaled(2.602 / 5.833))
        found = self.assert_finds(compare(walked), "speed-mismatch", *RUN, "note")
        self.assertIn("run key", found["summary"])

    def test_each_jump_can_drift(self):
        for start, end, drift in ((518.1, 519, -0.4), (519.7, 520.5, 2 + 1j),
                                  (521.3, 525.2, 0.96j)):
            with self.subTest(start=start):
                messages = play.plant(play.load(RETAIL / "jumper.pcap"), start, end,
                                      lambda travel, *_, drift=drift: travel + drift)
                found = self.assert_finds(compare(messages), "airborne-drift", start, end)
                self.assertAlmostEqual(found["evidence"]["drift"], abs(drift), delta=0.01)

    def test_another_players_jump_can_drift(self):
        found = self.assert_finds(compare(observed_drift(422)), "airborne-drift", 421.3, 422.2)
        self.assertEqual(found["object"], "0x5000001E")

    def test_a_jump_can_be_seen_to_drift_in_the_air(self):
        self.assert_finds(compare(observed_drift(423)), "airborne-drift", 422.9, 423.7)

    def test_silences_and_floods(self):
        for start, end in ((66.3, 69.0), (93.3, 95.3)):
            self.assert_finds(compare(play.without_reports(outdoors(), start, end)),
                              "cadence", start, end + 0.3)
        for rate in (6, 30):
            found = self.assert_finds(compare(play.flooded(outdoors(), *RUN, rate)), "cadence",
                                      *RUN)
            self.assertEqual(found["evidence"]["pattern"], "flood")
        self.assert_finds(compare(play.flooded(outdoors(), 66.1, 67.2, 5)), "cadence", 66, 69,
                          "note")
        self.assert_no_fault(compare(play.without_reports(outdoors(), 66.3, 67.5)))

    def test_counters_that_go_backwards(self):
        for counter, offset in (("server_control_sequence", 34), ("teleport_sequence", 36),
                                ("force_position_sequence", 38), ("instance_sequence", 32)):
            messages = outdoors()
            for report in play.reports(messages, 67, 69):
                at = report.pose_at + offset
                struct.pack_into("<H", report.data, at,
                                 (struct.unpack_from("<H", report.data, at)[0] - 2) % 2**16)
            with self.subTest(counter):
                found = self.assert_finds(compare(messages), "sequence", 67, 67.2)
                self.assertEqual(found["evidence"]["counter"], counter)
