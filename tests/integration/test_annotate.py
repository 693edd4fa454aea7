"""convert --annotate, as tshark reads it."""

import shutil
import subprocess
import unittest

import captures
import harness
from capture_case import CaptureCase, messages

PLAY = harness.PCAPS / "w-plus-d.pcap"


@unittest.skipUnless(shutil.which("tshark"), "needs tshark")
class Comments(CaptureCase):
    def annotate(self, *arguments, chosen="frame.comment"):
        """The comments that a display filter finds, by frame."""
        self.out = self.folder / "out.pcapng"
        harness.run("convert", *arguments, self.out, "--annotate", "--force")
        shown = subprocess.run(["tshark", "-nr", self.out, "-Y", chosen, "-T", "fields", "-e",
                                "frame.number", "-e", "frame.comment"], capture_output=True,
                               text=True, check=True).stdout
        rows = (line.split("\t") for line in shown.splitlines())
        return {int(number): comment.split("\\n") for number, comment in rows}

    def test_each_frame_has_a_line_for_each_of_its_messages_and_findings(self):
        comments = self.annotate(PLAY)
        self.assertEqual(messages(self.out), messages(PLAY))
        for line in messages(PLAY):
            starts = [words.split()[:2] for words in comments[line["packet"]]]
            self.assertIn([line["dir"], line["name"]], starts)

    def check_fault(self, path):
        findings = [line for line in harness.jsonl("replay", path, "--compare", kind="finding")
                    if line["kind"] == "undeclared-sidestep"]
        comments = self.annotate(path, chosen='frame.comment contains "FAULT undeclared-sidestep"')
        self.assertEqual(list(comments), [line["packet"] for line in findings])
        self.assertTrue(comments)

    def test_a_finding_is_on_the_frame_that_it_names(self):
        self.check_fault(harness.PCAPS / "w-plus-d-undeclared.pcap")

    @harness.needs_shared
    def test_a_finding_in_retail_play(self):
        self.check_fault(harness.SHARED / "faults/undeclared-sidestep.pcap")

    def test_a_cut_keeps_the_names_from_before_it(self):
        comments = self.annotate(PLAY, "--from", 2, chosen='frame.comment contains "SideStepRight"')
        self.assertRegex(comments[min(comments)][0], "^c2s MoveToState  Sim Player .*SideStepRight")

    def test_comments_are_made_after_a_scrub(self):
        path = self.write("in.pcap", captures.pcap(captures.walk(2)))
        self.assertIn("step 1", self.annotate(path)[4][0])
        self.assertIn("xxxxxx", self.annotate(path, "--scrub")[4][0])
        self.assertNotIn(b"step 1", self.out.read_bytes())

    def test_a_long_capture_keeps_each_comment_on_its_frame(self):
        comments = self.annotate(self.write("in.pcap", captures.pcap(captures.walk(1200))))
        for step in range(1200):
            self.assertIn(f'"step {step}"', comments[2 * step + 2][0])


class Usage(CaptureCase):
    def test_only_a_pcapng_holds_comments(self):
        said = harness.run("convert", PLAY, self.folder / "a.pcap", "--annotate", status=2).stderr
        self.assertIn("only a .pcapng", said)
