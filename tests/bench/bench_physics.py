"""Ticks a second for one body on the three long scripts, against ACE's physics.

ACE cannot be run here, so its figures are the better of the two that were recorded with the
reference trajectories, on a shared 2-core AMD EPYC virtual machine. The ratios mean something only
on a machine of that kind. The method is ACE's: one thread, after a warm-up, the median of five
windows.
"""

import statistics
import subprocess
import sys

from harness import BUILD, SHARED

ACE_TICKS_A_SECOND = {"long_flat_1": 749_000, "long_bumpy_1": 269_000, "long_obstacles_1": 318_000}
BAR = 8
WINDOWS = 5
WINDOW_SECONDS = 2


def ticks_a_second(name):
    script = SHARED / "oracle/physics/trajectories" / f"{name}.jsonl"
    command = [BUILD / "bench/physics_ticks", SHARED / "oracle/dat", script, str(WINDOW_SECONDS)]
    return statistics.median(float(subprocess.check_output(command)) for _ in range(WINDOWS))


def main():
    if not SHARED.is_dir():
        print(f"physics: skipped, needs {SHARED}")
        return 0
    print(f"{'physics, one body':20} {'ticks/s':>12} {'ACE':>9} {'ratio':>6}  bar {BAR}x")
    missed = False
    for name, ace in ACE_TICKS_A_SECOND.items():
        ours = ticks_a_second(name)
        met = ours >= BAR * ace
        missed |= not met
        print(f"{name:20} {ours:12,.0f} {ace:9,} {ours / ace:5.1f}x  {'met' if met else 'MISSED'}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
