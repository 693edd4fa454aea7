"""info and replay against tshark on one large capture, and their memory and time as it grows.

The capture holds the messages of a real one, repeated, renumbered and packed to 464 bytes. It is in
the page cache, output goes to the null device, and each time is the best of a few runs on the wall
clock. Peak memory is what GNU time reports. The larger capture needs 1.5 GB of temporary space.
"""

import pathlib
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
RUNS = 5
TSHARK_RUNS = 2

FIELDS = ["-e", "frame.time_epoch", "-e", "udp.srcport", "-e", "udp.dstport", "-e", "udp.payload"]
# Ours, tshark's, and how many times as fast ours must be.
CONTESTS = [
    (["info"], ["-T", "fields", *FIELDS], 20),
    (["replay", "--all", "--format", "jsonl"], ["-T", "ek"], 15),
]


def measure(command, runs):
    """The least seconds and the most MiB. GNU time forks, so Python's own memory is not counted."""
    results = []
    for _ in range(runs):
        started = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, check=True)
        results.append((time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024))
    return min(seconds for seconds, _ in results), max(mib for _, mib in results)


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
    seconds, mib = measure([*harness.ACSCOPE, *ours, small], RUNS)
    large_seconds, large_mib = measure([*harness.ACSCOPE, *ours, large], 2)
    peer_seconds, _ = measure(["tshark", "-n", "-r", small, *theirs], TSHARK_RUNS)
    ratio, growth = peer_seconds / seconds, large_seconds / seconds
    return all([
        verdict("speed", f"{DATAGRAMS / seconds:,.0f} datagrams/s against "
                f"{DATAGRAMS / peer_seconds:,.0f}: {ratio:.1f}x", f"{bar}x", ratio >= bar),
        verdict("memory", f"{mib:.1f} MiB, and {large_mib:.1f} at {GROWTH} times the size",
                f"{MEMORY_BAR_MIB} MiB, flat",
                large_mib < min(MEMORY_BAR_MIB, mib + MEMORY_SLACK_MIB)),
        verdict("time", f"{seconds:.3f} s, and {growth:.1f} times that at {GROWTH} times the size",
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
