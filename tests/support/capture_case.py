"""What the tests of replay, info and convert have in common."""

import subprocess

import harness


def zstd(data, *options):
    return subprocess.run(["zstd", "-c", *options], input=data, capture_output=True,
                          check=True).stdout


def messages(*arguments, **options):
    """Every message line of a replay."""
    return harness.jsonl("replay", "--all", *arguments, kind="message", **options)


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
