"""compare on an hour of a crowd, against info; with --dat on an hour of play; and ten of each.

The crowd is the two creatures of retail/outdoors.pcap, twenty times over under new ids, repeated
for an hour. The play is simulated: two players who wander, jump and run into things in the
reference world. The output is the default, findings and a table. Each time is the best of a few
runs on the wall clock. Growth is by mean processor time. That and peak memory are GNU time's.
"""

import pathlib
import struct
import sys
import tempfile

import captures
import harness
import play
from bench_offline import GROWTH, MEMORY_BAR_MIB, MEMORY_SLACK_MIB, TIME_SLACK, measure, verdict

HOUR = 3600
SECONDS_BAR = 1
RATIO_BAR = 8
TURNS = 15
RUNS = 5

CREATURES, COPIES = (0x80000463, 0x80000464), 20
ROUND_SECONDS = 128
SCORED_BAR = 0.988  # of the crowd's positions: all but each creature's first in a round
DAT = harness.SHARED / "oracle" / "dat"
PLACES = {"hills": "0x40400024,96,95", "obstacles": "0xA9B50025,100,100",
          "indoors": "0x01100100,44,50,6.005"}


def one_round():
    """The creatures' messages, with each copy a millisecond after the one before."""
    messages = []
    for each in play.load(harness.SHARED / "retail" / "outdoors.pcap"):
        opcode, identity = struct.unpack_from("<II", each.data)
        for copy in range(COPIES if identity in CREATURES and not each.to_server else 0):
            head = struct.pack("<II", opcode, identity + copy * len(CREATURES))
            messages.append((each.t + copy / 1000, head + each.data[len(head):]))
    return sorted(messages)


def write_crowd(path, hours):
    messages, sequence = one_round(), 1
    ends = (captures.SERVER, 9001), (captures.CLIENT, 51000)
    with path.open("wb") as out:
        out.write(captures.pcap_header())
        for number in range(hours * (HOUR // ROUND_SECONDS)):
            for t, data in messages:
                sequence += 1
                time = captures.START + round((number * ROUND_SECONDS + t) * 1e6)
                payload = captures.packet(sequence, pieces=captures.fragments(sequence, data))
                frame = captures.frame(captures.Datagram(time, *ends, payload))
                out.write(captures.pcap_record(time, frame))
    return path


def share_scored(path):
    rows = harness.jsonl("compare", path, kind="score")
    samples = sum(row["samples"] for row in rows)
    return samples / (samples + sum(sum(row["unscored"].values()) for row in rows))


def race_crowd(folder):
    small = write_crowd(folder / "hour.pcap", 1)
    large = write_crowd(folder / "hours.pcap", GROWTH)
    (totals,) = harness.jsonl("info", small)
    print(f"compare on {COPIES * len(CREATURES)} creatures: {totals['datagrams']:,} datagrams")
    turns = [[measure([*harness.ACSCOPE, command, small], 1) for command in ("info", "compare")]
             for _ in range(TURNS)]
    peer_seconds, seconds = (min(cost.seconds for cost in costs) for costs in zip(*turns))
    _, work, mib = measure([*harness.ACSCOPE, "compare", small], RUNS)
    _, large_work, large_mib = measure([*harness.ACSCOPE, "compare", large], 1)
    ratio, growth, scored = seconds / peer_seconds, large_work / work, share_scored(small)
    return all([
        verdict("speed", f"{seconds:.3f} s against info's {peer_seconds:.3f}: {ratio:.1f} times",
                f"{RATIO_BAR} times", ratio <= RATIO_BAR),
        verdict("scored", f"{scored:.1%} of the positions", f"{SCORED_BAR:.1%}",
                scored >= SCORED_BAR),
        verdict("memory", f"{mib:.1f} MiB, and {large_mib:.1f} at {GROWTH} times the size",
                f"{MEMORY_BAR_MIB} MiB, flat",
                large_mib < min(MEMORY_BAR_MIB, mib + MEMORY_SLACK_MIB)),
        verdict("time", f"{work:.2f} s, and {growth:.1f} times that at {GROWTH} times the size",
                "linear", growth <= GROWTH * TIME_SLACK),
    ])


def compare(folder, start, seconds, runs):
    capture = folder / "play.pcap"
    harness.run("simulate", "--instant", "--force", "--record", capture, "--scenario", "wander",
                "--duration", seconds, "--dat", DAT, "--start", start)
    return measure([*harness.ACSCOPE, "compare", capture, "--dat", DAT], runs)


def main():
    if not harness.SHARED.is_dir():
        print(f"compare: skipped, needs {harness.SHARED}")
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        missed = not race_crowd(pathlib.Path(scratch))
        print(f"{'compare --dat':14} {'an hour, s':>10} {'MiB':>6} {'ten hours, s':>13} {'MiB':>6}"
              f"  bar {SECONDS_BAR} s, {MEMORY_BAR_MIB} MiB")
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
