"""`diff` of a reference and another engine's trace."""

import gzip

import harness
import traces

TOWN = harness.BUILD / "tests" / "town"
ORACLE = harness.SHARED / "oracle"
RETAIL = harness.SHARED / "retail"
ALONE = None
SOUTH = {"x": 0, "y": -1, "z": 0}
FIELD = {"cell": "0x50500001", "x": 10, "y": 10, "z": 20.005, "heading": 0}
JUMPER = {"cell": "0x860201AD", "x": 10.738794, "y": -28.945518, "z": 0.005, "heading": 131}


def trajectory(name):
    return harness.parse_lines((ORACLE / "physics" / "trajectories" / f"{name}.jsonl").read_text())


def poses_of(lines):
    return [line for line in lines if "x" in line]


def stuck_from(poses, t):
    """The same poses until t, and no further."""
    last = [line for line in poses if line["t"] <= t][-1]
    return [line if line["t"] <= t else {**last, "t": line["t"]} for line in poses]


def pushing(start, step, normal=None, ticks=40):
    """The log of an engine that aims `step` metres north in every tick, and goes nowhere."""
    here = traces.pose(0, start)
    target = {**here, "y": here["y"] + step}
    return [traces.sweep(k, here, target, {**here, "t": k / 30}, normal=normal)
            for k in range(ticks)]


class Case(harness.Case):
    def diff(self, reference, lines, *more, status=1):
        stdin = lines if isinstance(lines, bytes) else traces.as_text(lines).encode()
        files = [reference, "-"] if reference else ["-"]
        return harness.jsonl("diff", *files, "--all", *more, stdin=stdin, status=status)

    def only(self, kind, lines):
        (found,) = [line for line in lines if line.get("kind") == kind]
        return found


class Drift(Case):
    SITS_ASIDE = traces.standing_jump(FIELD, aside=lambda share: 0.96)

    def test_every_form_of_trace_gives_the_same_finding(self):
        slides = traces.standing_jump(FIELD, aside=lambda share: min(1.1 * share, 0.96))
        for name, lines in {
            "poses": self.SITS_ASIDE,
            "gradual": slides,
            "no ground": traces.without(slides, "ground", "heading"),
            "log": traces.resolve_log(self.SITS_ASIDE),
            "log with a body": traces.resolve_log(slides, velocity=(0, 0, 3)),
        }.items():
            with self.subTest(name):
                found = self.only("airborne-drift", self.diff(ALONE, lines))
                self.assertEqual(found["severity"], "fault")
                self.assertAlmostEqual(found["evidence"]["drift"], 0.96, 2)
                self.assertTrue(found["evidence"]["snapped_back"])

    def test_a_drift_is_set_beside_the_bodys_width_and_the_slope(self):
        def fits(metres, radius=0.48, normal=(0, 0, 1)):
            log = traces.resolve_log(traces.standing_jump(FIELD, aside=lambda share: metres),
                                     velocity=(0, 0, 3))
            for line in log:
                line["input"]["sphereRadius"] = radius
                line["bodyAfter"]["contactPlane"]["normal"] = dict(zip("xyz", normal))
            return self.only("airborne-drift", self.diff(ALONE, log))["evidence"]["fits"]

        self.assertEqual(fits(0.96), ["own-shape"])
        self.assertEqual(fits(0.6, radius=0.3), ["own-shape"])
        self.assertEqual(fits(0.86), [])
        self.assertEqual(fits(0.6, normal=(0.34, 0, 0.94)), ["slope"])
        self.assertEqual(fits(0.96, normal=(0.5, 0, 0.87)), ["own-shape", "slope"])
        for normal in (-0.34, 0, 0.94), (0.24, 0.24, 0.94):
            self.assertEqual(fits(0.6, normal=normal), [])
        self.assertEqual(fits(2, normal=(0.1, 0, 0.99)), [])

    def test_a_sound_jump_gives_none(self):
        self.assertEqual(len(self.diff(ALONE, traces.standing_jump(FIELD), status=0)), 1)

    def test_the_body_that_drifts_is_named_among_several(self):
        both = traces.resolve_log(traces.standing_jump(FIELD))
        both += traces.resolve_log(self.SITS_ASIDE, entity=0x50000002)
        both.sort(key=lambda line: line["tick"])
        self.assertEqual(self.only("airborne-drift", self.diff(ALONE, both))["object"],
                         "0x50000002")

    def test_a_log_that_was_appended_to_has_a_finding_for_each_run(self):
        lines = self.diff(ALONE, traces.resolve_log(self.SITS_ASIDE) * 2)
        self.assertEqual([line["kind"] for line in lines[:-1]], ["airborne-drift"] * 2)

    def test_however_the_file_was_saved(self):
        plain = traces.as_text(traces.resolve_log(self.SITS_ASIDE))
        windows = plain.replace("\n", "\r\n")
        expected = self.diff(ALONE, plain.encode())
        for data in (windows.encode("utf-8-sig"), windows.encode("utf-16"),
                     gzip.compress(plain.encode()), (plain + plain[:99]).encode()):
            self.assertEqual(self.diff(ALONE, data), expected)

    def test_a_bad_line_is_named(self):
        good = traces.as_text(self.SITS_ASIDE[:2])
        log = traces.resolve_log(self.SITS_ASIDE[:2])
        for content, expected in [
            (good + '{"t":1,"cell":"0x1","x":1,"y":2}\n', ':3: "z" is missing'),
            (good + '{"t":1,5,"x":1}\n', ":3: not JSON"),
            (good.replace('"t":0.0,', ""), ":1: it needs its time"),
            (good + '{"t":null,"k":3,"cell":"0x1","x":1,"y":2,"z":3}\n', ':3: "t" is null'),
            (good + '{"t":1,"cell":"0x1","x":null,"y":null,"z":null}\n', ':3: "x" is null'),
            (good + '{"t":null}', ':3: "t" is null'),
            (good + '{"t":1,"cell":"0x1","X":1,"Y":2,"Z":3}\n', ':3: "x" is missing'),
            (good + '{"t":1,"cell":"0x1","x":-nan,"y":2,"z":3}\n', ":3: the number at column"),
            (good + '{"t":1,"cell":"0x1","x":NaN,"y":2,"z":3}', ":3: the number at column"),
            (good + traces.as_text(log), ":3: a sweep cannot follow pose lines"),
            (traces.as_text(log).replace('"x":10', '"x":"NaN"'), 'in "currentPos", "x" must be'),
            (good.replace('"t":0.0,', '"t":1e15,'), ':1: "t" must be'),
            (traces.as_text(log).replace("0.48", "480"), '"sphereRadius" must be'),
            (traces.as_text([{**log[0], "timestampMs": 1e18}]), '"timestampMs" must be'),
            ('{"type":"header"}\n', ": not a recording or a trace"),
        ]:
            (self.folder / "trace.jsonl").write_text(content)
            done = harness.run("diff", self.folder / "trace.jsonl", status=2)
            self.assertIn(expected, done.stderr)
            self.assertIn("trace.jsonl:", done.stderr)

    def test_lines_that_are_left_out_and_a_clock_that_goes_back_are_told(self):
        lines = traces.standing_jump(FIELD)
        stdin = traces.as_text(lines + [{"t": 9, "pos": [1, 2, 3]}] + lines).encode()
        said = harness.run("diff", "-", stdin=stdin).stderr
        self.assertIn(f"stdin:{len(lines) + 1}: this line is neither a pose", said)
        self.assertIn(f"stdin:{len(lines) + 2}: the time goes back", said)

    def test_a_trace_that_is_never_where_a_was_is_a_difference(self):
        found = self.diff(harness.PCAPS / "w-plus-d.pcap", traces.standing_jump(FIELD))
        self.assertEqual(self.only("coverage", found)["evidence"]["cause"], "not-lined-up")


class Sweeps(Case):
    BY_THE_BUSH = {"cell": "0x50500025", "x": 100, "y": 98.5, "z": 20.005, "heading": 0}
    BY_THE_WALL = {"cell": "0x5050003D", "x": 185, "y": 99, "z": 20.005, "heading": 0}

    def test_an_engine_that_stops_at_what_is_only_drawn(self):
        lines = self.diff(ALONE, pushing(self.BY_THE_BUSH, 0.2, (0, -1, 0)), "--dat", TOWN)
        blocked = self.only("blocked", lines)
        self.assertEqual((blocked["severity"], blocked["evidence"]["normal"]), ("fault", SOUTH))
        self.assertEqual(blocked["evidence"]["drawn_only"][0]["part"], "0x01000012")
        first = self.only("sweep", lines)
        self.assertEqual((first["b"]["line"], first["evidence"]["distance"]), (1, 0.2))
        self.assertEqual(lines[-1]["sweeps_differing"], 40)

    def test_an_engine_that_stops_at_a_wall_is_right(self):
        lines = self.diff(ALONE, pushing(self.BY_THE_WALL, 0.2), "--dat", TOWN, status=0)
        self.assertEqual(self.only("blocked", lines)["evidence"]["shape"]["model"], "0x01000011")
        self.assertEqual((lines[-1]["sweeps_run"], lines[-1]["sweeps_differing"]), (40, 0))

    def test_an_engine_that_goes_through_it_is_shown_what_we_touched(self):
        for origin in 0, -384:  # an engine may count from another landblock
            start = {**self.BY_THE_WALL, "x": 185 + origin}
            log = traces.resolve_log(
                [traces.pose(k / 30, {**start, "y": 97.1 + 0.2 * k}) for k in range(30)])
            first = self.only("sweep", self.diff(ALONE, log, "--dat", TOWN))
            self.assertEqual(first["b"]["line"], 10)
            touched = [shape.get("model") for shape in first["evidence"]["touched"]]
            self.assertIn("0x01000011", touched)
            self.assertEqual(first["evidence"]["ours"]["normal"], SOUTH)

    def test_sweeps_outside_the_game_data_are_counted_and_not_judged(self):
        log = traces.resolve_log(traces.standing_jump(JUMPER))
        (summary,) = self.diff(ALONE, log, "--dat", TOWN, status=0)
        self.assertEqual((summary["sweeps_run"], summary["sweeps_not_run"]), (0, len(log)))


@harness.needs_shared
class AgainstReferences(Case):
    DAT = ("--dat", ORACLE / "dat")

    def test_another_players_jump_is_laid_over_the_one_that_was_observed(self):
        # It stays aside, so only the observed jump can say that it was a standing one.
        slides = traces.standing_jump(JUMPER, aside=lambda share: share)[:52]
        for lines in slides, traces.standing_jump(JUMPER, aside=lambda share: 0.96):
            found = self.diff(RETAIL / "observer.pcap", lines)
            self.assertEqual(found[-1]["a"]["object"], "0x5000001E")
            self.assertAlmostEqual(self.only("airborne-drift", found)["evidence"]["drift"], 0.96, 1)
        for reference in "observer.pcap", "jumper.pcap":
            *others, summary = self.diff(RETAIL / reference, traces.standing_jump(JUMPER)[:70])
            self.assertEqual([line["kind"] for line in others], ["coverage"])
            self.assertTrue(summary["lined_up"])

    def retail_path(self, start, end):
        """The client's reports, joined by straight lines, on a clock that begins at 0."""
        lines = harness.jsonl("replay", RETAIL / "stairs-and-teleports.pcap", kind="message")
        reports = [{"t": line["t"], **line["fields"]["position"]} for line in lines
                   if line["dir"] == "c2s" and "position" in line["fields"]]
        path = []
        for k in range(round((end - start) * 30)):
            t = start + k / 30
            before = [each for each in reports if each["t"] <= t][-1]
            after = next(each for each in reports if each["t"] > t)
            share = (t - before["t"]) / (after["t"] - before["t"])
            between = {axis: before[axis] + share * (after[axis] - before[axis]) for axis in "xyz"}
            path.append(traces.pose(k / 30, {**before, **between}))
        return traces.without(path, "heading")

    def test_poses_alone_that_stop_where_retail_climbed_the_stairs(self):
        reference = RETAIL / "stairs-and-teleports.pcap"
        start = 76.5
        path = self.retail_path(start, start + 8)
        foot = next(line["t"] for line in path if abs(line["z"] - path[0]["z"]) > 0.05)
        stretch = "--from", str(start), "--to", str(start + 8)
        (summary,) = self.diff(reference, path, *stretch, status=0)
        self.assertGreater(summary["positions"], 8)
        found = self.diff(reference, stuck_from(path, foot), *stretch)
        self.assertAlmostEqual(self.only("blocked", found)["evidence"]["since"], foot, delta=0.6)
        self.assertAlmostEqual(self.only("path", found)["a"]["t"], start + foot, delta=0.6)

    def test_a_stair_of_cylinders_made_up_from_what_is_drawn(self):
        # ACE's run against real cylinders, moved to the landblock where the steps are only drawn.
        text = traces.as_text(trajectory("cylstair_cylinders_by_wall_run"))
        moved = harness.parse_lines(text.replace("0xA8B4", "0xAAB4"))
        reference = ORACLE / "physics" / "trajectories" / "cylstair_drawn_only_run.jsonl"
        for lines in moved, poses_of(moved):
            blocked = self.only("blocked", self.diff(reference, lines, *self.DAT))
            self.assertEqual(blocked["severity"], "fault")
            self.assertEqual(blocked["evidence"]["drawn_only"][0]["model"], "0x02000016")
        real = self.diff(ALONE, trajectory("cylstair_cylinders_by_wall_run"), *self.DAT, status=0)
        self.assertEqual(self.only("blocked", real)["severity"], "note")

    def test_a_step_that_only_some_strides_climb_excuses_a_stop(self):
        foot = poses_of(trajectory("step_070cm_walk"))[-1]
        found = self.diff(ALONE, pushing(foot, 0.2), *self.DAT, status=None)
        self.assertEqual(self.only("blocked", found)["severity"], "note")

    def test_a_capture_and_the_trajectory_that_it_was_made_from_are_the_same(self):
        for name in "flat", "bumpy", "obstacles":
            lines = trajectory(f"long_{name}_1")
            for form in lines, poses_of(lines), traces.resolve_log(poses_of(lines)):
                with self.subTest(name):
                    found = self.diff(ORACLE / "played" / f"{name}.pcap", form, status=None)
                    self.assertTrue(found[-1]["lined_up"])
                    self.assertEqual(found[-1]["differences"], 0)

    def sparse(self, name):
        """A run as a client reports it: its start, its key changes and a pose each second."""
        lines = trajectory(name)
        changes = {line["k"] for line in lines if "raw" in line}
        kept = [{**line, "t": line["t"] + 1} for line in lines
                if "raw" in line or "x" in line and (line["k"] in changes or line["k"] % 30 == 3)]
        path = self.folder / "reference.jsonl"
        path.write_text(traces.as_text(kept))
        return path

    def test_a_run_that_rests_against_a_wall_is_laid_over_its_own_start(self):
        for name in "wall_90", "step_070cm_walk", "cylstair_cylinders_centred":
            self.diff(self.sparse(name), poses_of(trajectory(name)), status=0)

    def test_a_short_run_that_sticks_at_the_first_step(self):
        stuck = stuck_from(poses_of(trajectory("stairs_up_run")), 0.31)
        found = self.diff(self.sparse("stairs_up_run"), stuck, *self.DAT)
        self.assertEqual(self.only("blocked", found)["severity"], "fault")

    def test_a_running_jump_that_is_aside_in_the_air(self):
        poses = poses_of(trajectory("jump_flat_run"))
        first = next(line["k"] for line in poses if not line["ground"])
        last = next(line["k"] for line in poses if line["ground"] and line["k"] > first) - 1
        for aside in lambda k: 0.96, lambda k: 0.96 * (k - first + 1) / (last - first + 1):
            lines = [{**line, "x": line["x"] + aside(line["k"])} if first <= line["k"] <= last
                     else line for line in poses]
            for form in lines, traces.without(lines, "ground", "heading"):
                found = self.only("airborne-drift", self.diff(ALONE, form))
                self.assertAlmostEqual(found["evidence"]["drift"], 0.96, delta=0.1)

    def test_a_trace_that_has_left_its_reference_is_not_judged_by_it(self):
        poses = poses_of(trajectory("long_flat_1"))
        turn = next(line for line in poses if line["t"] > 10 and line["ground"] and "v" not in line)
        mirrored = [{**line, "x": 2 * turn["x"] - line["x"], "heading": -line["heading"]}
                    for line in poses if line["t"] > turn["t"]
                    and line["cell"][:6] == turn["cell"][:6]]
        kept = [line for line in poses if line["t"] <= turn["t"]]
        found = self.diff(ORACLE / "played" / "flat.pcap", traces.without(kept + mirrored, "v"))
        self.assertEqual([line["kind"] for line in found[:-1]], ["path"])

    def test_aces_runs_have_no_fault_however_little_the_trace_says(self):
        # ACE freezes a body that lands heading straight up a slope, which is a fault.
        names = [path.stem for path in sorted((ORACLE / "physics" / "trajectories").glob("*.jsonl"))
                 if path.stem != "slopejump_slope30_running_h180"]
        whole = [{**line, "object": number} for number, name in enumerate(names, 1)
                 for line in trajectory(name)]
        poses = poses_of(whole)
        for lines in whole, poses, traces.without(poses, "v", "steep", "ground"):
            found = self.diff(ALONE, lines, *self.DAT, status=None)
            faults = [(names[int(line["object"], 16) - 1], line["summary"]) for line in found
                      if line.get("severity") == "fault"]
            self.assertEqual(faults, [])

    def test_our_own_sweeps_come_out_the_same_when_run_again(self):
        script = ORACLE / "physics" / "trajectories" / "long_obstacles_1.jsonl"
        output = harness.run("predict", script, *self.DAT, "--trace").stdout
        log = [traces.sweep(line["k"], line["start"], line["target"],
                            {**line["result"], "t": line["t"]}, velocity=line["velocity"])
               for line in harness.parse_lines(output, "sweep")]
        summary = self.diff(ALONE, log, *self.DAT, status=0)[-1]
        self.assertEqual((summary["sweeps_run"], summary["sweeps_differing"]), (len(log), 0))
