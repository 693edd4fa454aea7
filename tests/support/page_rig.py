"""Traffic for the inspector to show, and a way to ask its server. No browser is needed here."""

import http.client
import json
import math
import struct
import urllib.parse

import captures
import live_rig

PLAYER, NEIGHBOUR, LANDBLOCK = 0x50000001, 0x80000002, 0xA9B40000
TOWN, TERRACE = 0x50500000, 0x60600000  # landblocks of test_town.h
WALK_FORWARD, SIDESTEP_RIGHT, TURN_LEFT = 0x45000005, 0x6500000F, 0x6500000E
RUN_FORWARD = 0x44000007  # which a client never sends
RUN_SPEED, SIDESTEP_SPEED = 4.0, 1.56  # metres a second, at run rate 1
# Markup, a terminal's escapes, and bytes that are neither UTF-8 nor all Windows-1252.
HOSTILE = b"</script><img src=x onerror=document.title='owned'><!--\x1b[31m\xff\x81"
HOSTILE_SHOWN = "</script><img src=x onerror=document.title='owned'><!--"


def raw_text(data):
    return captures.padded(struct.pack("<H", len(data)) + data)


def position(x, y, z=94.005, heading=0.0, landblock=LANDBLOCK):
    cell = landblock + int(x // 24) % 8 * 8 + int(y // 24) % 8 + 1
    half = math.radians(-heading) / 2
    return struct.pack("<I7f", cell, x, y, z, math.cos(half), 0, 0, math.sin(half))


def move_to_state(place, order, forward=0, sidestep=0, turn=0):
    slots = [(0x1, 2), (0x4, forward), (0x20, sidestep), (0x100, turn)]
    held = [(bit, value) for bit, value in slots if value]
    state = struct.pack(f"<{len(held) + 1}I", sum(bit for bit, _ in held), *(v for _, v in held))
    return captures.action(0xF61C, state + place + struct.pack("<4HI", 1, 0, 0, 0, 1), order)


def autonomous_position(place, order, teleports=0):
    return captures.action(0xF753, place + struct.pack("<4HI", 1, 0, teleports, 0, 1), order)


def jump(place, order):
    body = struct.pack("<4f", 0.5, 0, 0, 3.5) + place + struct.pack("<4H", 1, 0, 0, 0)
    return captures.action(0xF61B, body, order)


def update_position(mover, place, sequence):
    return struct.pack("<III", 0xF748, mover, 4) + place + struct.pack(
        "<4H", 1, sequence % 65536, 0, 0)


def running(mover, sequence):
    """The UpdateMotion that says RunForward at rate 1."""
    head = struct.pack("<IIHHHBx", 0xF74C, mover, 1, sequence % 65536, 0, 1)
    return head + struct.pack("<BBHIH2x", 0, 0, 0x3D, 0x2, 7)


def move_to_position(mover, place, sequence):
    head = struct.pack("<IIHHHBx", 0xF74C, mover, 1, sequence % 65536, sequence % 65536, 0)
    params = struct.pack("<I7f", 0x1EE0F, 0.6, 0, 100, 1, 15, 0, 1)
    return head + struct.pack("<BBH", 7, 0, 0x3D) + place[:16] + params


def create_object(mover, name, place):
    physics = struct.pack("<II", 0x8000, 0x404) + place + struct.pack("<9H2x", *[0] * 8, 1)
    weenie = struct.pack("<I", 0) + raw_text(name) + struct.pack("<HHII", 1, 1, 0x10, 0)
    return struct.pack("<III", 0xF745, mover, 0x11) + physics + weenie


def chat(data):
    return struct.pack("<I", 0xF7E0) + raw_text(data) + struct.pack("<I", 0)


class Scene:
    """A player who runs north, adds a sidestep, stops and jumps; then runs again and slides east
    with no sidestep on the wire. A neighbour with a hostile name stands by."""

    def __init__(self, landblock=LANDBLOCK):
        self.talk = captures.Conversation()
        self.landblock, self.x, self.y, self.order = landblock, 84.0, 30.0, 0
        self.at(0, False, struct.pack("<II", 0xF746, PLAYER))
        self.at(0.1, False, create_object(PLAYER, b"Ash", self.place()))
        self.at(0.2, False, create_object(NEIGHBOUR, HOSTILE, position(90, 40)))
        self.at(0.3, False, chat(HOSTILE))
        self.run(1, 4, 0)
        self.run(5, 4, SIDESTEP_SPEED, sidestep=SIDESTEP_RIGHT)
        self.keys(9)
        self.y += 0.79
        self.report(10.05)
        self.at(12, True, jump(self.place(), self.next_order()))
        self.report(12.8)
        self.run(15, 6, SIDESTEP_SPEED)
        self.keys(21)
        self.at(24, False, update_position(NEIGHBOUR, position(91, 40), 1))

    def place(self):
        return position(self.x, self.y, landblock=self.landblock)

    def next_order(self):
        self.order += 1
        return self.order

    def at(self, t, to_server, message):
        self.talk.time = captures.START + round(t * 10**6)
        self.talk.send(to_server, message)

    def keys(self, t, **slots):
        self.at(t, True, move_to_state(self.place(), self.next_order(), **slots))

    def report(self, t):
        self.at(t, True, autonomous_position(self.place(), self.next_order()))
        self.at(t + 0.02, False, update_position(PLAYER, self.place(), self.order))

    def run(self, start, seconds, drift, **slots):
        self.keys(start, forward=WALK_FORWARD, **slots)
        self.at(start + 0.02, False, running(PLAYER, self.order))
        self.y -= 0 if slots else 0.567  # what a start from rest costs
        for second in range(1, seconds + 1):
            self.x, self.y = self.x + drift, self.y + RUN_SPEED
            if second < seconds:
                self.report(start + second)

    def teleport(self, t, x, y, z=94.005):
        self.at(t - 0.5, False, struct.pack("<IH2x", 0xF751, 1))
        self.at(t, True, autonomous_position(position(x, y, z), self.next_order(), teleports=1))
        self.at(t + 1, True, autonomous_position(position(x, y, z), self.next_order(), teleports=1))

    def write(self, path):
        path.write_bytes(captures.pcap(self.talk.datagrams))
        return path


class StuckOnStairs(Scene):
    """A client that collides with the terrace's drawn steps, and so never gets onto their ramp."""

    def __init__(self):
        self.talk, self.order, self.y = captures.Conversation(), 0, 48.6
        self.at(0, False, struct.pack("<II", 0xF746, PLAYER))
        self.at(0.1, False, create_object(PLAYER, b"Ash", self.place()))
        self.keys(1, forward=WALK_FORWARD)
        self.at(1.02, False, running(PLAYER, self.order))
        for second in range(1, 4):
            self.y = min(48.6 + RUN_SPEED * second - 1.0, 59.52)
            self.report(1 + second)
        self.keys(5)

    def place(self):
        return position(96.4, self.y, 20.005, landblock=TERRACE)


class Inspector:
    """The server of a running acscope."""

    def __init__(self, program):
        self.program = program
        self.url = program.wait_for(r"inspector is at (\S+)\s")[1]
        self.parts = urllib.parse.urlsplit(self.url)

    def connect(self):
        return http.client.HTTPConnection(self.parts.netloc, timeout=live_rig.PATIENCE)

    def ask(self, path, body=None, headers=None, method=None, **query):
        """Returns the response, with its body in `data`."""
        connection = self.connect()
        try:
            target = path + ("?" + urllib.parse.urlencode(query) if query else "")
            connection.request(method or ("GET" if body is None else "POST"), target, body,
                               headers or {})
            response = connection.getresponse()
            response.data = response.read()
            return response
        finally:
            connection.close()

    def json(self, route, **query):
        response = self.ask(f"/api/{route}", **query)
        assert response.status == 200, response.data
        return json.loads(response.data)

    def match(self, **query):
        """The ids of every matching row."""
        ids, start, end = [], 0, self.json("progress")["end_row"]
        while start < end:
            response = self.ask("/api/match", **query, **{"from": start})
            assert response.status == 200, response.data
            ids += [each for each, in struct.iter_unpack("<I", response.data)]
            start = int(response.getheader("Acscope-Next"))
        return ids

    def mark(self, **marker):
        return self.ask("/api/markers", json.dumps(marker), {"Content-Type": "application/json"})

    def wait_until_finished(self):
        live_rig.wait_until(lambda: self.json("progress")["finished"], "the end of the recording")
        return self


def serve(case, *arguments):
    """Starts acscope with --ui on a free port, for the length of a test."""
    program = live_rig.Program([*arguments, "--quiet", "--ui", "127.0.0.1:0"])
    case.addCleanup(program.close)
    return Inspector(program)
