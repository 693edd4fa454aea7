"""`compare --export`."""

import json
import math

import harness

JUMP = harness.PCAPS / "jump.pcap"
NAMES = ["fixture.json", "inputs.jsonl", "messages.jsonl", "poses.jsonl"]


class Export(harness.Case):
    def export(self, recording, *more, status=0):
        self.fixture = self.folder / "fixture"
        return harness.run("compare", recording, "--export", self.fixture, *more, status=status)

    def lines(self, name):
        return harness.parse_lines((self.fixture / name).read_text())

    def expect_inputs_to_reproduce_poses(self, tolerance):
        played = harness.parse_lines(harness.run("predict", self.fixture / "inputs.jsonl").stdout)
        for pose in self.lines("poses.jsonl"):
            ours = min(played, key=lambda line: abs(line["t"] - pose["t"]))
            self.assertLess(math.dist([ours["x"], ours["y"]], [pose["x"], pose["y"]]), tolerance)
        return played

    def test_the_messages_are_those_of_the_stretch_to_the_byte(self):
        stretch = "--from", "1", "--to", "7"
        self.export(JUMP, *stretch)
        replayed = harness.jsonl("replay", JUMP, "--all", *stretch, kind="message")
        exported = self.lines("messages.jsonl")
        self.assertEqual([line["packet"] for line in exported],
                         [line["packet"] for line in replayed])
        for ours, original in zip(exported[:6], replayed):
            self.assertAlmostEqual(ours["t"] + 1, original["t"], 6)
            (decoded,) = harness.jsonl("decode", ours["hex"])
            self.assertEqual(decoded["fields"], original["fields"])
        manifest = json.loads((self.fixture / "fixture.json").read_text())
        self.assertEqual((manifest["source"], manifest["messages"]), ("jump.pcap", len(exported)))

    def test_the_inputs_are_a_script_that_gives_the_poses(self):
        self.export(harness.PCAPS / "w-plus-d.pcap")
        self.expect_inputs_to_reproduce_poses(0.6)
        harness.run("diff", harness.PCAPS / "w-plus-d.pcap", self.fixture / "poses.jsonl")

    def test_nothing_is_overwritten_or_left_half_made(self):
        self.assertIn("nothing to export", self.export(JUMP, "--session", "9", status=2).stderr)
        self.assertEqual(list(self.fixture.iterdir()), [])
        self.export(JUMP)
        before = [(self.fixture / name).read_bytes() for name in NAMES]
        self.assertIn("--force", self.export(JUMP, "--to", "3", status=2).stderr)
        self.export(JUMP, "--session", "9", "--force", status=2)
        self.export(self.folder / "absent.pcap", "--force", status=2)
        self.assertEqual(sorted(path.name for path in self.fixture.iterdir()), NAMES)
        self.assertEqual([(self.fixture / name).read_bytes() for name in NAMES], before)
        self.export(JUMP, "--to", "3", "--force")
        self.assertNotEqual((self.fixture / "poses.jsonl").read_bytes(), before[3])

    @harness.needs_shared
    def test_a_stretch_that_begins_in_mid_run_has_the_keys_and_the_run_rate(self):
        self.export(harness.SHARED / "retail" / "outdoors.pcap", "--from", "66", "--to", "70")
        header, *inputs = self.lines("inputs.jsonl")
        (held,) = [line for line in inputs if "raw" in line]
        self.assertAlmostEqual(header["run_rate"], 1.4583, 3)
        self.assertEqual(held["raw"], {"hold": "Run", "forward": "WalkForward"})
        self.expect_inputs_to_reproduce_poses(0.9)  # a script starts from rest, which costs 0.57 m

    @harness.needs_shared
    def test_a_retail_jump_is_played_to_its_height(self):
        self.export(harness.SHARED / "retail" / "jumper.pcap", "--from", "517", "--to", "519")
        header, *inputs = self.lines("inputs.jsonl")
        self.assertEqual(header["jump_skill"], 40)
        self.assertEqual([line["launch"] for line in inputs if "jump" in line], [[0, 0, 3.5692487]])
        apex = max(line["z"] for line in self.expect_inputs_to_reproduce_poses(0.01))
        self.assertAlmostEqual(apex - 0.005, 3.5692487**2 / 19.6, delta=0.01)

    @harness.needs_shared
    def test_the_account_stays_out(self):
        self.export(harness.SHARED / "retail" / "first-login-walk-jump.jsonl")
        self.assertNotIn(b"ac01".hex(), (self.fixture / "messages.jsonl").read_text())
        self.assertGreater(json.loads((self.fixture / "fixture.json").read_text())["withheld"], 0)
