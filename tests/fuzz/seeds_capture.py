"""Writes the capture fuzzer's seeds into the folder given."""

import gzip
import pathlib
import struct
import sys

import captures
from capture_case import zstd

talk = captures.Conversation()
talk.send_raw(True, captures.login("someone", "opensesame"))
talk.send_raw(False, captures.packet(2, captures.REFERRAL, bytes(32)))
talk.send(True, captures.position_report(1))
talk.send(True, struct.pack("<II", 0xF657, 1) + captures.str16("someone"))
talk.send(False, captures.server_text("a line in two pieces " * 25))
six = captures.walk(1, client=("2001:db8::7", 51000), server=("2001:db8::1", 9000))

plain = captures.pcap(talk.datagrams)
recording = captures.recording(talk.datagrams[:3])
interfaces = [(captures.COOKED, 9, 5), (captures.COOKED_2, 0x94, 0), (captures.LOOPBACK, 3, 0)]
seeds = {
    "pcap": plain,
    "tagged": captures.pcap(six, order=">", nanoseconds=True, tags=[0x8100], options=bytes(6)),
    "pcapng": captures.pcapng(talk.datagrams[:3], interfaces) + captures.pcapng(six, order=">"),
    "wifi": captures.pcap(six, captures.RADIOTAP),
    "ppp": captures.pcap(six, captures.PPP),
    "jsonl": recording.encode(),
    "utf16": recording.encode("utf-16"),
    "zstd": zstd(plain),
    "gzip": gzip.compress(plain, mtime=0),
}

folder = pathlib.Path(sys.argv[1])
for name, content in seeds.items():
    (folder / name).write_bytes(content)
