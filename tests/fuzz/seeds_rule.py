"""Writes rules, each with a message, for the rule fuzzer."""

import pathlib
import struct
import sys

import captures

SEEDS = [
    ("name == MoveToState -> motion.sidestep_command = SideStepRight, motion.actions.speed = 2",
     captures.action(0xF61C, bytes(48))),
    ("name == Jump -> position = none, extent = 0.5", captures.action(0xF61B, bytes(56))),
    ("name == Talk && text != '->' -> text = \"caf\\é\"", captures.action(0x15, bytes(4))),
    ("contact == false -> contact = true, position.heading = 90, flags = NoQx|Contact",
     struct.pack("<I", 0xF748) + bytes(48)),
    ("t >= 0 -> movement.state.turn_speed = -1.5, movement.type = TurnToHeading",
     struct.pack("<I", 0xF74C) + bytes(24)),
    ("size > 4 -> physics.scale = 2, physics.position.cell = 0xA9B40019",
     struct.pack("<I", 0xF745) + bytes(160)),
    ("not name == Jump -> drop", captures.server_text("hello")),
]
for number, (rule, message) in enumerate(SEEDS):
    pathlib.Path(sys.argv[1], str(number)).write_bytes(rule.encode() + b"\0" + message)
