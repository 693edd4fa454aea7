"""compare on a folder of captures: two cores against one, by the median of alternating runs."""

import pathlib
import shlex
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
        files = sorted(pathlib.Path(folder).iterdir())
        halves = [shlex.join(map(str, [*harness.ACSCOPE, "compare", "--jobs", 1, *half]))
                  for half in (files[::2], files[1::2])]
        commands = [[*harness.ACSCOPE, "compare", folder, "--jobs", jobs] for jobs in "12"]
        commands.append(["sh", "-c", f"{halves[0]} & {halves[1]}; wait"])
        rounds = [[measure(each, 1).seconds for each in commands] for _ in range(ROUNDS)]
    one, two, apart = map(statistics.median, zip(*rounds))
    print(f"two separate processes, which is all that this machine gives: {one / apart:.2f} times")
    met = one / two >= BAR
    print(f"compare on {CAPTURES} captures: {one:.2f} s on one core, {two:.2f} s on two: "
          f"{one / two:.2f} times as fast; bar {BAR} {'met' if met else 'MISSED'}")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
