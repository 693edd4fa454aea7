"""What the tests of replay, info and convert have in common."""

import base64
import re
import subprocess
import zlib

import harness


def zstd(data, *options):
    return subprocess.run(["zstd", "-c", *options], input=data, capture_output=True,
                          check=True).stdout


def messages(*arguments, **options):
    """Every message line of a replay."""
    return harness.jsonl("replay", "--all", *arguments, kind="message", **options)


def unpacked(path):
    """A file's bytes, and after them those of a report's packed parts."""
    page = path.read_bytes()
    parts = re.findall(rb'<script type="text/plain" id="[a-z]+-\d+">([^<]*)', page)
    return page + b"".join(zlib.decompress(base64.b64decode(part)) for part in parts)


def without(lines, *keys):
    return [{key: value for key, value in line.items() if key not in keys} for line in lines]


def summary(path, *arguments):
    (line,) = harness.jsonl("info", path, *arguments)
    return line


class CaptureCase(harness.Case):
    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path
