"""`acscope predict`, as a user runs it."""

import json
import math

from harness import BUILD, SHARED, Case, needs_shared, parse_lines, run

TRAJECTORIES = SHARED / "oracle" / "physics" / "trajectories"
REFERENCE_DAT = SHARED / "oracle" / "dat"
TOWN = BUILD / "tests" / "town"

RUN = {"hold": "Run", "forward": "WalkForward"}
SCRIPT = [{"run_skill": 200, "ticks": 90}, {"k": 0, "raw": RUN}, {"t": 1, "raw": {}}]


def as_text(lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


def predict(lines, *options, **expected):
    return run("predict", "-", *options, stdin=as_text(lines).encode(), **expected)


def poses(done):
    return [line for line in parse_lines(done.stdout) if "type" not in line]


def place(pose):
    return pose["x"], pose["y"], pose["z"]


def in_town(x, y, *inputs):
    return [{"ticks": 120, "start": {"cell": "0x50500001", "x": x, "y": y}}, *inputs]


class Predict(Case):
    def test_a_run_and_its_stop_with_no_game_data(self):
        done = predict(SCRIPT)
        self.assertEqual(done.stderr, "")
        lines = poses(done)
        self.assertEqual([line["k"] for line in lines], list(range(1, 91)))
        self.assertEqual(list(lines[0]), ["k", "t", "cell", "x", "y", "z", "heading", "ground"])
        whole_frames = math.floor(30 * 2.375) * 4 / 30
        self.assertAlmostEqual(lines[-1]["y"], 7.1 + whole_frames - 0.567 + 0.7884, delta=0.005)

    def test_the_table_has_a_row_for_each_tick(self):
        rows = predict([{"ticks": 30}, {"k": 0, "jump": 1}], "--format", "text").stdout.splitlines()
        self.assertEqual(rows[0].split()[:6], ["k", "t", "cell", "x", "y", "z"])
        self.assertEqual(len(rows), 31)
        self.assertEqual(sum("landed" in row for row in rows), 1)

    def test_scripts_saved_on_windows_read_the_same(self):
        wanted = predict(SCRIPT).stdout
        windows = as_text(SCRIPT).replace("\n", "\r\n\r\n")
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
            with self.subTest(encoding):
                path = self.folder / f"{encoding}.jsonl"
                path.write_bytes(windows.encode(encoding))
                self.assertEqual(run("predict", path).stdout, wanted)

    def test_a_decimal_comma_is_named(self):
        path = self.folder / "comma.jsonl"
        path.write_text('{}\n{"k":3,"jump":0,5}\n')
        done = run("predict", path, status=2)
        self.assertRegex(done.stderr, r"comma\.jsonl:2: .*not a comma")
        self.assertEqual(done.stdout, "")

    def test_what_has_no_effect_is_pointed_out(self):
        done = predict([{"runskill": 200, "ticks": 5}, {"k": 9, "jump": 1}])
        self.assertIn('"runskill"', done.stderr)
        self.assertIn("not played", done.stderr)

    def test_game_files_give_the_start_and_stop_animations(self):
        script = in_town(20, 20, {"k": 0, "raw": RUN}, {"k": 40, "raw": {}})
        lines = poses(predict(script, "--dat", TOWN))
        self.assertAlmostEqual(lines[0]["z"], 20.005, delta=0.001)
        self.assertAlmostEqual(lines[39]["y"], 20 + 9 * 0.05 + 31 * 4 / 30, delta=0.001)
        self.assertAlmostEqual(lines[-1]["y"] - lines[39]["y"], 9 * 0.08, delta=0.001)

    def test_a_wall_stops_it_unless_the_sweep_is_off(self):
        script = in_town(185, 95, {"k": 0, "raw": RUN})
        self.assertLess(poses(predict(script, "--dat", TOWN))[-1]["y"], 100)
        self.assertGreater(poses(predict(script, "--dat", TOWN, "--no-sweep"))[-1]["y"], 105)

    def test_tracing_adds_sweeps_and_changes_no_pose(self):
        script = in_town(185, 95, {"k": 0, "raw": RUN})
        traced = predict(script, "--dat", TOWN, "--trace")
        self.assertEqual(poses(traced), poses(predict(script, "--dat", TOWN)))
        self.assertEqual(parse_lines(traced.stdout, "sweep")[-1]["k"], 120)

    def test_what_the_game_files_lack_is_named(self):
        for header, named in (
            ({"start": {"cell": "0x01010001", "x": 1, "y": 1}}, "0x01010001"),
            ({"start": {"cell": "0x50500100", "x": 60, "y": 57}}, 'needs its "z"'),
            ({"start": {"cell": "0x50500177", "x": 1, "y": 1, "z": 0}}, "client_cell_1.dat"),
            ({"motion_table": "0x09000777"}, "0x09000777"),
        ):
            with self.subTest(named):
                self.assertIn(named, predict([header], "--dat", TOWN, status=2).stderr)

    def test_an_indoor_start_must_lie_in_a_room(self):
        hall = {"cell": "0x50500100", "x": 60, "y": 57, "z": 20}
        self.assertEqual(poses(predict([{"start": hall}], "--dat", TOWN))[-1]["ground"], 1)
        for astray in ({"z": 0}, {"z": 50, "ground": 0}, {"x": 0, "y": 0}):
            with self.subTest(astray):
                done = predict([{"start": hall | astray}], "--dat", TOWN, status=2)
                self.assertIn("outside cell 0x50500100", done.stderr)

    def assert_follows(self, name, *options):
        path = TRAJECTORIES / f"{name}.jsonl"
        wanted = [line for line in parse_lines(path.read_text()) if "cell" in line]
        got = poses(run("predict", path, "--dat", REFERENCE_DAT, *options))
        self.assertEqual([set(line) for line in got], [set(line) for line in wanted])
        for ours, theirs in zip(got, wanted):
            self.assertLess(math.dist(place(ours), place(theirs)), 0.001, ours)

    @needs_shared
    def test_it_prints_what_a_reference_trajectory_holds(self):
        for name in ("jump_flat_run", "steep_dropped_onto", "wall_90", "flat_arc_clock_50hz"):
            with self.subTest(name):
                self.assert_follows(name)

    @needs_shared
    def test_aces_rules_cut_a_long_wait_as_ace_does(self):
        self.assert_follows("flat_arc_clock_4hz", "--rules", "ace")

    @needs_shared
    def test_each_switch_changes_how_a_ledge_is_met(self):
        def flight(name, *options):
            done = run("predict", TRAJECTORIES / f"{name}.jsonl", "--dat", REFERENCE_DAT, *options)
            return sum(not pose["ground"] for pose in poses(done))

        self.assertEqual(flight("ledge_3m"), 0)
        self.assertGreater(flight("ledge_3m", "--no-edge-slide"), 0)
        self.assertEqual(flight("ledge_070cm"), 0)
        self.assertGreater(flight("ledge_070cm", "--no-step-down"), 0)
