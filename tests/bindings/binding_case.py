"""What each binding must do: print the native build's tour, and have an example that works."""

import json
import os
import shutil
import subprocess

import harness

HERE = harness.ROOT / "tests/bindings"
BINDINGS = harness.ROOT / "bindings"
CAPTURE = harness.PCAPS / "w-plus-d-undeclared.pcap"
TOUR_ARGUMENTS = [harness.BUILD / "tests/town", CAPTURE]
# Debian's toolchains are used, whatever else is on PATH.
ENVIRONMENT = {**os.environ, "PATH": "/usr/bin:/bin", "LD_LIBRARY_PATH": ""}


def comparable(printed):
    """JavaScript hands over objects, so a line of JSON is compared by its values."""
    return [json.loads(line) if line.startswith("{") else line for line in printed.splitlines()]


def search_paths(program):
    """A PATH for Debian's `program`, and one for the user's own if that is another."""
    found = {os.path.realpath(shutil.which(program, path=path)): path
             for path in (os.environ["PATH"], ENVIRONMENT["PATH"])}
    return list(found.values())


class Case(harness.Case):
    def call(self, *command, succeeds=True, **environment):
        done = subprocess.run([str(word) for word in command], cwd=self.folder, timeout=300,
                              env={**ENVIRONMENT, **environment}, capture_output=True,
                              encoding="utf-8")
        self.assertEqual(done.returncode == 0, succeeds, done.stdout[-2000:] + done.stderr)
        return done.stdout if succeeds else done.stdout + done.stderr

    def check_tour(self, printed):
        self.call("cc", "-I", harness.ROOT, HERE / "tour.c", harness.BUILD / "libacscope.so",
                  f"-Wl,-rpath,{harness.BUILD}", "-o", "native")
        native = self.call("./native", *TOUR_ARGUMENTS)
        for sign in "obstacle 00000003", '"name":"Jump"', '"type":"sample"', '"type":"check"':
            self.assertIn(sign, native)
        expected, got = comparable(native), comparable(printed)
        for number, lines in enumerate(zip(expected, got), 1):
            self.assertEqual(*lines, f"line {number}")
        self.assertEqual(len(expected), len(got))

    def check_example(self, printed):
        """Its engine leaves out g t^2 / 2, or 5.4 mm a tick, from the jump at tick 10."""
        self.assertIn("they part at tick 11: mine is off by (0.000, 0.000, 0.011) m", printed)
