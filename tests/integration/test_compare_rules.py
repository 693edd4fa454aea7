"""compare on play written for one rule at a time, and the command's own options."""

import json
import math
import struct

import captures
import harness
import play
from compare_case import CompareCase, compare, pick, reasons
from running import START, START_COST, a_run, after, echoed


def described(t, run_skill, strength=100, load=0):
    """A PlayerDescription whose Run skill is half Quickness and half ranks."""
    attributes = [strength, 10, run_skill // 2, 10, 10, 10]
    body = struct.pack("<IIHHIi", 1, 10, 1, 64, 5, load) + struct.pack("<III", 3, 1, 0x1FF)
    body += b"".join(struct.pack("<III", 0, value, 0) for value in attributes)
    body += struct.pack("<4I", 0, 0, 0, 50) * 3
    body += struct.pack("<HHIHHIIIId", 1, 32, 24, run_skill // 2, 1, 2, 0, 0, 0, 0)
    body += struct.pack("<III", 0, 0, 0) + struct.pack("<II", 0, 0)
    return game_event(t, 0x0013, body)


def game_event(t, opcode, body):
    return play.news(t, 0xF7B0, struct.pack("<III", play.PLAYER, 1, opcode) + body)


def run_spell(t, spell, bonus, power=100, category=7):
    enchantment = struct.pack("<4HI2dI2fd", spell, 1, category, 0, power, 0, 60, 0, 0, 0, 0)
    return game_event(t, 0x02C2, enchantment + struct.pack("<IIf", 0x2009010, 24, bonus))


def rate_of(skill, load_factor=1.0):
    return 1 + 2.75 * load_factor * skill / (skill + 200)


class Rules(CompareCase):
    def test_a_clean_run(self):
        lines = compare(echoed(a_run()))
        self.assert_no_finding(lines)
        self.assertLess(max(line["error"]["xy"] for line in pick(lines, "sample")), 0.14)

    def test_run_rate_overrides_the_servers(self):
        messages = echoed(a_run(rate=1.8, relayed=1.5))
        self.assert_finds(compare(messages), "speed-mismatch", 6, 9)
        self.assert_no_finding(compare(messages, "--run-rate", 1.8))

    def test_impossible_values_give_an_error_and_the_comparison_goes_on(self):
        for offset, value, cause in (
                (4, struct.pack("<f", math.nan), "NaN"), (8, struct.pack("<f", math.inf),
                                                          "infinite"),
                (12, struct.pack("<f", 3e38), "outside the world"), (16, bytes(16),
                                                                     "zero quaternion"),
                (28, struct.pack("<f", math.nan), "rotation"), (0, struct.pack("<I", 0),
                                                                "cannot exist"),
                (0, struct.pack("<I", 0xA9B40041), "cannot exist"),
                (0, struct.pack("<I", 0xFFB40001), "cannot exist")):
            messages = echoed(a_run())
            report = play.reports(messages, 7, 7)[0]
            echo = messages[messages.index(report) + 1]
            for data, at in ((report.data, report.pose_at + offset), (echo.data, 12 + offset)):
                data[at:at + len(value)] = value
            with self.subTest(cause):
                lines = compare(messages)
                errors = pick(lines, "error")
                self.assertEqual([cause in line["cause"] for line in errors], [True, True])
                self.assertEqual(reasons(lines).count("bad-value"), 2)
                later = [line for line in pick(lines, "sample", source="client") if line["t"] > 7]
                self.assertEqual([line["error"]["xy"] < 0.14 for line in later], [True] * 4)
                self.assert_no_finding(lines)

    def test_a_late_echo_is_still_an_echo(self):
        samples = pick(compare(echoed(a_run(), delay=1.3)), "sample", source="server")
        self.assertEqual({line["cause"] for line in samples}, {"echo"})
        self.assertEqual({line["error"]["xy"] for line in samples}, {0})

    def test_a_forced_position_is_a_snap_back(self):
        messages = echoed(a_run(3)) + [
            play.update_position(8.2, after(1), 50, force=1),
            play.position(8.21, after(1), play.stamps(force=1)),
            play.position(9.21, after(2), play.stamps(force=1))]
        lines = compare(play.in_order(messages))
        found = self.assert_finds(lines, "snap-back", 8.2, 8.2)
        self.assertAlmostEqual(found["evidence"]["distance"], 8)
        self.assertEqual(len(pick(lines, "sample", cause="forced")), 1)
        self.assertEqual(reasons(lines), ["first-report", "forced"])
        self.assertLess(pick(lines, "sample")[-1]["error"]["xy"], 0.14)

    def test_a_position_that_is_not_forced_is_a_note(self):
        messages = echoed(a_run(3)) + [play.update_position(8.2, START.moved(5), 50)]
        lines = compare(messages)
        self.assert_finds(lines, "snap-back", 8.2, 8.2, "note")
        self.assertEqual(pick(lines, "sample")[-1]["cause"], "update")

    def test_a_teleport_and_the_report_that_crosses_it_are_no_errors(self):
        there = play.Pose(0x02200100, 5, 5, 0.005)
        messages = echoed(a_run(3)) + [
            play.update_position(8.95, there, 50, teleport=1), play.position(9, after(4)),
            play.keys(9.1, there, counters=play.stamps(teleport=1))]
        lines = compare(play.in_order(messages))
        self.assert_no_finding(lines)
        self.assertEqual(reasons(lines), ["first-report", "teleport", "stale-sequence", "teleport"])

    def test_the_mouse_turns_a_body_with_no_message(self):
        messages = a_run(2) + [play.position(8, after(2).moved(2 + 3j, turn=70))]
        lines = compare(echoed(messages))
        self.assert_no_finding(lines)
        self.assertEqual(reasons(lines), ["first-report", "mouse-turning"])

    def test_with_no_turn_key_a_degree_is_the_mouse(self):
        for degrees, count in ((0.3, 0), (0.8, 1)):
            messages = a_run(2) + [play.position(8, after(3).moved(0j, turn=degrees))]
            self.assertEqual(reasons(compare(echoed(messages))).count("mouse-turning"), count)

    def test_a_turn_may_show_two_ticks_before_its_key(self):
        for degrees, count in ((8, 0), (12, 1)):
            messages = a_run(2) + [play.keys(8, after(3).moved(0j, turn=degrees), hold="Run",
                                             turn="TurnRight")]
            self.assertEqual(reasons(compare(echoed(messages))).count("mouse-turning"), count)

    def test_the_slide_bug_is_retails_own(self):
        chord = dict(hold="Run", forward="WalkForward", sidestep="SideStepRight", turn="TurnRight")
        messages = a_run(1) + [play.keys(6, after(1), **chord),
                               play.keys(6, after(1), hold="Run", forward="WalkForward")]
        messages += [play.position(6 + second, after(1 + second).moved(1.56 * second))
                     for second in range(1, 5)]
        self.assert_finds(compare(echoed(messages)), "undeclared-sidestep", 6, 10, "note")

    def test_a_body_against_a_wall_is_rightly_silent(self):
        messages = a_run(1) + [play.keys(16, after(1), hold="Run")]
        lines = compare(echoed(messages))
        self.assertEqual([(line["kind"], line["severity"]) for line in pick(lines, "finding")],
                         [("blocked", "note")])

    def test_a_missing_cell_report_is_a_note(self):
        start = play.Pose(0xA9B40001, 10, 10, 94.005)
        messages = [play.entering(), play.keys(1, start, hold="Run", forward="WalkForward"),
                    play.running(1.001, 1.0)]
        messages += [play.position(1 + second, start.moved(1j * (4 * second - START_COST)))
                     for second in range(1, 6)]
        found = pick(compare(echoed(messages)), "finding", severity="note")
        self.assertEqual([line["evidence"]["cell"] for line in found], ["0xA9B40002"])

    def test_action_numbers_go_backwards_but_datagrams_only_overtake(self):
        messages = echoed(a_run())
        datagrams = play.datagrams_of(messages)
        first, second = (messages.index(each) for each in play.reports(messages, 7, 8))
        datagrams.insert(second, datagrams.pop(first))
        lines = compare(datagrams)
        self.assert_no_fault(lines)
        self.assertIn("stale-sequence", reasons(lines, source="client"))

        struct.pack_into("<I", messages[second].data, 4, 1)
        found = self.assert_finds(compare(messages), "sequence", 8, 8)
        self.assertEqual(found["evidence"]["counter"], "order_sequence")

    def test_counters_may_wrap(self):
        messages = echoed(a_run())
        for number, report in enumerate(play.reports(messages)):
            struct.pack_into("<I", report.data, 4, (number - 3) % 2**32)
        for number, echo in enumerate(each for each in messages
                                      if each.opcode == play.UPDATE_POSITION):
            struct.pack_into("<H", echo.data, 46, (number - 3) % 2**16)
        self.assert_no_finding(compare(messages))

    def test_the_servers_counter_going_backwards_is_a_note(self):
        other = [play.update_position(t, START, sequence, identity=0x80000001)
                 for t, sequence in ((0, 7), (2, 8), (3, 4), (4, 5))]
        lines = compare(other)
        self.assert_finds(lines, "sequence", 3, 3, "note")
        self.assertEqual(reasons(lines).count("stale-sequence"), 1)

    def jumps(self, drifts):
        """Standing jumps, each at a heading and with a drift."""
        messages, pose = [play.entering()], START
        for number, (heading, drift, rise) in enumerate(drifts):
            t, pose = 10 * number + 1, pose.moved(0j, turn=heading - pose.heading)
            messages += [play.keys(t, pose), play.jump(t + 5, pose, (0, 0, 5))]
            pose = pose.moved(drift, rise)
            messages.append(play.position(t + 8, pose))
        lines = compare(play.in_order(messages), "--all")
        return pick(lines, "finding") + pick(lines, "repeat")

    def test_what_the_drift_of_several_jumps_follows(self):
        for follows, drifts in (("facing", [(0, 1, 0), (90, -1j, 0)]),
                                ("neither", [(0, 1, 0), (90, 1, 0)]),
                                ("neither", [(0, 1, 0), (0, 1 + 0.7j, 0)]),
                                ("undecided", [(0, 1, 0), (0, 1 + 0.35j, 0)])):
            self.assertEqual([line["evidence"]["follows"] for line in self.jumps(drifts)],
                             ["undecided", follows])

    def test_the_least_drift(self):
        self.assertEqual([len(self.jumps([(0, drift, 0)])) for drift in (0.15, 0.25)], [0, 1])

    def test_a_skid_goes_downhill_and_only_so_far(self):
        self.assertEqual(self.jumps([(0, 0.9, -0.33)]), [])
        for drift, rise in ((0.9, 0.33), (3, -0.3)):
            self.assertEqual([line["severity"] for line in self.jumps([(0, drift, rise)])],
                             ["fault"])

    def test_a_jump_on_the_spot_is_judged_with_no_keys_seen(self):
        messages = [play.position(0, START), play.jump(2, START, (0, 0, 5)),
                    play.position(4, START.moved(1))]
        self.assert_finds(compare(play.in_order(messages)), "airborne-drift", 4, 4)

    def test_an_observed_jump_needs_a_known_start(self):
        other = 0x50000002
        messages = [play.update_position(0, START, 1, identity=other),
                    play.news(1, 0xF74C, struct.pack("<IHHHBxBBHI", other, 1, 1, 0, 1, 0, 0, 0, 0)),
                    play.news(2, 0xF74E, struct.pack("<I6fHH", other, 0, 0, 5, 0, 0, 0, 1, 1)),
                    play.update_position(4, START.moved(2), 2, identity=other)]
        self.assert_no_fault(compare(messages))

    def test_a_jump_with_no_position(self):
        short = play.action(2, play.JUMP,
                            struct.pack("<4f", 1, 0, 4, 4.9) + play.stamps() + bytes(8))
        messages = [play.entering(), play.keys(1, START),
                    play.keys(2, START, hold="Run", forward="WalkForward"), short,
                    play.position(3, START.moved(4j))]
        lines = compare(play.in_order(messages))
        self.assert_finds(lines, "jump-form", 2, 3, "note")
        self.assertLess(pick(lines, "sample")[-1]["error"]["xy"], 0.2)


class Abilities(CompareCase):
    def rates(self, *changes):
        """The run rate after each change, which comes at t = 1, 2 and so on."""
        messages = [described(0, 200), play.entering(), play.keys(0.2, START), *changes]
        messages += [play.keys(t + 0.5, START) for t in range(len(changes) + 1)]
        return [line["run_rate"] for line in pick(compare(play.in_order(messages)), "sample")]

    def assert_rates(self, rates, expected):
        self.assertEqual(rates, [round(rate, 4) for rate in expected])

    def test_burden_skill_attribute_and_stamina(self):
        self.assert_rates(self.rates(
            play.news(1, 0x02CD, struct.pack("<BIi", 0, 5, 22500)),
            play.news(2, 0x02E3, struct.pack("<BIIII", 0, 1, 50, 100, 0)),
            play.news(3, 0x02DF, struct.pack("<BII", 0, 24, 200)),
            play.news(4, 0x02E9, struct.pack("<BII", 0, 4, 0)),
        ), [rate_of(200), rate_of(200, 0.5), rate_of(200), rate_of(300), 1])

    def test_only_the_strongest_spell_of_a_kind_counts(self):
        self.assert_rates(self.rates(
            run_spell(1, 1, 20), run_spell(2, 2, 40, power=200), run_spell(3, 3, -10, category=8),
            game_event(4, 0x02C3, struct.pack("<HH", 2, 1)), game_event(5, 0x02C6, b""),
        ), map(rate_of, (200, 220, 240, 230, 210, 200)))

    def test_a_change_of_burden_in_mid_run_is_no_mismatch(self):
        fast, slow = rate_of(200), rate_of(200, 0.5)
        messages = [described(0, 200), *a_run(2, fast)]
        messages += [play.position(7 + second, after(2, fast).moved(4j * slow * second))
                     for second in range(1, 6)]
        self.assertTrue(pick(compare(echoed(messages)), "finding", kind="speed-mismatch"))
        messages.append(play.news(7.001, 0x02CD, struct.pack("<BIi", 0, 5, 22500)))
        self.assert_no_finding(compare(echoed(messages)))
        messages[-1].t = 7.5
        check, = pick(compare(echoed(messages)), "check", topic="path")
        self.assertIn("a new run rate began part of the way", check["reasons"][0]["reason"])

    def test_a_jump_higher_than_the_skill_allows_is_a_note(self):
        speed = math.sqrt(19.6 * (0.05 + 22.2 * 55 / 1355))
        for factor, expected in ((1, []), (1.3, ["jump"])):
            messages = [described(0, 200), play.entering(), play.keys(1, START),
                        play.jump(2, START, (0, 0, speed * factor))]
            found = pick(compare(play.in_order(messages)), "finding", severity="note")
            self.assertEqual([line["evidence"]["slot"] for line in found], expected)


class Command(CompareCase):
    FAULTY = harness.PCAPS / "w-plus-d-undeclared.pcap"

    def test_fail_on(self):
        for kinds, status in ((["fault"], 1), (["undeclared-sidestep"], 1), (["cadence"], 0),
                              (["cadence,undeclared-sidestep"], 1), (["fault", "cadence"], 1)):
            options = [word for kind in kinds for word in ("--fail-on", kind)]
            self.assertEqual(harness.run("compare", self.FAULTY, "-q", *options,
                                         status=status).stdout, "")
        harness.run("compare", self.FAULTY)
        harness.run("compare", self.FAULTY, "--fail-on", "fault", "--to", "1")
        harness.run("compare", self.FAULTY, "--fail-on", "fault", "--filter", "t < 0", status=1)
        harness.run("compare", harness.PCAPS / "w-plus-d.pcap", "--fail-on", "fault")
        refusal = harness.run("compare", self.FAULTY, "--fail-on", "sidestep", status=2).stderr
        self.assertRegex(refusal, '"sidestep".*undeclared-sidestep')

    def test_a_kind_matches_a_note_and_fault_does_not(self):
        blocked = captures.pcap(play.datagrams_of(echoed(a_run(1) + [play.keys(16, after(1))])))
        harness.run("compare", "-", "--fail-on", "blocked", stdin=blocked, status=1)
        harness.run("compare", "-", "--fail-on", "fault", stdin=blocked)

    def test_the_table_agrees_with_the_lines(self):
        lines = compare(self.FAULTY)
        text = harness.run("compare", self.FAULTY).stdout
        self.assertEqual(len(pick(lines, "score")), 3)
        for row in pick(lines, "score"):
            whose = {"object": row["object"], "source": row["source"]}
            errors = [line["error"]["xy"] for line in pick(lines, "sample", **whose)]
            self.assertEqual((row["samples"], row["worst"]), (len(errors), max(errors)))
            self.assertEqual(sum(row["unscored"].values()), len(reasons(lines, **whose)))
            self.assertRegex(text, rf"{row['object']}  {row['source']} +{row['samples']} ")
        self.assertIn("faults: undeclared-sidestep 1", text)
        self.assertIn("@teleloc", text)

    def test_replay_compares_in_the_same_way(self):
        replayed = harness.jsonl("replay", self.FAULTY, "--compare")
        self.assertEqual([line for line in replayed if line["type"] in ("sample", "finding")],
                         [line for line in compare(self.FAULTY)
                          if line["type"] in ("sample", "finding")])

    def test_sessions_do_not_mix(self):
        clean, fast = (play.datagrams_of(echoed(a_run(rate=rate, relayed=1.5)))
                       for rate in (1.5, 1.9))
        other = ("203.0.113.78", 51001)
        fast = [each._replace(source=other) if each.source[0] == captures.CLIENT
                else each._replace(destination=other) for each in fast]
        lines = compare(sorted(clean + fast, key=lambda each: each.time))
        self.assertEqual(self.assert_finds(lines, "speed-mismatch", 6, 9)["session"], 2)

    def test_report_and_export(self):
        report, fixture = self.folder / "out.html", self.folder / "fixture"
        harness.run("compare", self.FAULTY, "--report", report, "--export", fixture, "--from", 2)
        self.assertIn("<html", report.read_text())
        self.assertTrue(list(fixture.iterdir()))
        self.assertIn("--force",
                      harness.run("compare", self.FAULTY, "--report", report, status=2).stderr)

    def test_more_objects_than_are_kept(self):
        crowd = [play.update_position(number / 1000, START, 1, identity=0x80000000 + number)
                 for number in range(9000)]
        rows = [json.loads(line) for line in harness.run(
            "compare", "-", "--format", "jsonl",
            stdin=captures.pcap(play.datagrams_of(echoed(a_run()) + crowd))).stdout.splitlines()]
        self.assertEqual(len(pick(rows, "score")), 9002)

    def test_a_missing_file(self):
        self.assertIn("absent.pcap",
                      harness.run("compare", self.folder / "absent.pcap", status=2).stderr)
