"""How near compare's predictions come: the figures of docs/compare.md, each held to its bar."""

import re
import statistics

import captures
import harness
import play
from compare_case import DAT, CompareCase, compare, percentile, pick, reasons

SWEEP, RETAIL = harness.SHARED / "sweep", harness.SHARED / "retail"
ACADEMY = harness.SHARED / "turbine" / "academy.pcap"
MOVEMENT = 0.005  # metres, as for the table's "while moving"


def players_lines(lines, source):
    players = {line["object"] for line in lines if line.get("source") == "client"}
    return [line for line in lines if line["type"] in ("sample", "unscored")
            and line["source"] == source and line["object"] in players]


def moving_errors(lines, source="client"):
    """Of the player's samples in which the body moved, or should have."""
    own = players_lines(lines, source)
    return [line["error"]["xy"] for before, line in zip(own, own[1:])
            if line["type"] == "sample" and max(
                line["travelled"], *(abs(line["reported"][axis] - before["reported"][axis])
                                     for axis in "xy")) > MOVEMENT]


def swept(*folders):
    return [error for folder in folders for path in sorted((SWEEP / folder).iterdir())
            for error in moving_errors(compare(path))]


@harness.needs_shared
class Bars(CompareCase):
    def assert_within(self, errors, samples, median, p90):
        self.assertGreaterEqual(len(errors), samples)
        self.assertLessEqual(statistics.median(errors), median)
        self.assertLessEqual(percentile(errors, 0.9), p90)

    def assert_unscored(self, lines, share):
        self.assertLessEqual(len(pick(lines, "unscored")), share * len(lines))

    def test_keys(self):
        self.assert_within(swept("keys"), 270, 0.04, 0.14)

    def test_jumps_magic_and_actions(self):
        self.assert_within(swept("jump", "magic", "action"), 80, 0.10, 0.30)

    def test_turbines_client_and_server(self):
        lines = compare(ACADEMY)
        self.assert_within(moving_errors(lines), 1300, 0.08, 0.25)
        self.assert_within(moving_errors(lines, "server"), 950, 0.18, 0.75)  # the bar: 0.25, 1
        self.assert_unscored(players_lines(lines, "client"), 0.08)
        forced = pick(lines, "sample", source="server", cause="forced")
        self.assertEqual([round(line["t"]) for line in forced], [937, 1047])  # and no old position
        remark, = pick(lines, "remark", topic="server-position")
        self.assertRegex(remark["summary"], r"about 0\.2\d s behind the client")

    def test_few_reports_to_ace_are_unscored(self):
        self.assert_unscored([line for path in RETAIL.glob("*.pcap")
                              for line in players_lines(compare(path), "client")], 0.04)

    def test_outdoors_with_the_moves_that_the_server_orders(self):
        lines = compare(RETAIL / "outdoors.pcap")
        self.assertEqual(pick(lines, "unscored", source="client", reason="server-control"), [])
        self.assert_within(moving_errors(lines), 85, 0.02, 0.30)

    def test_the_other_recordings_against_ace(self):
        for name, median, p90 in (("dungeon", 0.02, 0.15), ("stairs-and-teleports", 0.11, 0.33)):
            self.assert_within(moving_errors(compare(RETAIL / f"{name}.pcap")), 140, median, p90)

    def test_aces_physics_with_3_ms_of_jitter(self):
        for name, p90 in (("flat", 0.20), ("bumpy", 0.20), ("obstacles", 0.20)):
            path = harness.SHARED / "oracle" / "played" / f"{name}.pcap"
            datagrams = captures.read_pcap(path.read_bytes())
            for seed in range(5):
                with self.subTest(name, seed=seed):
                    lines = compare(play.jittered(datagrams, seed, False, 0.003), "--dat", DAT)
                    self.assert_within(moving_errors(lines), 100, 0.04, p90)

    def test_a_heritage_with_a_scale_runs_as_a_human_does(self):
        samples = pick(compare(ACADEMY), "sample", object="0x5014025C")
        self.assertLess(abs(statistics.median(line["error"]["along"] for line in samples)), 0.4)

    def test_each_change_of_the_run_key_is_said(self):
        for path in sorted((SWEEP / "run-key").iterdir()):
            with self.subTest(path.name):
                lines = compare(path)
                self.assert_no_fault(lines)
                notes = [line for line in pick(lines, "finding") if "run key" in line["summary"]]
                # With autorun, the forward slot has a run key of its own.
                self.assertEqual(len(notes), 0 if path.stem.startswith("auto") else 1)

    def test_where_the_data_has_no_cell_the_prediction_is_as_without_it(self):
        path = RETAIL / "stairs-and-teleports.pcap"
        lines = compare(path, "--dat", DAT)
        self.assertEqual(moving_errors(lines), moving_errors(compare(path)))
        self.assert_no_fault(lines)

    def test_keys_that_were_cut_off_predict_nothing(self):
        lines = compare(harness.SHARED / "cases" / "links" / "snaplen-144.pcapng")
        self.assertLess(statistics.median(moving_errors(lines)), 0.14)


CORRIDOR, FIELD = play.Pose(0x01000100, 10, -100, 0.005), play.Pose(0x20200001, 12, 1, 20.005)
FRAME = 4 / 30  # metres of running
RUN = {"hold": "Run", "forward": "WalkForward"}


def run_north(start, rate, seconds, pace=lambda t, since_echo: 1.0):
    """A run that is reported and echoed every 1.01 s. pace() scales each step of it."""
    messages = [play.entering(), play.running(0, rate), play.keys(1, start, **RUN),
                play.update_position(1.001, start, 1)]
    north, echoed = -0.567, 0.0
    for step in range(1, seconds * 101 + 1):
        t = 1 + step / 100
        north += 4 * rate / 100 * pace(t, north - echoed)
        if step % 101 == 0:
            pose, echoed = start.moved(north * 1j), north
            messages += [play.position(t, pose), play.update_position(t + 0.001, pose, step)]
    return play.in_order(messages)


class Structure(CompareCase):
    """The same, on play that is made up here."""

    def test_the_leash_is_predicted_once_it_has_shown(self):
        def leashed(t, length):
            return min(1.0, (20 - length) / 15)

        lines = compare(run_north(CORRIDOR, 3, 8, leashed))
        errors = moving_errors(lines)
        self.assertGreater(errors[0], 0.8)
        self.assertLess(max(errors[2:]), 2 * FRAME)
        self.assert_no_fault(lines)

    def test_a_client_with_no_leash_is_not_held_to_one(self):
        self.assertLess(max(moving_errors(compare(run_north(CORRIDOR, 3, 8)))), 2 * FRAME)

    def test_the_run_key_is_followed_and_said(self):
        lines = compare(run_north(FIELD, 2, 8, lambda t, _: 1.0 if t < 4.5 else 2.602 / 8))
        found = self.assert_finds(lines, "speed-mismatch", 4.5, 7.2, "note")
        self.assertEqual(found["evidence"]["slot"], "run-key")
        self.assertAlmostEqual(found["evidence"]["since"], 4.5, delta=0.15)
        self.assertLess(max(moving_errors(lines)[4:]), 2 * FRAME)

    def test_a_lost_key_leaves_the_run_unscored_until_the_next(self):
        messages = run_north(FIELD, 2, 5)
        messages.insert(2, play.keys(0.5, FIELD, hold="Run"))
        last = play.reports(messages)[-1]
        messages += [play.keys(last.t, last.pose, hold="Run"),
                     *(play.position(last.t + t, last.pose.moved(0.7884j)) for t in (1.01, 2.02))]
        datagrams = play.datagrams_of(play.in_order(messages))
        del datagrams[3]
        lines = compare(datagrams)
        self.assertEqual(reasons(lines, source="client"), ["first-report"] + ["lost-packets"] * 7)
        self.assertEqual(pick(lines, "sample", source="client")[-1]["error"]["xy"], 0)

    def test_a_fast_runners_server_that_waits_at_each_report(self):
        messages = [each for each in run_north(FIELD, 3.5, 30)
                    if each.opcode != play.UPDATE_POSITION]
        reports = play.reports(messages)
        for number in range(1, 75):
            due = 2 + number * 0.37 - 0.2
            near = [each.pose for each in reports if -0.04 < due - each.t < 0.09]
            pose = near[0] if near else FIELD.moved((14 * (due - 1) - 0.567) * 1j)
            messages.append(play.update_position(due + 0.2, pose, number))
        samples = pick(compare(play.in_order(messages)), "sample", source="server")[-30:]
        self.assertTrue(any(line["cause"] == "echo" for line in samples))
        self.assertLess(statistics.median(line["error"]["xy"] for line in samples), 0.25)

    def test_each_stance_starts_a_run_in_its_own_time(self):
        for style, behind in (("NonCombat", 0.567), ("HandCombat", 0.33), ("BowCombat", 0.96),
                              ("Magic", 1.63)):
            with self.subTest(style):
                lines = compare([play.entering(), play.running(0, 1.6),
                                 play.keys(1, FIELD, hold="Run", style=style),
                                 play.keys(4, FIELD, style=style, **RUN),
                                 play.position(5.01, FIELD.moved((6.4 * 1.01 - behind) * 1j))])
                along = pick(lines, "sample", source="client")[-1]["error"]["along"]
                self.assertLess(abs(along), 1.5 * FRAME)

    def test_a_computing_servers_lag_is_learned(self):
        for lag in (0.1, 0.4):
            messages = [each for each in run_north(FIELD, 2, 20)
                        if each.opcode != play.UPDATE_POSITION]
            for number in range(1, 36):
                t = 2 + number * 0.53
                pose = FIELD.moved((8 * (t - lag - 1) - 0.567) * 1j)
                messages.append(play.update_position(t, pose, number))
            with self.subTest(lag):
                lines = compare(play.in_order(messages))
                self.assertLess(max(moving_errors(lines, "server")[-20:]), 2 * FRAME)
                said = pick(lines, "remark", topic="server-position")[0]["summary"]
                behind, apart = map(float, re.findall(r"\d\.\d+", said)[:2])
                self.assertAlmostEqual(behind, lag, delta=0.04)
                self.assertAlmostEqual(apart, 8 * lag, delta=0.2)
