"""Third-party clients, ACE's own network code, and captures that cut datagrams short."""

import harness
from capture_case import CaptureCase, summary

CASES = harness.SHARED / "cases"


def findings(path):
    return [(line["severity"], line["kind"])
            for line in harness.jsonl("compare", path, kind="finding")]


def faults(path):
    return [kind for severity, kind in findings(path) if severity == "fault"]


class Others(CaptureCase):
    @harness.needs_shared
    def test_retail_with_its_actions_out_of_order_has_no_fault(self):
        for name in "running-jump", "walk-and-run":
            self.assertEqual(faults(CASES / f"retail/{name}.pcap"), [], name)

    @harness.needs_shared
    def test_keyed_acks_are_one_note_and_cost_no_message(self):
        path = CASES / "transport/keyed-acks.pcap"
        counted = summary(path)
        self.assertEqual((counted["errors"], counted["counts"]["Talk"]), (0, 8))
        self.assertEqual(findings(path), [("note", "handshake")])

    @harness.needs_shared
    def test_aces_network_code_decodes_with_no_error(self):
        paths = sorted(CASES.glob("transport/ace-*.pcap"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                counted = summary(path)
                self.assertEqual((counted["errors"], counted["checksums"]["bad"]), (0, 0))
                self.assertEqual(counted["decoded"], counted["messages"])
                self.assertEqual(faults(path), ["stalled"] if "stalled" in path.name else [])


class SnapshotLength(CaptureCase):
    def check_lost(self, path):
        counted = summary(path)
        self.assertEqual(counted["errors"], 0)
        self.assertGreater(counted["transport"]["lost"], 0)
        self.assertEqual(faults(path), [])

    def test_every_length_that_cuts_a_message_blames_nobody(self):
        whole = harness.PCAPS / "w-plus-d.pcap"
        content, frames, at = whole.read_bytes(), [], 24
        while at < len(content):
            end = at + 16 + int.from_bytes(content[at + 8:at + 12], "little")
            frames.append((content[at:at + 16], content[at + 16:end]))
            at = end
        for length in range(100, 200, 8):
            with self.subTest(length):
                cut = content[:24] + b"".join(
                    head[:8] + len(frame[:length]).to_bytes(4, "little") + head[12:] +
                    frame[:length] for head, frame in frames)
                self.check_lost(self.write("cut.pcap", cut))

    @harness.needs_shared
    def test_a_long_session(self):
        self.check_lost(CASES / "links/snaplen-144.pcapng")
