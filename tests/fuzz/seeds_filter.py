"""Writes expressions for the filter fuzzer."""

import pathlib
import sys

EXPRESSIONS = [
    "name == MoveToState && motion.sidestep_command && t > 12",
    'object.name contains "Dru\\"dge" or not (physics.state & Ethereal)',
    "name in {MoveToState, CreateObject} || type == finding and severity != fault",
    "position.x <= -1.5e3 && opcode ge 0xF61C && contact == true && evidence.since lt 'x'",
    "t,name,position,motion.actions.command,fields.name",
]
for number, expression in enumerate(EXPRESSIONS):
    pathlib.Path(sys.argv[1], str(number)).write_text(expression)
