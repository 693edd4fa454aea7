"""What every command has in common, and the small commands: decode, fields and manual."""

import os
import pty
import re
import subprocess

import harness
from harness import PCAPS, jsonl, run

SAMPLE = PCAPS / "w-plus-d.pcap"
WALK = "b1f70000 01000000 1ef60000 05000045 0000803f 02000000"


def commands():
    return re.findall(r"^  ([a-z]+)  +\S", run("--help").stdout, re.MULTILINE)


class Usage(harness.Case):
    def test_every_command_has_help_with_an_example(self):
        self.assertLessEqual({"proxy", "replay", "compare", "diff", "demo"}, set(commands()))
        for name in commands():
            self.assertRegex(run(name, "--help").stdout, r"Example:\n  \S", name)

    def test_a_typo_gets_the_nearest_name(self):
        self.assertIn('did you mean "replay"?', run("repaly", status=2).stderr)
        self.assertIn("did you mean --filter?", run("replay", SAMPLE, "--fitler", status=2).stderr)
        self.assertIn("did you mean MoveToState?", run("fields", "MoveToStat", status=2).stderr)

    def test_wrong_usage_exits_2_and_says_why(self):
        for arguments, words in [
            ([], "Usage"),
            (["replay"], "needs FILE"),
            (["replay", SAMPLE, "--format", "xml"], "text|jsonl|csv"),
            (["replay", SAMPLE, "--filter"], "needs a value"),
            (["replay", SAMPLE, "--run-rate", "1,5"], "with a point"),
            (["replay", SAMPLE, "--fields", "t,nmae"], "did you mean name?"),
            (["replay", SAMPLE, "--record", self.folder / "r.jsonl"], "--timeline writes"),
            (["convert", SAMPLE, "-o", "out.pcap"], "has no option -o\n"),
            (["compare", SAMPLE, "-jobs", "2"], "did you mean --jobs?"),
            (["compare", SAMPLE, "-jx"], 'not "x"'),
            (["replay", SAMPLE, "-v2"], "has no option -v2"),
            (["predict", SAMPLE, "other.jsonl"], 'does not expect "other.jsonl" after SCRIPT'),
            (["replay", SAMPLE, "--rotate-size", "5M"], "needs --record"),
        ]:
            done = run(*arguments, status=2)
            self.assertIn(words, done.stderr)
            self.assertEqual(done.stdout, "")

    def test_a_value_may_follow_its_letter_directly(self):
        self.assertEqual(run("compare", SAMPLE, "-j1").stdout,
                         run("compare", SAMPLE, "-j", "1").stdout)

    def test_a_recording_named_pcapng_is_said_to_be_classic(self):
        done = run("replay", SAMPLE, "--record", self.folder / "r.pcapng")
        self.assertIn("writes classic pcap", done.stderr)

    def test_filters_add_up_and_say_when_they_need_compare(self):
        self.assertEqual(jsonl("replay", SAMPLE, "--filter", "motion || rest", "--filter", "t > 3"),
                         jsonl("replay", SAMPLE, "--filter", "motion && t > 3"))
        self.assertIn("--compare", run("replay", SAMPLE, "--filter", "error.xy > 1").stderr)
        self.assertEqual(run("compare", SAMPLE, "--filter", "error.xy > 1").stderr, "")
        self.assertEqual(run("replay", SAMPLE, "--filter", "packet == 1", "--fields", "t").stdout,
                         "t\n0.000000\n")

    def test_files_are_kept(self):
        kept, capture = self.folder / "kept.jsonl", self.folder / "in.pcap"
        kept.write_text("mine")
        capture.write_bytes(SAMPLE.read_bytes())
        self.assertIn("--force", run("replay", capture, "--timeline", kept, status=2).stderr)
        run("replay", capture, "--record", capture, "--force", status=2)
        run("replay", self.folder / "missing.pcap", "--timeline", kept, "--force", status=2)
        self.assertEqual((kept.read_text(), capture.read_bytes()), ("mine", SAMPLE.read_bytes()))
        run("replay", capture, "--timeline", kept, "--force")
        self.assertEqual(kept.read_text(), run("replay", capture, "--format", "jsonl").stdout)

    def test_a_failed_write_exits_2(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run(harness.ACSCOPE + ["replay", SAMPLE], stdout=full,
                                  stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("No space left", done.stderr)

    def test_the_reference_page_is_current(self):
        self.assertEqual((harness.ROOT / "docs/commands.md").read_text(),
                         run("manual", "markdown").stdout,
                         "run: build/acscope manual markdown > docs/commands.md")


class Terminal(harness.Case):
    def on_terminal(self, **environment):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        subprocess.run(harness.ACSCOPE + ["replay", SAMPLE, "--filter", "motion.sidestep_command"],
                       stdout=theirs, env={"TERM": "xterm", **environment}, check=True, timeout=60)
        shown = os.read(ours, 4096).decode()
        os.close(theirs)
        return shown

    def test_the_slots_line_up_and_what_changed_is_marked(self):
        lines = run("replay", SAMPLE, "--filter", "motion || movement.state").stdout.splitlines()
        self.assertEqual(len({(line.index("fwd"), line.index("side"), line.index("turn"))
                              for line in lines}), 1)
        pressed = next(line for line in lines if "SideStepRight" in line)
        self.assertRegex(pressed, r"MoveToState +Sim Player +fwd WalkForward +side\*SideStepRight")

    def test_colour_is_for_terminals_and_honours_no_color(self):
        self.assertIn("\x1b[1;32mSideStepRight", self.on_terminal())
        self.assertNotIn("\x1b", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn("\x1b", run("replay", SAMPLE).stdout)

    def test_verbose_marks_defaults(self):
        shown = run("replay", SAMPLE, "-v", "--filter", "motion.sidestep_command").stdout
        self.assertRegex(shown, r"0f000065 +sidestep_command: SideStepRight\n")
        self.assertIn("sidestep_speed: 1  (default)", shown)

    def test_text_from_the_wire_cannot_drive_the_terminal(self):
        shown = run("decode", "e0f70000 0600 1b5b324a9de9 00000000").stdout
        self.assertIn("\\x1B[2J\\x9Dé", shown)


class Decode(harness.Case):
    def test_a_message(self):
        (line,) = jsonl("decode", WALK)
        self.assertEqual((line["name"], line["opcode"], line["dir"], line["envelope"]),
                         ("DoMovementCommand", "0xF61E", "c2s", "GameAction"))
        self.assertEqual(line["fields"], {"order_sequence": 1, "command": "WalkForward",
                                          "speed": 1, "holdkey": "Run"})
        self.assertEqual(jsonl("decode", "-", stdin=(WALK + "\r\n").encode("utf-16")), [line])
        for separator in "-", ", 0x", " 0x":
            self.assertEqual(jsonl("decode", bytes.fromhex(WALK).hex(":").replace(":", separator)),
                             [line])
        self.assertRegex(run("decode", WALK).stdout, r"12 +05000045 +command: WalkForward")

    def test_malformed_bytes_are_shown_as_far_as_they_go(self):
        message, error = jsonl("decode", WALK[:-4], status=2)
        self.assertEqual((message["fields"]["speed"], message["rest"]), (1, "0200"))
        self.assertIn("byte 20 of 22, field holdkey", error["cause"])
        self.assertIn("character 5", run("decode", "b1f7zz", status=2).stderr)

    def test_a_datagram(self):
        first = harness.parse_lines(run("convert", SAMPLE, "-", "--format", "jsonl").stdout)[0]
        (packet,) = jsonl("decode", "--packet", first["data"])
        self.assertEqual((packet["checksum"], packet["fields"]["flags"]), ("ok", "0x00010000"))
        self.assertEqual(packet["fields"]["login_request"]["version"], "1802")
        self.assertNotIn("password", packet["fields"]["login_request"])


def leaves(value, path=""):
    if isinstance(value, dict):
        for key, each in value.items():
            yield from leaves(each, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for each in value:
            yield from leaves(each, path)
    else:
        yield path, value


class Keys(harness.Case):
    def test_fields_lists_a_messages_keys(self):
        keys = {line["key"]: line for line in jsonl("fields", "movetostate", kind="key")}
        self.assertIn("SideStepRight", keys["motion.sidestep_command"]["names"])
        self.assertEqual(keys["position.x"]["kind"], "number")

    def test_the_filter_knows_every_key_and_word_that_is_written(self):
        known = {}
        for line in jsonl("fields", kind="key"):
            known.setdefault(line["key"], []).extend(line.get("names", [None]))
        folders = [PCAPS] + [harness.SHARED / name for name in ("retail", "faults", "captures")]
        lines = jsonl("replay", *filter(os.path.isdir, folders), "--compare", "--filter",
                      "type != message")[1:]
        self.assertGreater(len(lines), 100)
        for key, value in {leaf for line in lines for leaf in leaves(line)}:
            if not key.startswith("evidence."):
                self.assertIn(key, known)
                self.assertTrue(None in known[key] or value in known[key], (key, value))

    def test_objects_are_known_by_name_as_of_each_moment(self):
        rows = run("replay", SAMPLE, "--filter", 'object.name contains "sim player" && position',
                   "--fields", "position.y,object.position.y", "--format", "csv").stdout.split()
        self.assertEqual(rows[0], "position.y,object.position.y")
        self.assertGreater(len(set(rows)), 3)
        for row in rows[1:]:
            self.assertEqual(*row.split(","))
