"""Runs `acscope compare` on play that a test has put together."""

import captures
import harness
import play

DAT = harness.SHARED / "oracle" / "dat"


def compare(source, *options, **keywords):
    """The JSON lines for a path, a list of messages or a list of datagrams."""
    if not isinstance(source, list):
        return harness.jsonl("compare", source, *options, **keywords)
    datagrams = play.datagrams_of(source) if isinstance(source[0], play.Message) else source
    return harness.jsonl("compare", "-", *options, stdin=captures.pcap(datagrams), **keywords)


def pick(lines, line_type, **wanted):
    return [line for line in lines if line["type"] == line_type
            and all(line.get(key) == value for key, value in wanted.items())]


def reasons(lines, **wanted):
    return [line["reason"] for line in pick(lines, "unscored", **wanted)]


def percentile(values, share):
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


class CompareCase(harness.Case):
    def assert_no_fault(self, lines):
        self.assertEqual(pick(lines, "finding", severity="fault"), [])

    def assert_no_finding(self, lines):
        self.assertEqual(pick(lines, "finding"), [])

    def assert_finds(self, lines, kind, start, end, severity="fault"):
        """One finding of this kind, within its time, and no other fault. Returns it."""
        found = [line for line in pick(lines, "finding")
                 if line["severity"] == "fault" or line["kind"] == kind
                 and line["evidence"].get("pattern") != "missing-cell-report"]
        self.assertEqual([(line["kind"], line["severity"]) for line in found], [(kind, severity)])
        self.assertTrue(start <= found[0]["t"] <= end, found[0])
        return found[0]
