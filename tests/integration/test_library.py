"""libacscope, through the examples that users are given."""

import ctypes
import importlib.util
import re
import subprocess

import harness

SAMPLE = harness.PCAPS / "w-plus-d.pcap"
HEADER = harness.ROOT / "proxy/library/acscope.h"


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def load_example():
    ctypes.CDLL(str(harness.BUILD / "libacscope.so.0"))
    spec = importlib.util.spec_from_file_location("oracle", harness.ROOT / "examples/oracle.py")
    example = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(example)
    return example


class Examples(harness.Case):
    def check_example(self, printed):
        *sidesteps, teleport, end = harness.parse_lines(printed)
        self.assertEqual(sidesteps, harness.jsonl("replay", SAMPLE, "--filter",
                                                  "motion.sidestep_command", kind="message"))
        self.assertTrue(sidesteps)
        self.assertEqual(teleport["fields"], {"teleport_sequence": 7})
        # 9.5 m/s for 2 s, less the 0.567 m that starting costs, to within one frame of the run.
        self.assertEqual(end["x"], 84)
        self.assertAlmostEqual(end["y"], 7.1 + 19 - 0.567, delta=0.14)

    def test_c(self):
        sanitize = ["-fsanitize=address,undefined"] if harness.SANITIZED else []
        library = "modules.a" if harness.SANITIZED else "libacscope.a"
        output_of("cc", "-std=c99", "-Wall", "-Werror", "-pedantic", *sanitize, "-I", HEADER.parent,
                  harness.ROOT / "examples/oracle.c", harness.BUILD / library, "-lcjson", "-lzstd",
                  "-lz", "-lm", "-o", self.folder / "oracle")
        self.check_example(output_of(self.folder / "oracle", SAMPLE))


# Python cannot load a library that is built with sanitizers.
class SharedLibrary(object if harness.SANITIZED else harness.Case):
    def test_only_the_header_is_exported(self):
        declared = set(re.findall(r"^ACSCOPE_API .*?(acscope_\w+)\(", HEADER.read_text(), re.M))
        for flag, name in ("-D", "libacscope.so"), ("-g", "libacscope.a"):
            symbols = output_of("nm", flag, "--defined-only", harness.BUILD / name)
            self.assertEqual(set(re.findall(r"^\w+ [A-Za-z] (\S+)", symbols, re.M)), declared)

    def test_python_reads_what_the_program_prints(self):
        drift = harness.PCAPS / "jump-drift.pcap"
        self.assertEqual(list(load_example().events(str(drift), flags=3)),
                         harness.jsonl("replay", drift, "--all", "--compare")[1:])

    def test_python_steps_a_body(self):
        oracle = load_example()
        self.assertAlmostEqual(oracle.run_for_two_seconds().y, 7.1 + 19 - 0.567, delta=0.14)
        pose = oracle.Pose(0xA9B40019, 84, 7.1, 94.005)
        body = oracle.body_create(pose, 1, None)
        self.addCleanup(oracle.body_destroy, body)
        oracle.body_jump(body, 4.9)
        for _ in range(15):
            oracle.body_step(body, 1 / 30, pose)
        self.assertAlmostEqual(pose.z, 94.005 + 4.9**2 / 19.6, places=2)
        self.assertRaisesRegex(RuntimeError, "not on the ground", oracle.body_jump, body, 1)

    def test_failures_say_why(self):
        oracle = load_example()
        for words, call in [
            ("missing.pcap", lambda: list(oracle.events("missing.pcap"))),
            ("did you mean name", lambda: list(oracle.events(str(SAMPLE), "nmae"))),
            ("PlayerTeleport", lambda: oracle.decode_message(bytes.fromhex("51f7000007"))),
            ("not a cell", lambda: oracle.body_create(oracle.Pose(), 1, None)),
            ("nowhere", lambda: oracle.body_create(oracle.Pose(0xA9B40019), 1, b"nowhere")),
        ]:
            self.assertRaisesRegex(RuntimeError, words, call)
