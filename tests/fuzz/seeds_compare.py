"""Writes stretches of recorded play, and a run at the test town's door, for compare's fuzzer."""

import pathlib
import struct
import sys

import harness
import play

STEPS = [0, 0.007, 0.035, 0.2, 1.001, 3, 9, 100]  # seconds, as compare.c has them
IN_TOWN, FREE_RUN = 1, 2


def write(name, mode, messages):
    seed, last = bytes([mode]), messages[0].t
    for each in messages:
        step = min(range(len(STEPS)), key=lambda index: abs(STEPS[index] - (each.t - last)))
        seed += struct.pack("<BH", (not each.to_server) | step << 2, len(each.data)) + each.data
        last = each.t
    pathlib.Path(sys.argv[1], name).write_bytes(seed)


for source in sorted([*harness.SHARED.glob("retail/*.pcap"), *harness.SHARED.glob("faults/*")]):
    recorded = play.load(source)
    for start in range(0, len(recorded), 60):
        write(f"{source.stem}-{start}", FREE_RUN if start % 120 else 0, recorded[start:start + 40])

outside = play.Pose(0x50500013, 60, 50, 20.005)
write("door", IN_TOWN, play.in_order([
    play.entering(), play.create_object(0, play.PLAYER, 0x02000001, outside, table=0x09000001),
    play.create_object(0, 0x75050001, 0x02000011, play.Pose(0x50500100, 60, 54.15, 20), 0x10000),
    play.keys(1, outside, hold="Run", forward="WalkForward"), play.running(1, 1.0),
    play.position(2, outside.moved(3.5j)), play.set_state(2, 0x75050001, 0x10004),
    play.jump(3, outside.moved(3.5j), (0, 4, 3)), play.position(4, outside.moved(7j)),
    play.news(4, 0x02CD, struct.pack("<BIi", 0, 5, 100)), play.update_position(4, outside, 1,
                                                                               force=1),
]))
