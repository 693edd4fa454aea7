"""Seeds for the trace reader: both forms, with a drift and with a stall."""

import pathlib
import sys

import traces

START = {"cell": "0x5050003D", "x": 185, "y": 97, "z": 20.005, "heading": 0}
HEADER = {"tick": 0.05, "run_skill": 200, "burden": 0, "setup": "0x02000001", "start": START}
INPUTS = [{"k": 1, "charge": True}, {"k": 2, "raw": {"hold": "Run", "forward": "WalkForward"}},
          {"k": 3, "jump": 0.5, "launch": [0, 8, 3], "object": "0x50000002"}]

drift = traces.standing_jump(START, speed=2, aside=lambda share: 0.96)[27:48]
stall = [traces.pose(k / 10, {**START, "y": min(97 + 0.8 * k, 99)}, v=[0, 0, 0]) for k in range(20)]
seeds = {
    "drift": traces.as_text(drift).encode(),
    "bare": traces.as_text(traces.without(drift, "ground", "heading")).encode("utf-16"),
    "stall": traces.as_text(stall).encode(),
    "script": traces.as_text([HEADER, *INPUTS, *stall[2:]]).encode(),
    "drift-log": traces.as_text(traces.resolve_log(drift[:10], velocity=(0, 0, 2))).encode(),
    "stall-log": traces.as_text(traces.resolve_log(stall[::3], normal=(0, -1, 0))).encode(),
}
for name, content in seeds.items():
    (pathlib.Path(sys.argv[1]) / name).write_bytes(content)
