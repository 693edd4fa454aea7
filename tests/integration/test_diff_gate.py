"""A fixture and `diff` as the gate of an engine's tests."""

import math

import harness
import traces

RUN = {"hold": "Run", "forward": "WalkForward"}
SCRIPT = [
    {"run_skill": 200, "jump_skill": 200, "ticks": 480,
     "start": {"cell": "0xA9B40019", "x": 84, "y": 7.1, "z": 94.005, "heading": 20}},
    {"t": 1, "raw": RUN},
    {"t": 4, "raw": {**RUN, "turn": "TurnRight"}},
    {"t": 4.6, "raw": RUN},
    {"t": 7, "raw": {**RUN, "sidestep": "SideStepLeft"}},
    {"t": 8, "raw": {"hold": "Run"}},
    {"t": 12, "charge": True},
    {"t": 12.8, "jump": 0.8},
]


def changed(**changes):
    """An engine whose every pose has these keys worked out afresh from the right one."""
    return lambda poses: [{**pose, **{key: change(pose) for key, change in changes.items()}}
                          for pose in poses]


def turned(degrees):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return changed(x=lambda p: 84 + cos * (p["x"] - 84) + sin * (p["y"] - 7.1),
                   y=lambda p: 7.1 - sin * (p["x"] - 84) + cos * (p["y"] - 7.1))


def scaled(factor):
    return changed(x=lambda p: 84 + factor * (p["x"] - 84),
                   y=lambda p: 7.1 + factor * (p["y"] - 7.1))


# The engine, the kind and cause of its one difference, and words from the summary.
BROKEN = [
    (changed(z=lambda p: p["z"] - 50), "path", "offset", "50.00 m lower"),
    (changed(z=lambda p: p["z"] + 0.5), "path", "offset", "0.50 m higher"),
    (changed(x=lambda p: p["x"] + 0.7), "path", "offset", "0.70 m east"),
    (changed(cell=lambda p: "0xAAB40019"), "path", "offset", "192.00 m east"),
    (changed(x=lambda p: p["y"], y=lambda p: p["x"]), "path", "axes-swapped", "x and y"),
    (changed(z=lambda p: p["y"], y=lambda p: p["z"]), "path", "axes-swapped", "y and z"),
    (changed(x=lambda p: -p["x"]), "path", "mirrored", "x is mirrored"),
    (changed(y=lambda p: 14.2 - p["y"]), "path", "mirrored", "y is mirrored"),
    (scaled(1.05), "path", "scale", "1.05 times as far"),
    (scaled(0.5), "path", "scale", "0.5 times as far"),
    (changed(**{axis: lambda p, axis=axis: p[axis] * 100 for axis in "xyz"}),
     "path", "scale", "100"),
    (turned(90), "path", "rotated", "90 degrees to the right"),
    (turned(-4), "path", "rotated", "4 degrees to the left"),
    (changed(t=lambda p: p["t"] * 2), "path", "clock", "times as long"),
    (changed(t=lambda p: p["t"] * 0.9), "path", "clock", "times as long"),
    (changed(t=lambda p: p["t"] * 30), "path", "clock", "30 times as long"),
    (changed(t=lambda p: p["t"] * 1000), "path", "clock", "1000 times as long"),
    (changed(t=lambda p: p["t"] + 0.5), "path", "delay", "0.50 s later"),
    (changed(heading=lambda p: -p["heading"]), "path", "heading", "anticlockwise"),
    (changed(heading=lambda p: 90 - p["heading"]), "path", "heading", "from east"),
    (changed(heading=lambda p: math.radians(p["heading"])), "path", "heading", "radians"),
    (changed(heading=lambda p: p["heading"] + 180), "path", "heading", "180 degrees"),
    (changed(heading=lambda p: 20), "path", None, "further left"),
    (changed(x=lambda p: 84, y=lambda p: 7.1), "path", "still", "hardly moves"),
    (changed(z=lambda p: 94.005, ground=lambda p: 1), "path", "jump", "0.00 m up"),
    (changed(z=lambda p: 94.005 + 1.5 * (p["z"] - 94.005)), "path", "jump", "should be"),
    (changed(x=lambda p: p["x"] + 9 * (10.4 < p["t"] < 10.6)), "path", "detour", "9.00 m away"),
    (changed(ground=lambda p: 0), "path", "contact", "B never is"),
    (lambda poses: poses[:3], "coverage", "cut-short", "it ends after"),
    (lambda poses: poses[:395], "coverage", "cut-short", "it ends after"),
    (lambda poses: poses[90:], "coverage", "starts-late", "it starts"),
    (lambda poses: poses[::45] + poses[-1:], "coverage", "sparse", "at least 4 a second"),
    (lambda poses: poses[:60] + poses[200:], "coverage", "sparse", "nearest pose"),
]


class Case(harness.Case):
    def play(self, recording, *more):
        """Exports a fixture, and returns our own engine's poses for it."""
        self.fixture = self.folder / "fixture"
        harness.run("compare", recording, "--export", self.fixture, "--force", "--quiet", *more)
        return harness.parse_lines(harness.run("predict", self.fixture / "inputs.jsonl").stdout)

    def lines(self, name):
        return harness.parse_lines((self.fixture / name).read_text())

    def diff(self, poses, *more, status=0):
        return harness.jsonl("diff", self.fixture / "poses.jsonl", "-", "--all", *more,
                             stdin=traces.as_text(poses).encode(), status=status)

    def simulate(self, script, *more):
        path, recording = self.folder / "script.jsonl", self.folder / "played.pcap"
        path.write_text(traces.as_text(script))
        harness.run("simulate", "--instant", "--script", path, "--record", recording,
                    "--force", *more)
        return recording


class Engines(Case):
    def setUp(self):
        super().setUp()
        self.poses = traces.without(self.play(self.simulate(SCRIPT)), "k", "v")

    def test_each_broken_engine_fails_with_its_mistake(self):
        for number, (engine, kind, cause, words) in enumerate(BROKEN):
            with self.subTest(number=number, words=words):
                (found,) = [line for line in self.diff(engine(self.poses), status=1)
                            if line["type"] == "difference"]
                self.assertEqual((found["kind"], found["evidence"].get("cause")), (kind, cause))
                self.assertIn(words, found["summary"])

    def test_a_sound_engine_passes_however_it_logs(self):
        for poses in (self.poses, self.poses[2::3], self.poses[::7] + self.poses[-1:],
                      traces.without(self.poses, "heading", "ground"),
                      changed(t=lambda p: p["t"] + 1.7e9)(self.poses),
                      traces.resolve_log(self.poses)):
            self.assertGreater(self.diff(poses)[-1]["positions"], 8)

    def test_an_engine_that_repeats_its_inputs_is_held_to_the_place_too(self):
        def with_inputs(poses):
            return sorted(self.lines("inputs.jsonl")[1:] + poses, key=lambda line: line["t"])

        self.assertGreater(self.diff(with_inputs(self.poses))[-1]["matched"], 5)
        found = self.diff(with_inputs(BROKEN[0][0](self.poses)), status=1)
        self.assertEqual(found[-2]["evidence"]["cause"], "offset")

    def test_the_tolerance_gives_more_or_less(self):
        near, far = (changed(z=lambda p: p["z"] + dz)(self.poses) for dz in (0.12, 3))
        self.diff(near)
        self.diff(near, "--tolerance", "0.02", status=1)
        self.diff(far, "--tolerance", "2.5", status=1)
        self.diff(far, "--tolerance", "3.5")
        self.diff(scaled(1.2)(self.poses), "--tolerance", "15")
        self.diff(self.lines("poses.jsonl"), "--tolerance", "0")

    def test_our_own_engine_may_be_traced_too(self):
        traced = harness.run("predict", self.fixture / "inputs.jsonl", "--trace").stdout
        self.diff(harness.parse_lines(traced))

    def test_a_jump_from_the_tick_of_a_landing_is_not_lost(self):
        hop = [SCRIPT[0], {"t": 1, "raw": RUN}, {"t": 2, "jump": 0.5}]
        poses = harness.jsonl("predict", "-", stdin=traces.as_text(hop).encode())
        lands = next(pose["k"] for pose in poses if pose["k"] > 62 and pose["ground"])
        self.diff(self.play(self.simulate(hop + [{"k": lands, "jump": 0.5}])))
        self.assertIn("landing", [pose.get("placed") for pose in self.lines("poses.jsonl")])

    def test_a_trace_with_no_reference_passes_only_if_something_was_judged(self):
        place, path = self.poses[0], self.folder / "alone.jsonl"
        path.write_text(traces.as_text(traces.standing_jump(place)))
        self.assertIn("Jumps judged: 1", harness.run("diff", path).stderr)
        path.write_text(traces.as_text([traces.pose(tick / 30, place) for tick in range(60)]))
        self.assertIn("nothing was judged", harness.run("diff", path, "--quiet", status=2).stderr)

    def test_an_empty_trace_is_trouble(self):
        done = harness.run("diff", self.fixture / "poses.jsonl", "-", stdin=b"", status=2)
        self.assertIn("stdin", done.stderr)


@harness.needs_shared
class Retail(Case):
    def test_the_three_broken_engines(self):
        engines = harness.SHARED / "cases" / "engines"
        for name, cause in [("underground", "offset"), ("axes-swapped", "axes-swapped"),
                            ("cut-short", "cut-short")]:
            (found,) = harness.jsonl("diff", engines / "fixture" / "poses.jsonl",
                                     engines / f"{name}.jsonl", status=1)
            self.assertEqual(found["evidence"]["cause"], cause)

    def test_our_engine_passes_on_whole_recordings_and_on_stretches(self):
        for name, stretch, least in [
            ("first-login-walk-jump.jsonl", ("--from", "93", "--to", "106"), 15),
            ("first-login-walk-jump.jsonl", (), 15),
            ("outdoors.pcap", (), 50),
            ("outdoors.pcap", ("--from", "58.5", "--to", "64"), 12),
            ("jumper.pcap", (), 30),
            ("observer.pcap", (), 20),
        ]:
            with self.subTest(name, stretch=stretch):
                poses = self.play(harness.SHARED / "retail" / name, *stretch)
                self.assertGreaterEqual(self.diff(poses)[-1]["positions"], least)

    def test_another_players_moves_are_a_fixture_that_gates_an_engine(self):
        other = harness.SHARED / "retail" / "observer.pcap", "--object", "0x5000001E"
        self.assertGreater(self.diff(self.play(*other))[-1]["positions"], 25)
        poses = self.play(*other, "--from", "420", "--to", "427")
        self.assertEqual(sum("jump" in line for line in self.lines("inputs.jsonl")), 3)
        self.diff(poses)
        self.diff(changed(z=lambda p: 0.005, ground=lambda p: 1)(poses), status=1)
        self.diff(changed(x=lambda p: p["x"] + 0.96 * (1 - p["ground"]))(poses), status=1)

    def test_our_engine_passes_on_every_key(self):
        # These meet the stone or the obstacle.
        obstructed = {"one-W-run", "pair-XZ-lifo-run", "jump-W-longcharge", "jump-WC",
                      "auto-shift"}
        for path in sorted((harness.SHARED / "sweep").glob("[kjmr]*/*.pcap")):
            with self.subTest(path.stem):
                self.diff(self.play(path), status=int(path.stem in obstructed))
