"""Writes the script fuzzer's seeds into the folder given."""

import json
import pathlib
import sys

HEADER = {
    "tick": 0.05, "ticks": 60, "run_skill": 200, "jump_skill": 300, "burden": 1.5,
    "run_rate": 2.375, "setup": "0x02000001", "motion_table": "0x09000001", "edge_slide": True,
    "clocked": False, "server_jump": True, "ground_height": 20,
    "start": {"cell": "0x20200025", "x": 100, "y": 100, "z": 20.005, "heading": 30, "ground": 1},
}
LINES = [
    {"k": 0, "charge": True},
    {"k": 1, "raw": {"hold": "Run", "forward": "WalkForward", "style": "Magic"}},
    {"k": 1, "drive": [0, 9.5, 0]},
    {"k": 2, "cell": "0x20200025", "x": 100, "y": 100},
    {"k": 5, "jump": 0.5},
    {"t": 0.5, "raw": {"sidestep": "SideStepLeft", "sidestep_hold": "Run", "sidestep_speed": 2}},
    {"k": 30, "raw": {"turn": "TurnRight", "turn_speed": -0.4, "forward": "0x41000012"}},
    {"comment": "the end"},
]

folder = pathlib.Path(sys.argv[1])
script = "".join(json.dumps(line) + "\n" for line in [HEADER] + LINES)
(folder / "plain").write_text(script)
(folder / "windows").write_bytes(script.replace("\n", "\r\n\r\n").encode("utf-16"))
(folder / "headless").write_text(script.split("\n", 1)[1])
(folder / "clocked").write_text(script.replace('"clocked": false', '"clocked": true'))
