"""What version 1 of each format stored still opens whole, and its keys are still written."""

import subprocess

import harness

STORED = harness.ROOT / "tests" / "stored" / "v1"


def stored_lines(name):
    unpacked = subprocess.run(["zstd", "-dcqf", STORED / name], capture_output=True, check=True)
    return harness.parse_lines(unpacked.stdout.decode())


def leaves(value, path=()):
    if not isinstance(value, (dict, list)):
        return {path: value}
    members = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, each in members for at, leaf in leaves(each, (*path, key)).items()}


class StoredFormats(harness.Case):
    def test_a_recording_and_its_markers_give_every_key_of_the_stored_timeline(self):
        stored = stored_lines("timeline.jsonl.zst")
        fresh = harness.jsonl("replay", STORED / "recording.pcap.zst", "--all", "--compare")
        kinds = {line.get("kind") for line in stored}  # a later release may add others
        fresh = [line for line in fresh if line.get("kind") in kinds]
        self.assertEqual([line["type"] for line in fresh], [line["type"] for line in stored])
        for old, new in zip(map(leaves, stored), map(leaves, fresh)):
            self.assertLessEqual(old.keys(), new.keys())
            if old["type",] not in ("sample", "finding"):  # whose figures may be corrected
                self.assertLessEqual(old.items(), new.items())

    def test_a_jsonl_recording_gives_the_same_messages(self):
        stored = [line for line in stored_lines("timeline.jsonl.zst") if line["type"] == "message"]
        fresh = harness.jsonl("replay", STORED / "recording.jsonl.zst", "--all", kind="message")
        self.assertEqual([(line["t"], line["name"]) for line in fresh],
                         [(line["t"], line["name"]) for line in stored])

    def test_a_script_plays_to_the_stored_trace(self):
        played = self.folder / "played.jsonl"
        played.write_text(harness.run("predict", STORED / "fixture" / "inputs.jsonl").stdout)
        ticks = len(stored_lines("trace.jsonl.zst"))
        self.assertEqual(len(played.read_text().splitlines()), ticks)
        done = harness.run("diff", STORED / "trace.jsonl.zst", played)
        self.assertIn(f"Positions compared: {ticks}.", done.stderr)

    def test_a_fixture_is_exported_with_every_stored_key_and_value(self):
        harness.run("compare", STORED / "recording.pcap.zst", "--export", self.folder / "fixture")
        for stored in (STORED / "fixture").iterdir():
            fresh = harness.parse_lines((self.folder / "fixture" / stored.name).read_text())
            old, new = leaves(stored_lines(stored)), leaves(fresh)
            old.pop((0, "source"), None)  # the path as it was given
            self.assertLessEqual(old.items(), new.items(), stored.name)
