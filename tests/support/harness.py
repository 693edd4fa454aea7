"""What every test of the real program needs: its path, the reference data and a way to run it."""

import json
import os
import pathlib
import shlex
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("ACSCOPE_BUILD", ROOT / "build"))
SHARED = pathlib.Path(os.environ.get("ACSCOPE_SHARED", ROOT.parent / "shared"))
PCAPS = ROOT / "pcaps"
SANITIZED = "ACSCOPE_SANITIZED" in os.environ
# The words that start the program. ACSCOPE_RUNNER puts something in front, such as wine.
ACSCOPE = shlex.split(os.environ.get("ACSCOPE_RUNNER", "")) + [
    os.environ.get("ACSCOPE", str(BUILD / "acscope"))
]

needs_shared = unittest.skipUnless(SHARED.is_dir(), f"needs {SHARED}")


def run(*arguments, status=0, stdin=b"", timeout=120, **options):
    """Runs acscope and checks its exit status (None: any). stdout and stderr come back as text."""
    command = ACSCOPE + [str(argument) for argument in arguments]
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=timeout, **options)
    done.stdout = done.stdout.decode()
    done.stderr = done.stderr.decode(errors="replace")
    crashed = done.returncode < 0 or "Sanitizer" in done.stderr or "runtime error" in done.stderr
    if crashed or status not in (None, done.returncode):
        raise AssertionError(f"{shlex.join(command)} exited {done.returncode}:\n{done.stderr}")
    return done


def parse_lines(text, kind=None):
    """The JSON lines in text, or only those of one type."""
    lines = [json.loads(line) for line in text.split("\n") if line]
    return [line for line in lines if kind in (None, line.get("type"))]


def jsonl(*arguments, kind=None, **options):
    """Runs acscope with --format jsonl and returns its lines."""
    return parse_lines(run(*arguments, "--format", "jsonl", **options).stdout, kind)


class Case(unittest.TestCase):
    """A test with a scratch folder, self.folder."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="acscope-")
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)
