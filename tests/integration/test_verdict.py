"""The verdict that closes `compare`: causes, counts, what was checked, and several files."""

import shutil

import harness
from compare_case import pick

CLEAN = harness.PCAPS / "w-plus-d.pcap"
SIDESTEP = harness.PCAPS / "w-plus-d-undeclared.pcap"
RUN_FORWARD = "name == MoveToState && motion.forward_command -> motion.forward_command = RunForward"
DEFAULT_SENT = "name == MoveToState && motion.forward_command -> motion.forward_speed = 1"


class Verdict(harness.Case):
    def planted(self, name, rule):
        harness.run("convert", CLEAN, self.folder / name, "--rewrite", rule)
        (self.folder / f"{name}.markers.jsonl").unlink()
        return self.folder / name

    def test_a_repeated_mistake_is_one_cause_with_its_count(self):
        broken = self.planted("run.pcap", RUN_FORWARD)
        sent = harness.jsonl("replay", broken, "--filter", "motion.forward_command == RunForward",
                             kind="message")
        lines = harness.jsonl("compare", broken)
        first, = pick(lines, "finding", kind="raw-state")
        cause, = pick(lines, "cause", kind="raw-state")
        repeats = pick(lines, "repeat", kind="raw-state")
        self.assertGreater(len(sent), 1)
        self.assertEqual((cause["count"], 1 + len(repeats)), (len(sent), len(sent)))
        self.assertEqual((cause["t"], cause["blame"]), (sent[0]["t"], "client"))
        self.assertEqual({each["cause_id"] for each in repeats}, {first["cause_id"]})
        self.assertIn("motion.forward_command: sent RunForward, expected WalkForward",
                      harness.run("compare", broken).stdout)

    def test_a_clean_verdict_says_what_it_checked_and_what_it_could_not(self):
        checks = {each["topic"]: each for each in harness.jsonl("compare", CLEAN, kind="check")}
        keys = harness.jsonl("replay", CLEAN, "--filter", "name == MoveToState", kind="message")
        self.assertEqual(checks["raw-state"]["checked"], len(keys))
        self.assertEqual(checks["jump"]["checked"], 0)
        shown = harness.run("compare", CLEAN, "--fail-on", "fault").stdout
        self.assertRegex(shown, r"Nothing to check for: .*jump")
        self.assertIn("faults: none", shown)

    def test_a_folder_gets_one_verdict_with_faults_first_whatever_the_threads(self):
        self.planted("a-note.pcap", DEFAULT_SENT)
        for name in "b.pcap", "c.pcap":
            shutil.copy(SIDESTEP, self.folder / name)
        shutil.copy(CLEAN, self.folder / "d.pcap")
        causes = harness.jsonl("compare", self.folder, kind="cause")
        self.assertEqual([(each["kind"], each["severity"], each["files"]) for each in causes],
                         [("undeclared-sidestep", "fault", 2), ("raw-state", "note", 1)])
        self.assertTrue(causes[0]["file"].endswith("b.pcap"))
        alone, together = (harness.run("compare", self.folder, "--fail-on", "fault", "-j", jobs,
                                       status=1).stdout for jobs in (1, 4))
        self.assertEqual(alone, together)
        self.assertRegex(alone, r"d\.pcap: faults: none")

    def test_one_file_that_cannot_be_read_is_no_pass(self):
        (self.folder / "cut.pcap").write_bytes(CLEAN.read_bytes()[:10])
        for other in "cut.pcap", "missing.pcap":
            done = harness.run("compare", CLEAN, other, "--fail-on", "fault", cwd=self.folder,
                               status=2)
            self.assertIn(other, done.stderr)

    def test_a_capture_with_nothing_to_check_is_no_pass(self):
        harness.run("convert", CLEAN, self.folder / "login.pcap", "--to", 0.001)
        done = harness.run("compare", self.folder / "login.pcap", "--fail-on", "blocked", status=2)
        self.assertIn("nothing to check", done.stderr)

    def test_a_filter_for_findings_without_compare_gets_a_hint(self):
        wanted = "--filter", "kind == undeclared-sidestep"
        self.assertIn("--compare", harness.run("replay", SIDESTEP, *wanted).stderr)
        done = harness.run("replay", SIDESTEP, "--compare", *wanted)
        self.assertEqual(done.stderr, "")
        self.assertIn("undeclared-sidestep", done.stdout)
