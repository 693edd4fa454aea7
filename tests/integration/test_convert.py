"""convert: formats, cuts and merges."""

import gzip
import shutil
import stat
import subprocess
import unittest

import captures
import harness
from capture_case import CaptureCase, messages, summary, without

WALK = captures.walk()
OTHER = captures.walk(5, client=(captures.CLIENT, 52000), start=captures.START + 50_000, seed=2)
BOTH = sorted(WALK + OTHER)


class Convert(CaptureCase):
    def setUp(self):
        super().setUp()
        self.walk = self.write("walk.pcap", captures.pcap(WALK))
        self.both = self.write("both.pcap", captures.pcap(BOTH))
        self.out = self.folder / "out.pcap"

    def convert(self, *arguments, **options):
        harness.run("convert", *arguments, self.out, "--force", **options)
        return captures.read_pcap(self.out.read_bytes())

    def test_every_format_keeps_the_timeline(self):
        starts = {"pcap": b"\xD4\xC3\xB2\xA1", "pcapng": b"\n\r\r\n", "jsonl": b'{"t"',
                  "zst": b"\x28\xB5\x2F\xFD", "gz": b"\x1F\x8B"}
        expected = without(messages(self.both), "time")
        for kind in "pcap", "pcapng", "jsonl":
            for name in f"a.{kind}", f"a.{kind}.zst", f"a.{kind}.gz":
                with self.subTest(name):
                    path = self.folder / name
                    harness.run("convert", self.both, path)
                    self.assertTrue(path.read_bytes().startswith(starts[name.split(".")[-1]]))
                    self.assertEqual(without(messages(path), "time"), expected)
                    self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o600)
            self.assertEqual(gzip.decompress(path.read_bytes()), path.with_suffix("").read_bytes())
        self.assertEqual(self.convert(self.folder / "a.pcapng.zst"), BOTH)

    def test_jsonl_is_in_dereths_form(self):
        done = harness.run("convert", "-", "-", "--format", "jsonl", stdin=captures.pcap(WALK))
        self.assertEqual(done.stdout, captures.recording(WALK))

    @harness.needs_shared
    def test_a_retail_recording_survives_a_round_trip_byte_for_byte(self):
        original = harness.SHARED / "retail/first-login-walk-jump.jsonl"
        self.convert(original, "--keep-secrets")
        done = harness.run("convert", self.out, "-", "--format", "jsonl", "--keep-secrets")
        self.assertEqual(done.stdout, original.read_text())

    @harness.needs_shared
    def test_the_in_game_loggers_captures_survive_every_format(self):
        for name in "in-world", "enter-world", "login":
            original = harness.SHARED / "captures" / f"{name}.pcap"
            expected = without(messages(original), "time")
            for kind in "pcap", "pcapng", "jsonl":
                with self.subTest(name=name, kind=kind):
                    harness.run("convert", original, self.folder / f"{name}.{kind}")
                    found = messages(self.folder / f"{name}.{kind}")
                    self.assertTrue(without(found, "time") == expected)

    @unittest.skipUnless(shutil.which("tshark"), "needs tshark")
    def test_tshark_reads_the_pcapng(self):
        path = self.folder / "a.pcapng"
        harness.run("convert", self.walk, path)
        fields = ["-e", "frame.time_epoch", "-e", "udp.payload"]
        rows = subprocess.run(["tshark", "-r", path, "-T", "fields", *fields], check=True,
                              capture_output=True, text=True).stdout.splitlines()
        self.assertEqual(rows, [f"{each.time // 10**6}.{each.time % 10**6:06}000\t"
                                + each.payload.hex() for each in WALK])

    def test_cuts_by_time_and_session(self):
        self.assertEqual(self.convert(self.walk, "--from", 0.3, "--to", 0.7), WALK[3:8])
        self.assertEqual(self.convert(self.both, "--session", 2), OTHER)
        self.assertEqual(self.convert(self.both, "--session", "2,1"), BOTH)
        self.assertEqual(self.convert(self.both, "--session", 2, "--from", 0.8), OTHER[8:])

    def test_says_that_markers_stay_behind(self):
        self.assertNotIn("markers", harness.run("convert", self.walk, self.out).stderr)
        self.write("walk.pcap.markers.jsonl", '{"t": 0.1, "note": "here"}')
        self.assertIn("walk.pcap.markers.jsonl were not carried over",
                      harness.run("convert", self.walk, self.out, "--force").stderr)

    def test_merges_by_time(self):
        other = self.write("other.pcapng", captures.pcapng(OTHER))
        self.assertEqual(self.convert(other, self.walk), BOTH)
        self.assertEqual(self.convert("-", self.walk, stdin=other.read_bytes()), BOTH)

    def test_the_parts_of_a_recording_become_one_session_again(self):
        walk = captures.walk(150)
        for number, each in enumerate(walk):
            self.write(f"parts/{number}.pcap", captures.pcap([each]))
        self.assertEqual(self.convert(self.folder / "parts"), walk)

    def test_clients_with_one_made_up_address_are_kept_apart(self):
        paths = [self.write(f"{seed}.jsonl", captures.recording(captures.walk(seed=seed)))
                 for seed in (1, 2, 3)]
        self.convert(*paths)
        self.assertEqual([each["messages"] for each in summary(self.out)["sessions"]], [20] * 3)

    def test_overlapping_cuts_of_one_session_stay_one(self):
        self.convert(self.write("a.pcap", captures.pcap(WALK[:14])),
                     self.write("b.pcap", captures.pcap(WALK[7:])))
        totals = summary(self.out)
        self.assertEqual((totals["session_count"], totals["messages"]), (1, 20))

    def test_the_password_is_hidden_and_other_traffic_left_out(self):
        talk = captures.Conversation(start=captures.START - 100_000)
        talk.send_raw(True, captures.login("someone", "opensesame"))
        lookup = captures.Datagram(captures.START, (captures.CLIENT, 4), ("192.0.2.5", 53), b"name")
        path = self.write("in.pcap", captures.pcap(talk.datagrams + [lookup] + WALK))
        self.assertEqual(self.convert(path)[1:], WALK)
        self.assertNotIn(b"opensesame", self.out.read_bytes())
        self.assertEqual(summary(self.out)["checksums"]["bad"], 0)
        self.assertEqual(self.convert(path, "--keep-secrets"), talk.datagrams + WALK)

    def test_what_comes_before_damage_is_written(self):
        path = self.write("bad.pcap", captures.pcap(WALK) + b"\xFF" * 16)
        self.assertEqual(self.convert(path, status=2), WALK)

    def test_refusals_leave_every_file_as_it_was(self):
        self.write("out.pcap", "precious")
        for arguments, cause in (
            ([self.walk, self.out], "--force"),
            ([self.walk, self.walk, "--force"], "being read"),
            ([self.walk, self.folder / "missing", self.out, "--force"], "missing"),
            ([self.walk, self.out, "--force", "--session", 9], "no datagram was chosen"),
            ([self.walk, self.out, "--force", "--session", "1,"], "--session takes"),
            ([self.walk, self.out, "--force", "--scrub", "--keep-secrets"], "only one"),
            ([self.walk, self.folder / "out.txt"], "--format"),
            ([self.walk, self.folder / "nowhere/out.pcap"], "nowhere"),
        ):
            with self.subTest(cause):
                self.assertIn(cause, harness.run("convert", *arguments, status=2).stderr)
                self.assertEqual(self.out.read_text(), "precious")
                self.assertEqual(self.walk.read_bytes(), captures.pcap(WALK))
