"""What `--trace` says of each collision decision."""

import json

from harness import BUILD, SHARED, Case, jsonl, needs_shared, parse_lines, run

TOWN = BUILD / "tests" / "town"
REFERENCE_DAT = SHARED / "oracle" / "dat"
RUN = {"k": 0, "raw": {"hold": "Run", "forward": "WalkForward"}}


def in_town(cell, x, y, heading, *options):
    header = {"ticks": 120, "start": {"cell": cell, "x": x, "y": y, "z": 20, "heading": heading}}
    script = "".join(json.dumps(line) + "\n" for line in (header, RUN)).encode()
    done = run("predict", "-", "--dat", TOWN, "--trace", *options, stdin=script)
    return parse_lines(done.stdout, "sweep")


def of_scenario(name):
    script = SHARED / "oracle" / "physics" / "trajectories" / f"{name}.jsonl"
    return parse_lines(run("predict", script, "--dat", REFERENCE_DAT, "--trace").stdout, "sweep")


def steps(sweeps, kind):
    return [step for sweep in sweeps for step in sweep["steps"] if step["step"] == kind]


def skips(sweeps):
    shapes = [shape for sweep in sweeps for shape in sweep["shapes"] if "skipped" in shape]
    return {(shape["shape"], shape["skipped"]) for shape in shapes}


class TraceTest(Case):
    def test_each_sweep_starts_where_the_last_ended(self):
        sweeps = in_town("0x50500013", 60, 50, 0)
        self.assertEqual([sweep["k"] for sweep in sweeps], list(range(1, 121)))
        for last, sweep in zip(sweeps, sweeps[1:]):
            self.assertEqual(sweep["start"], last["result"])

    def test_cell_changes_are_steps(self):
        changes = steps(in_town("0x50500013", 60, 50, 0), "cell")
        self.assertEqual([change["cell"] for change in changes], ["0x50500100", "0x50500101"])

    def test_a_stop_names_its_shape_and_the_step_up_that_was_tried(self):
        sweeps = in_town("0x50500013", 62.5, 50, 0)
        stop = next(sweep for sweep in sweeps if "hit" in sweep)
        self.assertEqual((stop["hit"]["shape"], stop["hit"]["model"]), ("building", "0x01000010"))
        self.assertEqual(stop["hit"]["normal"], [0, -1, 0])
        self.assertEqual(stop["result"]["y"], stop["start"]["y"])
        self.assertGreater(stop["target"]["y"], stop["start"]["y"])
        decisions = [(step["step"], step["ok"]) for step in stop["steps"] if "ok" in step]
        self.assertEqual(decisions, [("step_up", False), ("slide", False)])
        touched = {shape["shape"]: shape["touched"] for shape in stop["shapes"]}
        self.assertEqual(touched, {"terrain": True, "building": True, "cell": False})
        self.assertEqual(sweeps[-1]["status"], "refused")

    def test_a_drawn_only_object_is_skipped_with_its_reason(self):
        sweeps = in_town("0x50500025", 100, 97, 0)
        self.assertEqual(
            skips(sweeps), {("drawn_only", "no_physics"), ("drawn_only", "out_of_reach")}
        )
        self.assertFalse(any("hit" in sweep for sweep in sweeps))

    def test_switches_are_named(self):
        sweeps = in_town("0x50500025", 100, 97, 0, "--no-step-down", "--no-edge-slide")
        self.assertEqual(sweeps[-1]["off"], ["step_down", "edge_slide"])

    @needs_shared
    def test_the_stair_of_cylinders_turns_a_walker_as_it_did_the_real_client(self):
        sweeps = of_scenario("cylstair_cylinders_walk")
        hit = next(sweep["hit"] for sweep in sweeps if "hit" in sweep)
        self.assertEqual(hit["shape"], "cylinder")
        self.assertEqual([round(part, 2) for part in hit["normal"]], [0.88, -0.47, 0])

    @needs_shared
    def test_a_cylinder_that_polygons_supersede_is_skipped_with_its_reason(self):
        self.assertIn(("cylinder", "superseded"), skips(of_scenario("mixed_cylinder_ignored")))

    @needs_shared
    def test_stairs_are_steps_up_and_a_standing_jump_takes_no_steps(self):
        climbs = steps(of_scenario("stairs_up_walk"), "step_up")
        self.assertTrue(climbs and all(climb["ok"] for climb in climbs))
        sweeps = of_scenario("slopejump_slope30_standing_h090")
        flight = [sweep for sweep in sweeps if "contact_normal" not in sweep["result"]]
        self.assertGreater(len(flight), 30)
        self.assertEqual(steps(flight, "step_down") + steps(flight, "slide"), [])

    @needs_shared
    def test_compare_traces_too(self):
        capture = SHARED / "oracle" / "played" / "obstacles.pcap"
        sweeps = jsonl("compare", capture, "--dat", REFERENCE_DAT, "--trace", kind="sweep")
        self.assertGreater(len(sweeps), 1000)
        self.assertTrue(any(sweep.get("hit", {}).get("shape") == "bsp" for sweep in sweeps))
