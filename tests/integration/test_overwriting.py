"""No output destroys an input or another output, even with --force."""

import os
import resource
import signal
import subprocess
import tarfile
import time

import captures
import harness
import live_rig
from capture_case import CaptureCase, summary

WALK = captures.pcap(captures.walk(200))
TOWN = harness.BUILD / "tests/town"
MARKER = '{"t": 1, "note": "mine"}\n'


class Inputs(CaptureCase):
    def setUp(self):
        super().setUp()
        self.write("in/x.pcap", WALK)
        self.write("in/x.pcap.markers.jsonl", MARKER)
        os.link(self.write("elsewhere/z.pcap", WALK), self.folder / "hard.pcap")
        (self.folder / "soft.pcap").symlink_to("in/x.pcap")
        with tarfile.open(self.folder / "a.tar", "w") as archive:
            archive.add(self.folder / "in/x.pcap", "x.pcap")

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def shell(self, words):
        return subprocess.run(["sh", "-c", f'exec "$@" {words}', "-", *harness.ACSCOPE], text=True,
                              cwd=self.folder, capture_output=True, stdin=subprocess.DEVNULL,
                              timeout=60)

    def assert_refused(self, words, cause):
        with self.subTest(words):
            before = self.contents()
            done = self.shell(words)
            self.assertEqual(done.returncode, 2, done.stderr)
            self.assertIn(cause, done.stderr)
            self.assertTrue(self.contents() == before)

    def test_every_output_against_every_input(self):
        for source, file in (("in/x.pcap", "in/../in/x.pcap"), ("- < in/x.pcap", "in/x.pcap"),
                             ("/dev/stdin < in/x.pcap", "in/x.pcap"), ("in", "soft.pcap"),
                             ("soft.pcap", "in/x.pcap"), ("elsewhere", "hard.pcap"),
                             ("'in/*.pcap'", "in/x.pcap"), ("a.tar/x.pcap", "a.tar"),
                             ("a.tar", "a.tar")):
            for words in (f"convert {source} {file} --format pcap",
                          f"replay {source} --record {file}", f"replay {source} --timeline {file}",
                          f"compare {source} --report {file}"):
                self.assert_refused(words + " --force", "would overwrite the input")
            self.assert_refused(f"convert {source} - >> {file}", "both read and redirected to")

    def test_diff_play_and_rewrite_spare_theirs_too(self):
        harness.run("convert", harness.PCAPS / "jump.pcap", self.folder / "login.pcap")
        serve = "--as server --listen 127.0.0.1:0"
        server = live_rig.Server()
        self.addCleanup(server.close)
        perform = f"--as client --server {server.address} --account a --password p"
        for words in ("diff in/x.pcap hard.pcap --report soft.pcap",
                      "diff in/x.pcap hard.pcap --report elsewhere/z.pcap",
                      "diff a.tar/x.pcap hard.pcap --report a.tar",
                      f"play in/x.pcap {serve} --record soft.pcap",
                      f"play in/x.pcap {serve} --login login.pcap --timeline login.pcap",
                      f"play - {perform} --record soft.pcap < in/x.pcap",
                      "convert in/x.pcap soft.pcap --rewrite 'name == Jump -> drop'"):
            self.assert_refused(words + " --force", "would overwrite the input")

    def test_an_export_spares_the_capture_in_its_folder(self):
        harness.run("convert", harness.PCAPS / "jump.pcap", self.folder / "in/poses.jsonl")
        self.assert_refused("compare in/poses.jsonl --export in --force", "is the recording itself")

    def test_the_markers_of_a_rewrite_spare_an_input_of_their_name(self):
        self.write("y.pcap.markers.jsonl", WALK)
        self.shell("convert y.pcap.markers.jsonl y.pcap --force "
                   "--rewrite 'name == AutonomousPosition -> drop'")
        self.assertEqual((self.folder / "y.pcap.markers.jsonl").read_bytes(), WALK)

    def test_a_file_that_feeds_the_pipe_is_replaced_only_at_the_end(self):
        long = captures.pcap(captures.walk(2000, start=captures.START + 10**9))
        for words in "convert - y.pcap", "replay /dev/stdin -q --record y.pcap":
            self.write("y.pcap", long)
            subprocess.run(["sh", "-c", f'cat in/x.pcap y.pcap | "$@" {words} --force', "-",
                            *harness.ACSCOPE], cwd=self.folder, capture_output=True, check=True)
            self.assertEqual(summary(self.folder / "y.pcap")["datagrams"], 4400)
            self.assertEqual(list(self.folder.glob("*.unfinished")), [])

    def test_scripts_traces_and_game_files_are_input_too(self):
        self.write("s.jsonl", '{"t": 0, "keys": "W"}\n')
        self.write("dat/client_portal.dat", (TOWN / "client_portal.dat").read_bytes())
        self.write("dat/client_cell_1.dat", (TOWN / "client_cell_1.dat").read_bytes())
        for words in ("world check --dat dat --output dat/client_cell_1.dat",
                      "compare in/x.pcap --dat dat --report dat/client_portal.dat"):
            self.assert_refused(words + " --force", "would overwrite the input")
        for words in "predict s.jsonl", "diff in/x.pcap s.jsonl":
            self.assert_refused(words + " >> s.jsonl", "both read and redirected to")

    def test_markers_are_input_too(self):
        self.assert_refused("replay in/x.pcap --timeline in/x.pcap.markers.jsonl --force",
                            "would overwrite the input")

    def test_a_later_part_is_refused_before_the_first_is_touched(self):
        self.write("y.pcap", WALK)
        self.write("y_00007.pcap", WALK)
        self.write("t.jsonl", "an earlier timeline")
        rotation = "--record y.pcap --rotate-size 1K --timeline t.jsonl"
        for source in "y_00007.pcap", "- < y_00007.pcap":
            self.assert_refused(f"replay {source} {rotation} --force", "y_00007.pcap is among")
        (self.folder / "y.pcap").unlink()
        self.assert_refused("replay in/x.pcap --record y.pcap --rotate-size 1K", "already exists")

    def test_two_outputs_do_not_share_a_file(self):
        for words in ("--record o.pcap --timeline ./o.pcap", "--timeline o --report in/../o",
                      "--record o.pcap --rotate-size 1K --report o_00003.pcap",
                      "--record o.pcap --timeline o.pcap.markers.jsonl"):
            self.assert_refused(f"compare in/x.pcap {words} --force", "name the same file")
        self.write("log", "earlier lines")
        self.assert_refused("replay in/x.pcap --timeline log --force >> log", "where stdout")

    def test_a_search_may_keep_its_results_in_the_folder(self):
        for _ in range(2):
            self.assertEqual(self.shell("info in >> in/found.txt").returncode, 0)
        self.assertEqual((self.folder / "in/found.txt").read_text().count("x.pcap"), 2)

    def test_the_markers_of_an_earlier_recording_are_set_aside(self):
        self.write("y.pcap.markers.jsonl", MARKER)
        self.assertEqual(self.shell("replay elsewhere --record y.pcap").returncode, 0)
        self.assertEqual(harness.jsonl("replay", self.folder / "y.pcap", kind="marker"), [])
        self.assertEqual((self.folder / "y.pcap.markers.jsonl.old").read_text(), MARKER)


class Recordings(live_rig.Case):
    def datagrams_in_folder(self):
        return sum(line["datagrams"] for line in harness.jsonl("info", self.folder))

    def test_a_second_writer_is_refused_also_after_a_rotation(self):
        path, client = self.folder / "a.pcap", self.client()
        self.start_proxy("--record", path, "--force", "--rotate-size", "2K")
        for numbers, newest in (range(1, 5), "a.pcap"), (range(5, 41), "a_00003.pcap"):
            self.play(client, numbers)
            live_rig.wait_until((self.folder / newest).exists, newest)
            for words in (["proxy", "--server", self.server.address, "--listen", "127.0.0.1:0",
                           "--record", path], ["convert", harness.PCAPS / "jump.pcap", path]):
                said = harness.run(*words, "--force", status=2, timeout=30).stderr
                self.assertIn("already being written", said)
        self.proxy.stop()
        self.assertEqual(self.datagrams_in_folder(), 40)

    def test_a_kill_just_after_a_rotation_leaves_every_part_readable(self):
        self.start_proxy("--record", self.folder / "a.pcap.zst", "--rotate-size", "1K")
        self.play(self.client(), range(1, 20))
        live_rig.wait_until((self.folder / "a_00003.pcap.zst").exists, "the third part")
        self.proxy.stop(-signal.SIGKILL, signal.SIGKILL)
        self.assertGreaterEqual(self.datagrams_in_folder(), 12)

    def test_a_disk_that_is_full_at_a_rotation_leaves_no_empty_part_and_a_true_count(self):
        self.start_proxy("--record", self.folder / "a.pcap", "--rotate-time", "0.3s",
                         restore_signals=False)
        client = self.client()
        self.play(client, [1])
        live_rig.wait_until(lambda: (self.folder / "a.pcap").stat().st_size > 24, "a datagram")
        resource.prlimit(self.proxy.process.pid, resource.RLIMIT_FSIZE, (0, 0))
        time.sleep(0.35)
        self.play(client, [2, 3])
        self.proxy.wait_for("cannot write")
        self.proxy.stop(2)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["a.pcap"])
        self.assertEqual(summary(self.folder / "a.pcap")["datagrams"], 1)
        self.assertIn("recorded at least 1 datagram to", self.proxy.said)

    def test_the_count_has_every_part_that_was_written_before_a_failure(self):
        self.start_proxy("--record", self.folder / "a.pcap", "--rotate-size", "2K")
        (self.folder / "a_00004.pcap").mkdir()
        self.play(self.client(), range(1, 100))
        self.proxy.stop(2)
        self.assertIn(f"recorded at least {self.datagrams_in_folder()} datagrams", self.proxy.said)
        self.assertIn("in 3 parts", self.proxy.said)
