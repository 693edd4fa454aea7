"""Writes stretches of the sample captures as conversations for the packet fuzzer."""

import pathlib
import struct
import sys

import harness

MEND_CHECKSUM = 0x80

sources = sorted(harness.PCAPS.glob("*.pcap")) + sorted(harness.SHARED.glob("*/*.pcap"))
for source in sources:
    lines = harness.parse_lines(harness.run("convert", source, "-", "--format", "jsonl").stdout)
    for start in range(0, min(len(lines), 400), 20):
        seed = b""
        for line in lines[start:start + 24]:
            data = bytes.fromhex(line["data"])
            control = (line["dir"] == "s2c") | line["pair"] << 2 | (MEND_CHECKSUM if start else 0)
            seed += struct.pack("<BH", control, len(data)) + data
        pathlib.Path(sys.argv[1], f"{source.stem}-{start}").write_bytes(seed)
