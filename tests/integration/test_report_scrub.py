"""--report --scrub: no part of the file holds a name, chat, an account, an address or a path."""

import base64
import json
import re
import zlib

import captures
import harness
import page_rig

PRIVATE = ["Zebulon", "meet at the lifestone", "quixote77", "my own note", "holiday"]


def contents(report):
    """The file, and each of its packed parts."""
    whole = report.read_bytes()
    parts = re.findall(rb'id="[^"]+-\d+"[^>]*>([A-Za-z0-9+/=\s]+)<', whole)
    return b"\n".join([whole, *(zlib.decompress(base64.b64decode(part)) for part in parts)])


def found_in(report):
    """The private words that it holds, as text or among a message's bytes."""
    held = contents(report)
    return [word for word in PRIVATE + [captures.CLIENT, captures.SERVER]
            if word.encode() in held or word.encode().hex().encode() in held]


class Scrubbed(harness.Case):
    def setUp(self):
        super().setUp()
        scene = page_rig.Scene()
        login = captures.Conversation(start=captures.START - 10**6)
        login.send_raw(True, captures.login("quixote77", "hunter2"))
        scene.talk.datagrams[:0] = login.datagrams
        scene.at(25, False, page_rig.create_object(0x50000007, b"Zebulon", scene.place()))
        scene.at(26, False, page_rig.chat(b"meet at the lifestone"))
        scene.at(27, False, b"\xf0\xff\0\0Zebulon, in a message that nobody knows")
        scene.at(28, False, page_rig.chat(b"meet at the lifestone at noon")[:-9])
        self.capture = scene.write(self.folder / "holiday.pcap")
        marker = json.dumps({"t": 3, "note": "my own note"})
        (self.folder / "holiday.pcap.markers.jsonl").write_text(marker)

    def report(self, *arguments):
        path = self.folder / "report.html"
        harness.run(*arguments, "--report", path, "--force", status=None)
        return path

    def test_a_comparison_keeps_its_verdict_and_loses_the_rest(self):
        self.assertEqual(found_in(self.report("compare", self.capture))[:len(PRIVATE)], PRIVATE)
        scrubbed = self.report("compare", self.capture, "--scrub")
        self.assertEqual(found_in(scrubbed), [])
        self.assertNotIn(str(self.folder).encode(), contents(scrubbed))
        for finding in harness.jsonl("compare", self.capture, kind="finding"):
            self.assertIn(f'"kind":"{finding["kind"]}"'.encode(), contents(scrubbed))

    def test_a_diff(self):
        other = page_rig.Scene().write(self.folder / "holiday-2.pcap")
        self.assertIn("holiday", found_in(self.report("diff", other, self.capture)))
        self.assertEqual(found_in(self.report("diff", other, self.capture, "--scrub")), [])

    def test_it_needs_a_report(self):
        for command in (["compare"], ["diff", self.capture]):
            done = harness.run(*command, self.capture, "--scrub", status=2)
            self.assertIn("--report", done.stderr)
