"""info and replay against tshark on one large capture, and their memory and time as it grows.

The capture holds the messages of a real one, repeated, renumbered and packed to 464 bytes. It is in
the page cache and output goes to the null device. Speed is the best of a few runs, by the clock.
Growth is by mean processor time, since the best of many short runs would flatter them. That and
peak memory are what GNU time reports. The larger capture needs 1.5 GB of temporary space.
"""

import collections
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

import harness

DATAGRAMS = 300_000
GROWTH = 10
MEMORY_BAR_MIB = 32
MEMORY_SLACK_MIB = 1
TIME_SLACK = 1.25
RUNS = 10
LONG_RUNS = 2

FIELDS = ["-e", "frame.time_epoch", "-e", "udp.srcport", "-e", "udp.dstport", "-e", "udp.payload"]
# Ours, tshark's, and how many times as fast ours must be.
CONTESTS = [
    (["info"], ["-T", "fields", *FIELDS], 20),
    (["replay", "--all", "--format", "jsonl"], ["-T", "ek"], 15),
]

Cost = collections.namedtuple("Cost", "seconds processor_seconds mib")


def measure(command, runs):
    """GNU time forks, so Python's own memory is not counted."""
    results = []
    for _ in range(runs):
        started = time.perf_counter()
        done = subprocess.run(["time", "-f", "%U %S %M", *command], stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, check=True)
        user, system, kib = map(float, done.stderr.split()[-3:])
        results.append((time.perf_counter() - started, user + system, kib / 1024))
    seconds, processor_seconds, mib = zip(*results)
    return Cost(min(seconds), statistics.mean(processor_seconds), max(mib))


def make_capture(folder, datagrams):
    path = folder / f"{datagrams}.pcap"
    subprocess.run([harness.BUILD / "bench/repeat_capture",
                    harness.SHARED / "captures/in-world.pcap", path, str(datagrams)], check=True)
    (totals,) = harness.jsonl("info", path)
    if (totals["datagrams"], totals["decoded"]) != (datagrams, totals["messages"]):
        sys.exit(f"offline: {path} was not decoded in full: {totals}")
    print(f"offline: {datagrams:,} datagrams, {totals['messages']:,} messages, "
          f"{path.stat().st_size / 1e6:,.0f} MB")
    return path


def verdict(what, figures, bar, met):
    print(f"  {what:8} {figures:62} bar {bar:24} {'met' if met else 'MISSED'}", flush=True)
    return met


def contest(ours, theirs, bar, small, large):
    print(f"acscope {' '.join(ours)}, against tshark {' '.join(theirs[:2])}")
    seconds, work, mib = measure([*harness.ACSCOPE, *ours, small], RUNS)
    _, large_work, large_mib = measure([*harness.ACSCOPE, *ours, large], LONG_RUNS)
    peer_seconds = measure(["tshark", "-n", "-r", small, *theirs], LONG_RUNS).seconds
    ratio, growth = peer_seconds / seconds, large_work / work
    return all([
        verdict("speed", f"{DATAGRAMS / seconds:,.0f} datagrams/s against "
                f"{DATAGRAMS / peer_seconds:,.0f}: {ratio:.1f}x", f"{bar}x", ratio >= bar),
        verdict("memory", f"{mib:.1f} MiB, and {large_mib:.1f} at {GROWTH} times the size",
                f"{MEMORY_BAR_MIB} MiB, flat",
                large_mib < min(MEMORY_BAR_MIB, mib + MEMORY_SLACK_MIB)),
        verdict("time", f"{work:.2f} s, and {growth:.1f} times that at {GROWTH} times the size",
                "linear", growth <= GROWTH * TIME_SLACK),
    ])


def main():
    if not harness.SHARED.is_dir():
        print(f"offline: skipped, needs {harness.SHARED}")
        return 0
    with tempfile.TemporaryDirectory(prefix="acscope-") as folder:
        small = make_capture(pathlib.Path(folder), DATAGRAMS)
        large = make_capture(pathlib.Path(folder), DATAGRAMS * GROWTH)
        return int(not all([contest(*each, small, large) for each in CONTESTS]))


if __name__ == "__main__":
    sys.exit(main())
