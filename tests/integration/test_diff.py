"""`diff` of two recordings."""

import gzip
import random
import struct

import harness

W_PLUS_D = harness.PCAPS / "w-plus-d.pcap"
UNDECLARED = harness.PCAPS / "w-plus-d-undeclared.pcap"
RETAIL = harness.SHARED / "retail"
FAULTS = harness.SHARED / "faults"

MOVE_TO_STATE, POSITION, JUMP = 0xF61C, 0xF753, 0xF61B
FROM_SERVER = 0xF746, 0xF748, 0xF74C, 0xF74E
PLAYER_CREATE, UPDATE_POSITION, UPDATE_MOTION, VECTOR_UPDATE = FROM_SERVER
OTHER = 0x50000002
# A raw state's flag and value for each key. The run key is always held.
KEYS = {"W": (0x004, 0x45000005), "S": (0x004, 0x45000006), "D": (0x020, 0x6500000F),
        "L": (0x100, 0x6500000E)}


def differences(a, b, *more, status=1):
    return harness.jsonl("diff", a, b, *more, kind="difference", status=status)


def summary(a, b, *more, status=0):
    return harness.jsonl("diff", a, b, "--all", *more, kind="summary", status=status)[0]


def shifted(data, seconds, jitter=0.0):
    """A classic pcap with every frame moved in time, and delayed by up to `jitter`."""
    dice, later = random.Random(1), 0
    out, at = bytearray(data), 24
    while at < len(data):
        whole, micros, size = struct.unpack_from("<III", data, at)
        delay = seconds + dice.uniform(0, jitter)
        later = max(later, whole * 10**6 + micros + round(delay * 1e6))
        struct.pack_into("<II", out, at, *divmod(later, 10**6))
        at += 16 + size
    return bytes(out)


def place(y):
    return struct.pack("<I7f", 0xA9B40019 + int(y // 24), 84, y, 94.005, 1, 0, 0, 0)


def keys(held, y=7.0, hold=2):
    pressed = sorted(KEYS[key] for key in held)
    words = [1 + sum(flag for flag, _ in pressed), hold] + [value for _, value in pressed]
    return MOVE_TO_STATE, struct.pack(f"<{len(words)}I", *words) + place(y) + bytes(8) + b"\1\0\0\0"


def report(y):
    return POSITION, place(y) + bytes(8) + b"\1\0\0\0"


def jump(extent=1.0, position=place(7.0), ahead=0):
    return JUMP, struct.pack("<4f", extent, 0, ahead, 4) + position + bytes(8)


def relayed(walks, sequence):
    state = struct.pack("<IHH", 2, 5, 0) if walks else bytes(4)
    return UPDATE_MOTION, struct.pack("<I3HBxBBH", OTHER, 0, sequence, 0, 1, 0, 0, 0x3D) + state


def seen_at(y, sequence):
    return UPDATE_POSITION, struct.pack("<II", OTHER, 4) + place(y) + struct.pack(
        "<4H", 0, sequence, 0, 0)


class Made(harness.Case):
    """Recordings made from lists of (time, message)."""

    def recording(self, name, script):
        lines, counts = [], {"c2s": 0, "s2c": 0}
        for t, (opcode, body) in [(0, report(7))] + script:
            way = "s2c" if opcode in FROM_SERVER else "c2s"
            number = counts[way] = counts[way] + 1
            message = struct.pack("<II", 0xF7B1, number) * (way == "c2s")
            message += struct.pack("<I", opcode) + body
            fragment = struct.pack("<IIHHHH", number, 0, 1, 16 + len(message), 0, 3) + message
            packet = struct.pack("<IIIHHHH", number + 1, 6, 0, 1, 0, len(fragment), 1) + fragment
            lines.append(f'{{"t":{t},"dir":"{way}","pair":0,"len":{len(packet)},'
                         f'"data":"{packet.hex()}"}}\n')
        path = self.folder / f"{name}.jsonl"
        path.write_text("".join(lines))
        return path

    def between(self, a, b, status=1):
        found = differences(self.recording("a", a), self.recording("b", b), status=status)
        return [(line["kind"], line.get("field")) for line in found]

    def test_the_same_keys_at_another_pace_and_place_are_the_same(self):
        def run(start, y, seconds):
            ticks = [(start + s, report(y + 4 * s)) for s in range(1, seconds)]
            end = y + 4 * seconds
            return [(start, keys("W", y)), *ticks, (start + seconds, keys("", end))]

        self.assertEqual(self.between(run(1, 7, 4), run(20, 50, 7), status=0), [])

    def test_a_value_and_a_missing_position_are_named(self):
        a = [(1, keys("L")), (1.5, keys("")), (3, jump())]
        b = [(1, keys("L", hold=1)), (1.5, keys("")), (3, jump(0.5, position=b""))]
        self.assertEqual(
            self.between(a, b),
            [("value", "motion.current_holdkey"), ("value", "extent"), ("field", "position")],
        )

    def test_two_keys_in_the_other_order(self):
        rest = [(1.1, keys("WD")), (1.2, keys("")), (5, keys("L")), (5.1, keys(""))]
        self.assertEqual(self.between([(1, keys("W"))] + rest, [(1, keys("D"))] + rest),
                         [("order", None)])

    def test_a_jump_before_its_keys(self):
        rest = [(2, keys("")), (5, keys("L")), (5.1, keys(""))]
        a = [(1, keys("W")), (1.01, jump())] + rest
        b = [(1, jump()), (1.01, keys("W"))] + rest
        self.assertEqual(self.between(a, b), [("order", None)])

    def test_a_change_that_is_never_sent(self):
        a = [(1, keys("W")), (1.2, keys("WD")), (1.4, keys("W")), (1.6, keys(""))]
        paths = self.recording("a", a), self.recording("b", [a[0], a[3]])
        found = [(line["kind"], line["evidence"]["changes"]) for line in differences(*paths)]
        self.assertEqual(found, [("missing", ["sidestep_command"])] * 2)
        self.assertEqual({line["kind"] for line in differences(*paths[::-1])}, {"extra"})

    def test_floods_are_a_difference_of_cadence(self):
        start, stop = [(1, keys("L"))], [(1.9, keys(""))]
        reports = [(1 + i / 30, report(7)) for i in range(1, 26)]
        repeats = [(1 + i / 30, keys("L")) for i in range(1, 26)]
        self.assertEqual(self.between(start + stop, start + reports + stop), [("cadence", None)])
        self.assertEqual(self.between(start + stop, start + repeats + stop),
                         [("cadence", "MoveToState")])

    def test_a_client_may_report_more_often_than_its_timer_asks(self):
        def run(*times):
            reports = [(1 + t, report(7 + 4 * t)) for t in times]
            return [(1, keys("W")), *reports, (3, keys("", 15))]

        self.assertEqual(self.between(run(0.4, 0.8, 1.2, 1.6), run(1), status=0), [])
        self.assertEqual(self.between(run(1), run()), [("cadence", None)])

    def test_a_change_in_the_last_moment_of_b_may_have_been_cut_off(self):
        a = [(1, keys("W")), (1.2, keys("")), (3, keys("L")), (3.5, keys(""))]
        self.assertEqual(self.between(a, a[:3] + [(3.52, report(7))], status=0), [])
        self.assertEqual(self.between(a, a[:3] + [(3.7, report(7))]), [("missing", None)])

    def test_a_slower_hand_is_paired_by_its_rhythm(self):
        def presses(start, *lengths):
            script = []
            for seconds in lengths:
                script += [(start, keys("L")), (start + seconds, keys(""))]
                start += 2 * seconds
            return script

        paths = (self.recording("a", presses(1, 1, 1, 1, 4, 4, 4, 1, 1, 1)),
                 self.recording("b", presses(0.1, 4.4, 4.4, 4.4)))
        matches = harness.jsonl("diff", *paths, "--all", kind="match", status=1)
        self.assertEqual([line["a"]["t"] for line in matches], [7, 11, 15, 19, 23, 27])

    def test_a_start_and_a_stop_may_be_reported_at_other_moments(self):
        def start(t, y):
            return [(1, keys("W")), (1 + t, report(y)), (2, report(12.6))]

        self.assertEqual(self.between(start(1, 12.6), start(0.5, 8.6), status=0), [])
        self.assertEqual(self.between(start(1, 12.6), start(0.5, 7.4)), [("path", None)])

        def stop(t):
            return [(1, keys("W")), (2, keys("", 11)), (2 + t, report(12.4)), (3, report(12.4))]

        self.assertEqual(self.between(stop(1), stop(0.35), status=0), [])

    def test_a_turn_may_begin_before_the_stop_is_over(self):
        def stop_and_turn(wait, y, end=11.9):
            return [(1, keys("W")), (2, keys("", 11)), (2 + wait, keys("L", y)),
                    (2.8 + wait, keys("", end))]

        self.assertEqual(self.between(stop_and_turn(0.05, 11), stop_and_turn(3, 11.9), 0), [])
        self.assertEqual(self.between(stop_and_turn(3, 11.9), stop_and_turn(4, 11.9, 12.8)),
                         [("path", None)])

    def observed(self, own, told, status):
        a, b = ([(0.1, (PLAYER_CREATE, struct.pack("<I", player)))]
                for player in (OTHER, OTHER + 1))
        return self.between(a + own, b + told, status)

    def test_an_observer_may_be_told_of_a_place_late(self):
        own = [(1, keys("W", hold=1)), *[(1 + s, report(7 + 3 * s)) for s in range(1, 5)],
               (6, keys("", 22, hold=1))]
        for late, expected in (0.8, []), (2, [("path", None)]):
            told = [(0.5, seen_at(7, 1)), (1, relayed(True, 1)),
                    (4, seen_at(16 - 3 * late, 2)), (6, relayed(False, 2))]
            self.assertEqual(self.observed(own, told, len(expected)), expected)

    def test_a_relayed_jump_may_be_turned_by_a_frame_or_two(self):
        own = [(1, keys("W", hold=1)), (2, jump(position=place(10), ahead=3)),
               (3, keys("", 13, hold=1))]
        for aside, expected in (0.2, []), (1, [("value", "velocity")]):
            launch = VECTOR_UPDATE, struct.pack("<I6f2H", OTHER, aside, 3, 4, 0, 0, 0, 0, 1)
            told = [(0.5, seen_at(7, 1)), (1, relayed(True, 1)), (2, launch),
                    (3, relayed(False, 2))]
            self.assertEqual(self.observed(own, told, len(expected)), expected)

    def test_text_shows_a_recurring_difference_three_times(self):
        def taps(hold):
            return [(t, keys("L" if t % 2 else "", hold=hold)) for t in range(1, 9)]

        a, b = self.recording("a", taps(2)), self.recording("b", taps(1))
        done = harness.run("diff", a, b, status=1)
        self.assertEqual(done.stdout.count("current_holdkey: Run in A, None in B"), 3)
        self.assertIn("--all shows the 5", done.stderr)
        self.assertEqual(harness.run("diff", a, b, "--all", status=1).stdout.count("holdkey"), 8)

    def test_long_recordings_are_lined_up_in_windows(self):
        held, state = [], 1
        while len(held) < 4600:
            state = state * 48271 % 0x7FFFFFFF
            choice = ["", "W", "S", "D", "L", "WD", "WL"][state % 7]
            held += [choice] if [choice] != held[-1:] else []
        a = [(1 + i / 20, keys(each)) for i, each in enumerate(held)]
        b = a[300:4400] + [(a[4400][0], keys(held[4400], hold=1))] + a[4401:]
        paths = self.recording("a", a), self.recording("b", [(t - 15.98, act) for t, act in b])
        lines = harness.jsonl("diff", *paths, "--all", status=1)
        self.assertEqual((lines[-1]["matched"], lines[-1]["differences"]), (4300, 1))


class Samples(harness.Case):
    def test_the_missing_sidestep_is_named_from_a_pipe_too(self):
        packed = gzip.compress(UNDECLARED.read_bytes())
        done = harness.run("diff", W_PLUS_D, "-", stdin=packed, status=1)
        self.assertIn("motion.sidestep_command: SideStepRight in A, absent in B", done.stdout)
        self.assertIn("FAULT   undeclared-sidestep", done.stdout)

    def test_a_pcap_whose_first_printable_byte_is_a_brace_is_no_trace(self):
        data = W_PLUS_D.read_bytes()
        path = self.folder / "brace.pcap"
        path.write_bytes(shifted(data, (ord("{") - data[24]) % 256))
        self.assertEqual(next(byte for byte in path.read_bytes() if 32 < byte < 127), ord("{"))
        self.assertGreater(summary(W_PLUS_D, path)["matched"], 2)

    def test_wrong_usage_is_explained(self):
        (self.folder / "notes.txt").write_text("nothing of interest\n")
        for words, expected in [
            ([self.folder / "absent.pcap"], "absent.pcap: No such file"),
            ([self.folder / "notes.txt"], "notes.txt"),
            ([UNDECLARED, "--session-b", "7"], "has no session 7"),
            ([UNDECLARED, "--object", "0x50000077"], "no movement of 0x50000077"),
            ([UNDECLARED, "--dat", self.folder], "client_portal.dat"),
        ]:
            self.assertIn(expected, harness.run("diff", W_PLUS_D, *words, status=2).stderr)
        self.assertIn("stdin", harness.run("diff", "-", "-", status=2).stderr)


@harness.needs_shared
class Retail(harness.Case):
    def test_the_undeclared_sidestep_differs_in_that_field_alone(self):
        (found,) = differences(FAULTS / "declared-sidestep.pcap",
                               FAULTS / "undeclared-sidestep.pcap")
        self.assertEqual((found["kind"], found["field"]), ("field", "motion.sidestep_command"))
        self.assertEqual(found["a"]["value"], "SideStepRight")
        self.assertNotIn("value", found["b"])

    def test_a_recording_against_itself_shifted_in_time_shows_nothing(self):
        for path in sorted([*RETAIL.glob("*.pcap"), *FAULTS.glob("*.pcap")]):
            with self.subTest(path.name):
                later = self.folder / "later.pcap"
                later.write_bytes(shifted(path.read_bytes(), 86400.377))
                self.assertEqual(harness.run("diff", path, later).stdout, "")

    def test_jitter_on_the_link_is_no_difference(self):
        for path in sorted(RETAIL.glob("*.pcap")):
            with self.subTest(path.name):
                later = self.folder / "later.pcap"
                later.write_bytes(shifted(path.read_bytes(), 5, jitter=0.04))
                self.assertEqual(harness.run("diff", path, later, status=None).stdout, "")

    def test_a_recording_against_a_part_of_itself_shows_nothing(self):
        for name in "outdoors", "dungeon", "stairs-and-teleports":
            with self.subTest(name):
                whole, part = RETAIL / f"{name}.pcap", self.folder / f"{name}.pcap"
                harness.run("convert", whole, part, "--from", "31.3", "--to", "75")
                stretch = "--from", "31.3", "--to", "75"
                self.assertGreaterEqual(summary(whole, part, *stretch)["matched"], 10)
                (little,) = differences(whole, part)
                self.assertEqual(little["kind"], "coverage")
                self.assertGreater(summary(part, whole)["outside"], 0)

    def test_idle_messages_at_the_start_of_a_part_are_not_paired_with_earlier_turns(self):
        part = self.folder / "part.pcap"
        harness.run("convert", RETAIL / "observer.pcap", part, "--from", "238")
        self.assertGreater(summary(RETAIL / "observer.pcap", part)["matched"], 10)

    def test_each_planted_fault_is_found_where_it_was_planted(self):
        for reference, fault, kind, t in [
            ("outdoors", "speed-mismatch", "path", 65.8),
            ("outdoors", "blocked", "path", 65.8),
            ("outdoors", "cadence", "cadence", 65.8),
            ("jumper", "airborne-drift", "path", 518.2),
        ]:
            with self.subTest(fault):
                (found,) = differences(RETAIL / f"{reference}.pcap", FAULTS / f"{fault}.pcap")
                self.assertEqual((found["kind"], round(found["b"]["t"], 1)), (kind, t))

    def test_an_observer_saw_what_the_jumper_did(self):
        found = summary(RETAIL / "jumper.pcap", RETAIL / "observer.pcap")
        self.assertEqual((found["b"]["kind"], found["b"]["object"]), ("observed", "0x5000001E"))
        self.assertEqual((found["matched"], found["outside"], found["positions"]), (80, 1, 45))
        swapped = summary(RETAIL / "observer.pcap", RETAIL / "jumper.pcap",
                          "--object", "0x5000001E")
        self.assertEqual((swapped["a"]["kind"], swapped["matched"]), ("observed", 80))
        own = summary(RETAIL / "jumper.pcap", RETAIL / "observer.pcap", "--own", status=1)
        self.assertEqual((own["b"]["kind"], own["b"]["object"]), ("client", "0x5000001F"))

    def test_what_an_observer_was_not_told(self):
        (found,) = differences(FAULTS / "airborne-drift.pcap", RETAIL / "observer.pcap")
        self.assertAlmostEqual(found["evidence"]["distance"], 0.96, 2)
        data = (RETAIL / "observer.pcap").read_bytes()
        # The launch becomes 2 m/s, and the next word, a trifle, so that the checksum still holds.
        launch = struct.pack("<ff", 3.5692487, 0)
        self.assertEqual(data.count(launch), 1)
        low = struct.pack("<fI", 2, struct.unpack_from("<I", launch)[0] - 0x40000000)
        (self.folder / "low.pcap").write_bytes(data.replace(launch, low))
        (found,) = differences(RETAIL / "jumper.pcap", self.folder / "low.pcap")
        self.assertEqual((found["field"], found["b"]["value"]["z"]), ("velocity", 2))
