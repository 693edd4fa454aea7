"""replay and info on one capture."""

import json
import os
import signal
import subprocess
import time
import unittest

import captures
import harness
from capture_case import CaptureCase, messages, summary, without

WALK = captures.walk()


class Replay(CaptureCase):
    def setUp(self):
        super().setUp()
        self.path = self.write("walk.pcap", captures.pcap(WALK))

    def start(self, *arguments):
        process = subprocess.Popen(harness.ACSCOPE + ["replay", *map(str, arguments)],
                                   stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def test_from_and_to_keep_both_ends_and_the_original_t(self):
        self.assertEqual(messages(self.path, "--from", 0.3, "--to", 0.7), messages(self.path)[3:8])
        self.assertEqual(len(messages(self.path, "--to", 0)), 1)
        done = harness.run("replay", self.path, "--from", 2, "--to", 1, status=2)
        self.assertIn("earlier than --from", done.stderr)

    def test_speed_takes_at_least_its_share_of_the_time(self):
        started = time.monotonic()
        self.assertEqual(messages(self.path, "--speed", 4), messages(self.path))
        self.assertGreaterEqual(time.monotonic() - started, 1.9 / 4)

    def test_speed_does_not_wait_for_what_is_before_from(self):
        late = [each._replace(time=each.time + 3000 * 10**6) for each in captures.walk(11)[20:]]
        path = self.write("late.pcap", captures.pcap(WALK + late))
        self.assertEqual(len(messages(path, "--speed", 1, "--from", 2000)), 2)

    def test_record_copies_the_span_and_hides_the_password(self):
        talk = captures.Conversation(start=captures.START - 100_000)
        talk.send_raw(True, captures.login("someone", "opensesame"))
        path = self.write("login.pcap", captures.pcap(talk.datagrams + WALK))
        copy = self.folder / "copy.pcap"
        harness.run("replay", path, "--record", copy, "--to", 0.5)
        self.assertEqual(captures.read_pcap(copy.read_bytes())[1:], WALK[:5])
        self.assertNotIn(b"opensesame", copy.read_bytes())
        harness.run("replay", path, "--record", copy, "--force", "--keep-secrets")
        self.assertEqual(captures.read_pcap(copy.read_bytes()), talk.datagrams + WALK)

    def test_an_unreadable_input_leaves_no_output(self):
        timeline = self.folder / "timeline.jsonl"
        done = harness.run("replay", self.folder / "missing", "--timeline", timeline, status=2)
        self.assertEqual((done.stdout, done.stderr.count("\n")), ("", 1))
        self.assertFalse(timeline.exists())

    def test_markers_beside_the_capture_fall_in_place(self):
        notes = [{"t": 99, "note": "after"}, {"time": 1700000000.25, "note": "here"}]
        self.write("walk.pcap.markers.jsonl", "".join(json.dumps(each) + "\n" for each in notes))
        lines = [line for line in harness.jsonl("replay", self.path, "--all")
                 if line["type"] in ("message", "marker")]
        self.assertEqual([(index, line["t"], line["note"]) for index, line in enumerate(lines)
                          if "note" in line], [(3, 0.25, "here"), (21, 99, "after")])

    @unittest.skipIf(len(harness.ACSCOPE) > 1, "needs native signals")
    def test_a_pipe_is_shown_as_it_comes_and_ctrl_c_finishes_the_files(self):
        copy = self.folder / "copy.pcap.zst"
        process = self.start("-", "--format", "jsonl", "--filter", "name == AutonomousPosition",
                             "--record", copy)
        process.stdin.write(captures.pcap(WALK[:2])[:-5])
        process.stdin.flush()
        lines = [json.loads(process.stdout.readline()) for _ in range(2)]
        self.assertEqual([line["type"] for line in lines], ["header", "message"])
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), 0)
        self.assertEqual(without(messages(copy), "packet"), without(lines[1:], "packet"))

    def test_a_closed_stdout_ends_the_reading(self):
        process = self.start("-", "--all")
        process.stdout.close()
        process.stdin.write(captures.pcap(WALK))
        process.stdin.flush()
        self.assertEqual(process.wait(60), 2)

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk_is_an_error(self):
        for command in "replay", "info":
            with open("/dev/full", "wb") as full:
                done = subprocess.run(harness.ACSCOPE + [command, self.path, self.path],
                                      stdout=full, stderr=subprocess.PIPE, timeout=60)
            self.assertEqual(done.returncode, 2)
            self.assertIn(b"No space left", done.stderr)


class Info(CaptureCase):
    def test_sessions_counts_and_transport_health(self):
        first = captures.Conversation()
        first.send(True, captures.position_report(1))
        resent = first.send_piece(False, *first.split(False, captures.server_text("hello")))
        first.send_raw(False, resent)
        first.send(False, b"\xEE\xEE\0\0 not known")
        second = captures.walk(2, client=(captures.CLIENT, 52000), start=captures.START + 10**6)
        path = self.write("two.pcap", captures.pcap(first.datagrams + second))

        totals = summary(path)
        self.assertEqual([totals[key] for key in ("type", "datagrams", "messages", "decoded")],
                         ["summary", 8, 7, 6])
        self.assertEqual((totals["time"], totals["duration"]), (1700000000, 1.3))
        self.assertEqual(totals["counts"],
                         {"AutonomousPosition": 3, "ServerMessage": 3, "Unknown": 1})
        self.assertEqual(totals["transport"]["retransmissions"], 1)
        self.assertEqual(
            [(each["client"], each["server"], each["messages"]) for each in totals["sessions"]],
            [("203.0.113.77:51000", "192.0.2.200:9000", 3),
             ("203.0.113.77:52000", "192.0.2.200:9000", 4)])

        page = harness.run("info", path).stdout
        for phrase in "2023-11-14 22:13:20 UTC", "203.0.113.77:52000", "3  AutonomousPosition":
            self.assertIn(phrase, page)

    def test_dates_around_leap_days(self):
        for seconds in 951782399, 951782400, 1709251199, 1735689599, 4107542400:
            path = self.write("a.pcap", captures.pcap(captures.walk(1, start=seconds * 10**6)))
            self.assertIn(time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(seconds)),
                          harness.run("info", path).stdout)
