"""compare --dat on an hour of play, and its memory at ten times the length.

The play is simulated: two players who wander, jump and run into things in the reference world. The
output is the default, findings and a table. Each time is the best of a few runs on the wall clock,
and peak memory is what GNU time reports.
"""

import pathlib
import sys
import tempfile

import harness
from bench_offline import measure

HOUR = 3600
GROWTH = 10
SECONDS_BAR = 1
MEMORY_BAR_MIB = 32
MEMORY_SLACK_MIB = 1
RUNS = 5
DAT = harness.SHARED / "oracle" / "dat"
PLACES = {"hills": "0x40400024,96,95", "obstacles": "0xA9B50025,100,100",
          "indoors": "0x01100100,44,50,6.005"}


def compare(folder, start, seconds, runs):
    capture = folder / "play.pcap"
    harness.run("simulate", "--instant", "--force", "--record", capture, "--scenario", "wander",
                "--duration", seconds, "--dat", DAT, "--start", start)
    return measure([*harness.ACSCOPE, "compare", capture, "--dat", DAT], runs)


def main():
    if not harness.SHARED.is_dir():
        print(f"compare: skipped, needs {harness.SHARED}")
        return 0
    print(f"{'compare --dat':14} {'an hour, s':>10} {'MiB':>6} {'ten hours, s':>13} {'MiB':>6}"
          f"  bar {SECONDS_BAR} s, {MEMORY_BAR_MIB} MiB")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        for name, start in PLACES.items():
            seconds, _, mib = compare(pathlib.Path(scratch), start, HOUR, RUNS)
            long_seconds, _, long_mib = compare(pathlib.Path(scratch), start, HOUR * GROWTH, 1)
            met = seconds < SECONDS_BAR and long_mib < min(MEMORY_BAR_MIB, mib + MEMORY_SLACK_MIB)
            missed |= not met
            print(f"{name:14} {seconds:10.2f} {mib:6.1f} {long_seconds:13.2f} {long_mib:6.1f}"
                  f"  {'met' if met else 'MISSED'}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
