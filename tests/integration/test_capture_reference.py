"""Real captures give the messages that other decoders found in them."""

import json

import harness
from capture_case import CaptureCase, summary

LISTED = {"in-world": 2088, "enter-world": 172, "login": 6}
RECORDINGS = {"first-login-walk-jump": (387, 229), "ddd-interrogation-only": (22, 6),
              "login-account-booted": (8, 1)}


@harness.needs_shared
class Reference(CaptureCase):
    def replay_cleanly(self, path):
        done = harness.run("replay", path, "--all", "--format", "jsonl")
        self.assertEqual(done.stderr, "")
        self.assertEqual(harness.parse_lines(done.stdout, "error"), [])
        found = harness.parse_lines(done.stdout, "message")
        self.assertEqual([line for line in found if "rest" in line], [])
        return found

    def test_each_capture_gives_the_listed_messages_in_order(self):
        for name, count in LISTED.items():
            with self.subTest(name):
                listing = harness.SHARED / "oracle/wire/captures" / f"{name}.expected.jsonl"
                expected = [
                    (each["dir"], each["sub_opcode"] or each["opcode"], each["length"])
                    for each in map(json.loads, listing.read_text().splitlines())]
                path = harness.SHARED / "captures" / f"{name}.pcap"
                found = [(line["dir"], int(line["opcode"], 16), line["size"])
                         for line in self.replay_cleanly(path)]
                self.assertEqual(found, expected)
                totals = summary(path)
                self.assertEqual((totals["messages"], totals["decoded"]), (count, count))

    def test_each_recording_gives_its_count_and_every_checksum_verifies(self):
        for name, (datagrams, count) in RECORDINGS.items():
            with self.subTest(name):
                path = harness.SHARED / "retail" / f"{name}.jsonl"
                self.assertEqual(len(self.replay_cleanly(path)), count)
                totals = summary(path)
                self.assertEqual((totals["datagrams"], totals["messages"], totals["decoded"]),
                                 (datagrams, count, count))
                self.assertEqual(totals["checksums"],
                                 {"verified": datagrams, "unverified": 0, "bad": 0})

    def test_the_movement_captures_have_no_error(self):
        paths = sorted((harness.SHARED / "retail").glob("*.pcap"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.assertTrue(self.replay_cleanly(path))
