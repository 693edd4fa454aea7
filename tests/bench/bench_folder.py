"""compare on a folder of captures: two cores against one, by the median of alternating runs."""

import pathlib
import statistics
import sys
import tempfile

import harness
from bench_offline import measure

CAPTURES = 32
SECONDS_EACH = 1200
ROUNDS = 15
BAR = 1.8


def main():
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(1, CAPTURES + 1):
            harness.run("simulate", "--instant", "--scenario", "wander", "--seed", seed,
                        "--duration", SECONDS_EACH, "--record",
                        pathlib.Path(folder) / f"{seed}.pcap")
        rounds = [[measure([*harness.ACSCOPE, "compare", folder, "--jobs", jobs], 1).seconds
                   for jobs in "12"] for _ in range(ROUNDS)]
    one, two = map(statistics.median, zip(*rounds))
    met = one / two >= BAR
    print(f"compare on {CAPTURES} captures: {one:.2f} s on one core, {two:.2f} s on two: "
          f"{one / two:.2f} times as fast; bar {BAR} {'met' if met else 'MISSED'}")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
