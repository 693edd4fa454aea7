"""Writes the inspector fuzzer's seeds into the folder given."""

import pathlib
import sys

import page_rig

PLACE = page_rig.position(84, 30)
SEEDS = [
    b"id=1&from=0", b"ids=0,1,2", b"microseconds=5", b"[::1]:9180", b"localhost:9180",
    b"filter=name%20%3D%3D%20Unknown&session=1&scope=all&track=1&from=0",
    b'{"type":"marker","time":1700000000.5,"t":1.5,"note":"stairs"}',
    page_rig.move_to_state(PLACE, 1, page_rig.WALK_FORWARD, page_rig.SIDESTEP_RIGHT),
    page_rig.jump(PLACE, 1), page_rig.running(1, 1), page_rig.update_position(1, PLACE, 1),
    page_rig.create_object(1, page_rig.HOSTILE, PLACE),
]

for number, seed in enumerate(SEEDS):
    pathlib.Path(sys.argv[1], f"seed-{number}").write_bytes(seed)
