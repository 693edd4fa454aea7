"""The JavaScript package, in node_modules as `npm install PATH` leaves it."""

import shutil

import binding_case
import harness

TYPED_USE = """import { Body, Pose, decode } from 'acscope';
const pose: Pose = new Body({ cell: 1, x: 0, y: 0, z: 0 }).step(0.1);
// @ts-expect-error
decode(new Uint8Array(), 'nobody');
// @ts-expect-error
pose.velocity;
"""
READ_ALL = """import { readFileSync } from 'node:fs';
import { Capture, init } from 'acscope';
await init();
const capture = new Capture(readFileSync(process.argv[2]), { all: true, compare: true });
for (const line of capture) console.log(JSON.stringify(line));
console.log(capture.warning);
capture.free();
try { [...capture]; } catch (error) { console.log(error.message); }
"""


class JavaScript(binding_case.Case):
    def setUp(self):
        super().setUp()
        (self.folder / "node_modules").mkdir()
        (self.folder / "node_modules/acscope").symlink_to(harness.ROOT / "build/javascript")

    def test_same_bits(self):
        shutil.copy(binding_case.HERE / "tour.mjs", self.folder)
        for path in binding_case.search_paths("node"):
            self.check_tour(self.call("node", "tour.mjs", *binding_case.TOUR_ARGUMENTS, PATH=path))

    def test_example(self):
        shutil.copy(binding_case.BINDINGS / "javascript/example/engine.test.mjs", self.folder)
        self.check_example(self.call("node", "--test", succeeds=False))

    def test_type_declarations(self):
        (self.folder / "use.ts").write_text(TYPED_USE)
        self.call("tsc", "--strict", "--noEmit", "--target", "es2020", "--moduleResolution", "node",
                  "use.ts")

    def read_all(self, path):
        (self.folder / "read.mjs").write_text(READ_ALL)
        *lines, warning, freed = binding_case.comparable(self.call("node", "read.mjs", path))
        self.assertIn("has been freed", freed)
        closing = "header", "cause", "check", "remark"
        printed = harness.jsonl("replay", path, "--all", "--compare")
        self.assertEqual(lines, [line for line in printed if line["type"] not in closing])
        self.assertGreater(len(lines), 20)
        return warning

    def test_a_capture_that_is_cut_short(self):
        (self.folder / "cut.pcap").write_bytes(binding_case.CAPTURE.read_bytes()[:-5])
        self.assertRegex(self.read_all(self.folder / "cut.pcap"), "^the capture is cut short")

    @harness.needs_shared
    def test_retail_recordings_give_the_lines_of_the_program(self):
        for name in "retail/outdoors.pcap", "retail/first-login-walk-jump.jsonl", \
                "turbine/academy.pcap":
            with self.subTest(name):
                self.assertEqual(self.read_all(harness.SHARED / name), "")
