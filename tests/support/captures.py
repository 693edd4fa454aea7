"""Builds the game's datagrams, and capture files of every kind around them, from first principles.

Nothing here calls acscope, so these bytes are an independent check on its readers and writers.
"""

import collections
import ipaddress
import json
import random
import struct

CLIENT, SERVER = "203.0.113.77", "192.0.2.200"
START = 1_700_000_000_000_000
RETRANSMISSION, KEYED, FRAGMENTS, REFERRAL, ACK, LOGIN = 1, 2, 4, 0x800, 0x4000, 0x10000
FRAGMENT_LIMIT = 448
LOOPBACK, ETHERNET, RAW, OPENBSD_LOOPBACK, COOKED, COOKED_2 = 0, 1, 101, 108, 113, 276
PPP, WIFI, RADIOTAP = 9, 105, 127

# time is in microseconds; source and destination are (address, port).
Datagram = collections.namedtuple("Datagram", "time source destination payload")


def padded(data):
    return data + bytes(-len(data) % 4)


def str16(text):
    return padded(struct.pack("<H", len(text)) + text.encode("cp1252"))


def hash32(data):
    whole = len(data) // 4
    rest = int.from_bytes(data[whole * 4:].ljust(4, b"\0"), "big")
    return ((len(data) << 16) + sum(struct.unpack_from(f"<{whole}I", data)) + rest) % 2**32


def fragment(sequence, data, index=0, count=1, queue=9):
    return struct.pack("<IIHHHH", sequence, 0x80000000, count, 16 + len(data), index, queue) + data


def fragments(sequence, message, queue=9):
    starts = range(0, len(message), FRAGMENT_LIMIT)
    return [fragment(sequence, message[start:start + FRAGMENT_LIMIT], index, len(starts), queue)
            for index, start in enumerate(starts)]


def packet(sequence, flags=0, options=b"", pieces=(), key=0):
    flags |= (FRAGMENTS if pieces else 0) | (KEYED if key else 0)
    body = options + b"".join(pieces)

    def header(checksum):
        return struct.pack("<IIIHHHH", sequence, flags, checksum, 1, 0, len(body), 1)

    body_hash = (hash32(options) + sum(map(hash32, pieces))) % 2**32
    return header((hash32(header(0xBADD70DD)) + (body_hash ^ key)) % 2**32) + body


def key_of(payload, options_size=0):
    """The key with which a packet was signed."""
    at, body_hash = 20 + options_size, hash32(payload[20:20 + options_size])
    while at < len(payload):
        size = struct.unpack_from("<H", payload, at + 10)[0]
        body_hash += hash32(payload[at:at + size])
        at += size
    header_hash = hash32(payload[:8] + struct.pack("<I", 0xBADD70DD) + payload[12:20])
    return ((struct.unpack_from("<I", payload, 8)[0] - header_hash) ^ body_hash) % 2**32


def login(account, password):
    secret = bytes([len(password)]) + password.encode()
    rest = struct.pack("<III", 2, 0, 7) + str16(account) + str16("")
    rest += struct.pack("<I", len(secret)) + secret
    return packet(0, LOGIN, str16("1802") + struct.pack("<I", len(rest)) + rest)


def action(kind, body, order=1):
    return struct.pack("<III", 0xF7B1, order, kind) + body


def position_report(x, order=1):
    position = struct.pack("<I7f", 0xA9B40019, x, 7.5, 94.0, 1, 0, 0, 0)
    return action(0xF753, position + struct.pack("<4HI", 1, 0, 0, 0, 1), order)


def server_text(text):
    return struct.pack("<I", 0xF7E0) + str16(text) + struct.pack("<I", 0)


class Conversation:
    """One client and its server. Each datagram comes a tenth of a second after the last."""

    def __init__(self, client=(CLIENT, 51000), server=(SERVER, 9000), start=START, seed=1):
        self.client, self.server, self.time = client, server, start
        self.datagrams = []
        self.sequences = {True: 1, False: 1}
        self.message_sequences = {True: 0, False: 0}
        self.keys = random.Random(seed)

    def send_raw(self, to_server, payload):
        other = self.server if to_server else (self.server[0], self.server[1] + 1)
        ends = (self.client, other) if to_server else (other, self.client)
        self.datagrams.append(Datagram(self.time, *ends, payload))
        self.time += 100_000

    def split(self, to_server, message):
        self.message_sequences[to_server] += 1
        return fragments(self.message_sequences[to_server], message, 3 if to_server else 9)

    def send_piece(self, to_server, piece):
        """Returns the same datagram as it would be resent."""
        self.sequences[to_server] += 1
        sequence, key = self.sequences[to_server], self.keys.randrange(1, 2**32)
        self.send_raw(to_server, packet(sequence, 0, b"", [piece], key))
        return packet(sequence, RETRANSMISSION, b"", [piece], key)

    def send(self, to_server, message):
        for piece in self.split(to_server, message):
            self.send_piece(to_server, piece)


def walk(steps=10, **options):
    """A client that reports x = 0, 1, 2... and a server that answers each report with a line."""
    talk = Conversation(**options)
    for step in range(steps):
        talk.send(True, position_report(step, step + 1))
        talk.send(False, server_text(f"step {step}"))
    return talk.datagrams


def ip_packet(datagram, zero_length=False, options=b""):
    """With IPv6, options is a destination options header's content."""
    source, destination = (ipaddress.ip_address(end[0]) for end in datagram[1:3])
    ports = datagram.source[1], datagram.destination[1]
    udp = struct.pack(">HHHH", *ports, 8 + len(datagram.payload), 0) + datagram.payload
    if source.version == 6:
        rest = (bytes([17, len(options) // 8]) + options if options else b"") + udp
        head = struct.pack(">IHBB", 6 << 28, len(rest), 60 if options else 17, 64)
        return head + source.packed + destination.packed + rest
    length = 0 if zero_length else 20 + len(options) + len(udp)
    head = struct.pack(">BBHIBBH", 0x45 + len(options) // 4, 0, length, 0, 64, 17, 0)
    return head + source.packed + destination.packed + options + udp


def frame(datagram, link=ETHERNET, tags=(), **options):
    ip = ip_packet(datagram, **options)
    is_six = ip[0] >> 4 == 6
    types = b"".join(struct.pack(">HH", tag, 5) for tag in tags)
    types += struct.pack(">H", 0x86DD if is_six else 0x0800)
    wifi = b"\x88\x01" + bytes(24) + b"\xAA\xAA\x03\0\0\0" + types
    return {
        PPP: b"\xFF\x03\0" + (b"\x57" if is_six else b"\x21"),
        WIFI: wifi,
        RADIOTAP: struct.pack("<HHI3x", 0, 11, 0) + wifi,
        ETHERNET: bytes(12) + types,
        LOOPBACK: struct.pack("<I", 24 if is_six else 2),
        OPENBSD_LOOPBACK: struct.pack(">I", 24 if is_six else 2),
        COOKED: struct.pack(">HHH8x", 0, 772, 6) + types,
        COOKED_2: types[:2] + struct.pack(">HIHBB8x", 0, 1, 772, 0, 6) + types[2:],
    }.get(link, b"") + ip


def pcap_header(link=ETHERNET, order="<", nanoseconds=False):
    magic = 0xA1B23C4D if nanoseconds else 0xA1B2C3D4
    return struct.pack(order + "IHHIIII", magic, 2, 4, 0, 0, 65535, link)


def pcap_record(time, data, order="<", nanoseconds=False, original=None):
    seconds, fraction = divmod(time, 10**6)
    return struct.pack(order + "IIII", seconds, fraction * (1000 if nanoseconds else 1), len(data),
                       len(data) if original is None else original) + data


def pcap(datagrams, link=ETHERNET, order="<", nanoseconds=False, original=None, **options):
    return pcap_header(link, order, nanoseconds) + b"".join(
        pcap_record(each.time, frame(each, link, **options), order, nanoseconds, original)
        for each in datagrams)


def block(kind, body, order="<"):
    size = struct.pack(order + "I", 12 + len(padded(body)))
    return struct.pack(order + "I", kind) + size + padded(body) + size


def section(order="<"):
    return block(0x0A0D0D0A, struct.pack(order + "IHHq", 0x1A2B3C4D, 1, 0, -1), order)


def interface(link=ETHERNET, resolution=6, offset=0, order="<"):
    options = struct.pack(order + "HH3sx HHB3x HHq I", 2, 3, b"eth", 9, 1, resolution, 14, 8,
                          offset, 0)
    return block(1, struct.pack(order + "HHI", link, 0, 0) + options, order)


def packet_block(index, ticks, data, order="<"):
    head = struct.pack(order + "5I", index, ticks >> 32, ticks % 2**32, len(data), len(data))
    return block(6, head + data, order)


def pcapng(datagrams, interfaces=((ETHERNET, 6, 0),), order="<"):
    """Deals the datagrams out among interfaces of (link type, resolution, offset in seconds)."""
    blocks = [section(order)] + [interface(*each, order) for each in interfaces]
    for number, each in enumerate(datagrams):
        index = number % len(interfaces)
        link, resolution, offset = interfaces[index]
        per_second = 2 ** (resolution - 0x80) if resolution & 0x80 else 10**resolution
        ticks = -(-(each.time - offset * 10**6) * per_second // 10**6)
        blocks.append(packet_block(index, ticks, frame(each, link), order))
    return b"".join(blocks)


def recording(datagrams, port=9000):
    """A JSONL recording, as text."""
    lines = []
    for each in datagrams:
        to_server = each.destination[1] in (port, port + 1)
        server = each.destination if to_server else each.source
        lines.append(json.dumps({
            "t": (each.time - datagrams[0].time) / 10**6, "dir": "c2s" if to_server else "s2c",
            "pair": server[1] - port, "len": len(each.payload), "data": each.payload.hex()}) + "\n")
    return "".join(lines)


def read_pcap(data):
    """The datagrams of a little-endian Ethernet and IPv4 pcap."""
    datagrams, at = [], 24
    while at < len(data):
        seconds, fraction, size = struct.unpack_from("<III", data, at)
        ip = data[at + 30:at + 16 + size]
        source, destination, length = struct.unpack_from(">HHH", ip, 20)
        datagrams.append(Datagram(
            seconds * 10**6 + fraction, (str(ipaddress.ip_address(ip[12:16])), source),
            (str(ipaddress.ip_address(ip[16:20])), destination), ip[28:20 + length]))
        at += 16 + size
    return datagrams
