"""Seeds for the DAT reader: pairs of whole files, and each of their records alone."""

import pathlib
import struct
import sys

import harness

# In the order of enum dat_kind.
PORTAL_KINDS = {0x13: 0, 0x12: 1, 0x0D: 5, 0x02: 6, 0x01: 7, 0x09: 8, 0x03: 9}
CELL_KINDS = {0xFFFF: 2, 0xFFFE: 3, 0x0100: 4, 0x0101: 4}


def chain(data, offset, size):
    (block_size,) = struct.unpack_from("<I", data, 0x144)
    joined = b""
    while len(joined) < size:
        joined += data[offset + 4:offset + block_size]
        (offset,) = struct.unpack_from("<I", data, offset)
    return joined[:size]


def records(data, offset=None):
    node = chain(data, offset or struct.unpack_from("<I", data, 0x160)[0], 1716)
    *children, count = struct.unpack_from("<63I", node)
    for index in range(count):
        record, start, size = struct.unpack_from("<3I", node, 256 + 24 * index)
        yield record, chain(data, start, size)
    for child in children[:count + 1] if children[0] else []:
        yield from records(data, child)


def main(out):
    for folder in harness.BUILD / "tests" / "town", harness.SHARED / "oracle" / "dat":
        if not folder.is_dir():
            continue
        portal = (folder / "client_portal.dat").read_bytes()
        cell = (folder / "client_cell_1.dat").read_bytes()
        (out / folder.name).write_bytes(struct.pack("<I", len(portal)) + portal + cell)
        singles = [(PORTAL_KINDS.get(key >> 24), key, body) for key, body in records(portal)]
        singles += [(CELL_KINDS.get(key & 0xFFFF), key, body) for key, body in records(cell)]
        for kind, key, body in singles:
            if kind is not None:
                (out / f"{folder.name}-{key:08X}").write_bytes(struct.pack("<IB", 0, kind) + body)


main(pathlib.Path(sys.argv[1]))
