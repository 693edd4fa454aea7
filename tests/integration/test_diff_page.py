"""What `diff --ui` and `--report` give the page. tests/browser looks at the page itself."""

import re
import shutil

import harness
import page_rig
import traces
from capture_case import unpacked

W_PLUS_D = harness.PCAPS / "w-plus-d.pcap"
UNDECLARED = harness.PCAPS / "w-plus-d-undeclared.pcap"
FIELD = {"cell": "0x50500001", "x": 10, "y": 10, "z": 20.005, "heading": 0}


class Page(harness.Case):
    def setUp(self):
        super().setUp()
        self.report = self.folder / "diff.html"

    def served(self, *files):
        """The findings, and the rows of each side. It ends as a diff does."""
        page = page_rig.serve(self, "diff", *files).wait_until_finished()
        page.program.wait_for("until Ctrl-C")
        found = page.ask("/api/findings").data.decode()
        rows = [page.match(session=side, scope="all") for side in (1, 2)]
        page.program.stop(status=1)
        return found, rows

    def test_both_recordings_and_each_difference_are_served(self):
        found, (a, b) = self.served(W_PLUS_D, UNDECLARED)
        self.assertGreater(min(len(a), len(b)), 10)
        self.assertIn('"expected":"SideStepRight"', found)
        self.assertIn("undeclared-sidestep", found)

    def test_a_trace_on_a_clock_of_its_own_is_served_from_zero(self):
        trace = self.folder / "engine.jsonl"
        poses = traces.standing_jump(FIELD, aside=lambda share: 0.96)
        trace.write_text(traces.as_text([{**pose, "t": pose["t"] + 1.7e9} for pose in poses]))
        found, (a, b) = self.served(trace)
        self.assertEqual((len(a), len(b) >= len(poses)), (0, True))
        self.assertIn("airborne-drift", found)
        self.assertLess(float(re.search(r'"since":([\d.]+)', found)[1]), 10)

    def test_a_scrubbed_report_names_no_file(self):
        files = [shutil.copy(path, self.folder / f"Wilhelmina-{path.name}")
                 for path in (W_PLUS_D, UNDECLARED)]
        for more, is_named in ([], True), (["--scrub", "--force"], False):
            harness.run("diff", *files, "--report", self.report, *more, status=1)
            self.assertIn(b"motion.sidestep_command", unpacked(self.report))
            self.assertEqual(b"Wilhelmina" in unpacked(self.report), is_named)
            self.assertNotIn(self.folder.name.encode(), unpacked(self.report))

    def test_a_report_replaces_no_file_unasked_and_no_input_at_all(self):
        copy = shutil.copy(W_PLUS_D, self.report)
        for words, expected in [
            ([W_PLUS_D, W_PLUS_D, "--report", copy], "--force"),
            ([W_PLUS_D, copy, "--report", copy, "--force"], "diff.html"),
            ([W_PLUS_D, self.folder / "absent.pcap", "--report", copy, "--force"], "absent.pcap"),
            ([W_PLUS_D, W_PLUS_D, "--scrub"], "--scrub needs --report"),
        ]:
            self.assertIn(expected, harness.run("diff", *words, status=2).stderr)
            self.assertEqual(copy.read_bytes(), W_PLUS_D.read_bytes())
