"""Writes the message fuzzer's seeds into the folder given: every opcode, and the wire vectors."""

import json
import pathlib
import re
import struct
import sys

from harness import ROOT, SHARED

ENVELOPES = {"action": struct.pack("<II", 0xF7B1, 1), "event": struct.pack("<III", 0xF7B0, 2, 1)}
HEADING = re.compile(r"\b(action|event|client|server|both) (0x\w+) (\w+)")

folder = pathlib.Path(sys.argv[1])
for family in sorted((ROOT / "protocol/messages").glob("*.layout")):
    for kind, opcode, name in HEADING.findall(family.read_text()):
        start = ENVELOPES.get(kind, b"") + struct.pack("<I", int(opcode, 16))
        (folder / name).write_bytes(start + bytes(160))

vectors = SHARED / "oracle/wire/messages.jsonl"
if vectors.is_file():
    for number, line in enumerate(vectors.read_text().splitlines()):
        (folder / f"vector-{number}").write_bytes(bytes.fromhex(json.loads(line)["hex"]))
