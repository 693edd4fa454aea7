"""Recorded play as a list of messages that a test can read, change and write back.

The planted faults follow the reference ones: later positions keep the offset, and the server's
echoes follow the client. Nothing here calls acscope.
"""

import dataclasses
import json
import math
import random
import struct

import captures

MOVE_TO_STATE, AUTONOMOUS_POSITION, JUMP = 0xF61C, 0xF753, 0xF61B
UPDATE_POSITION, UPDATE_MOTION, PLAYER_CREATE = 0xF748, 0xF74C, 0xF746
PLAYER = 0x50000001
COMMANDS = {
    "Ready": 0x41000003, "WalkForward": 0x45000005, "WalkBackwards": 0x45000006,
    "RunForward": 0x44000007, "TurnRight": 0x6500000D, "TurnLeft": 0x6500000E,
    "SideStepRight": 0x6500000F, "SideStepLeft": 0x65000010, "NonCombat": 0x8000003D,
    "Magic": 0x80000049, "HandCombat": 0x8000003C, "BowCombat": 0x8000003F, "None": 1, "Run": 2,
}
RAW_FIELDS = ["hold", "style"] + [slot + part for slot in ("forward", "sidestep", "turn")
                                  for part in ("", "_hold", "_speed")]


@dataclasses.dataclass(frozen=True)
class Pose:
    cell: int
    x: float
    y: float
    z: float
    heading: float = 0.0

    def pack(self):
        half = -math.radians(self.heading) / 2
        return struct.pack("<I7f", self.cell, self.x, self.y, self.z,
                           math.cos(half), 0, 0, math.sin(half))

    def world(self):
        """East and north as one complex number, across landblocks."""
        return complex((self.cell >> 24) * 192 + self.x, (self.cell >> 16 & 0xFF) * 192 + self.y)

    def ahead(self):
        return complex(math.sin(math.radians(self.heading)), math.cos(math.radians(self.heading)))

    def moved(self, offset, rise=0.0, turn=0.0):
        cell, x, y = self.cell, self.x + offset.real, self.y + offset.imag
        if cell & 0xFFFF < 0x100:
            column, row = (cell >> 24) + int(x // 192), (cell >> 16 & 0xFF) + int(y // 192)
            x, y = x % 192, y % 192
            cell = column << 24 | row << 16 | int(x // 24) * 8 + int(y // 24) + 1
        return Pose(cell, x, y, self.z + rise, self.heading + turn)


@dataclasses.dataclass
class Message:
    t: float
    to_server: bool
    data: bytearray

    @property
    def opcode(self):
        return struct.unpack_from("<I", self.data, 8 if self.to_server else 0)[0]

    @property
    def is_report(self):
        return self.to_server and self.opcode in (MOVE_TO_STATE, AUTONOMOUS_POSITION, JUMP)

    @property
    def pose_at(self):
        """Where a report's position begins. Its stamps follow."""
        return len(self.data) - (40 if self.opcode == JUMP else 44)

    @property
    def pose(self):
        cell, x, y, z, w, _, _, turn = struct.unpack_from("<I7f", self.data, self.pose_at)
        return Pose(cell, x, y, z, -2 * math.degrees(math.atan2(turn, w)))

    @pose.setter
    def pose(self, pose):
        self.data[self.pose_at:self.pose_at + 32] = pose.pack()

    def is_about(self, opcode, identity):
        return not self.to_server and self.data[:8] == struct.pack("<II", opcode, identity)


def load(path):
    """The messages of a pcap whose datagrams each hold one, with no optional header."""
    datagrams = captures.read_pcap(path.read_bytes())
    return [Message((each.time - datagrams[0].time) / 1e6, each.destination[1] in (9000, 9001),
                    bytearray(each.payload[36:])) for each in datagrams]


def datagrams_of(messages):
    """Numbers the datagrams in the order of the list."""
    sent, datagrams = {True: 1, False: 1}, []
    for each in messages:
        client, server = (captures.CLIENT, 51000), (captures.SERVER, 9000 + (not each.to_server))
        for piece in captures.fragments(sent[each.to_server], bytes(each.data)):
            sent[each.to_server] += 1
            datagrams.append(captures.Datagram(
                captures.START + round(each.t * 1e6),
                *((client, server) if each.to_server else (server, client)),
                captures.packet(sent[each.to_server], pieces=[piece])))
    return datagrams


def jittered(datagrams, seed, reorder, seconds=0.02):
    chance = random.Random(seed)
    shaken = [each._replace(time=each.time + round(chance.uniform(-seconds, seconds) * 1e6))
              for each in datagrams]
    return sorted(shaken, key=lambda each: each.time) if reorder else shaken


def reports(messages, start=0.0, end=math.inf):
    return [each for each in messages if each.is_report and start <= each.t <= end]


def in_order(messages):
    """Sorts by time, and numbers the actions afresh."""
    messages = sorted(messages, key=lambda each: each.t)
    for order, each in enumerate(each for each in messages if each.to_server):
        struct.pack_into("<I", each.data, 4, order + 1)
    return messages


def follow_echo(update, poses):
    """Gives an UpdatePosition the new pose, if any, of the report whose place it has."""
    pose = poses.get(bytes(update.data[12:28]))
    if pose:
        flags, packed = struct.unpack_from("<I", update.data, 8)[0], pose.pack()
        end = 44 - 4 * bin(flags & 0x78).count("1")
        update.data[8:end] = struct.pack("<I", flags & ~0x78) + packed


def plant(messages, start, end, step=None, turn=None):
    """Changes each span between two reports within start..end.

    step(travel, ahead, seconds) gives its new travel, and turn(degrees) its new turn. Right is
    ahead * -1j.
    """
    offset, extra_turn, last, echoes = 0j, 0.0, None, {}
    for each in messages:
        if each.is_report:
            pose, key = each.pose, bytes(each.data[each.pose_at:each.pose_at + 16])
            if last:
                travel, turned_before = pose.world() - last[1].world(), extra_turn
                changed = travel
                if start <= last[0] and each.t <= end:
                    turned = (pose.heading - last[1].heading + 180) % 360 - 180
                    extra_turn += turn(turned) - turned if turn else 0
                    ahead = last[1].moved(0j, turn=turned / 2).ahead()
                    changed = step(travel, ahead, each.t - last[0]) if step else travel
                swing = -math.radians(turned_before + extra_turn) / 2
                if abs(travel) < 1000:
                    offset += changed * complex(math.cos(swing), math.sin(swing)) - travel
                else:
                    offset, extra_turn = 0j, 0.0
            last = each.t, pose
            each.pose = pose.moved(offset, turn=extra_turn) if offset or extra_turn else pose
            echoes[key] = each.pose
        elif not each.to_server and each.opcode == UPDATE_POSITION:
            follow_echo(each, echoes)
    return messages


def without_reports(messages, start, end):
    return [each for each in messages if not (start < each.t < end and (
        each.is_report or each.opcode == UPDATE_POSITION and each.data[7] >> 4 == 5))]


def flooded(messages, start, end, rate):
    """Adds position reports along the straight line between those within start..end."""
    known, extra = reports(messages, start, end), []
    for first, second in zip(known, known[1:]):
        travel, rise = second.pose.world() - first.pose.world(), second.pose.z - first.pose.z
        stamps = first.data[first.pose_at + 32:first.pose_at + 40]
        for tick in range(1, int((second.t - first.t) * rate)):
            share = tick / rate / (second.t - first.t)
            pose = first.pose.moved(travel * share, rise * share)
            extra.append(action(first.t + tick / rate, AUTONOMOUS_POSITION,
                                pose.pack() + stamps + struct.pack("<I", 1)))
    return in_order(messages + extra)


# ---- Writing play from nothing ----

def action(t, opcode, body):
    return Message(t, True, bytearray(captures.action(opcode, body)))


def news(t, opcode, body):
    return Message(t, False, bytearray(struct.pack("<I", opcode) + body))


def stamps(control=0, teleport=0, force=0):
    return struct.pack("<4H", 1, control, teleport, force)


def keys(t, pose, contact=True, counters=None, **raw):
    """A MoveToState. The keywords are those of a reference trajectory's `raw`."""
    flags, fields = 0, b""
    for bit, name in enumerate(RAW_FIELDS):
        if name in raw:
            flags |= 1 << bit
            fields += (struct.pack("<f", raw[name]) if name.endswith("speed")
                       else struct.pack("<I", COMMANDS[raw[name]]))
    return action(t, MOVE_TO_STATE, struct.pack("<I", flags) + fields + pose.pack()
                  + (counters or stamps()) + struct.pack("<I", contact))


def position(t, pose, counters=None):
    return action(t, AUTONOMOUS_POSITION,
                  pose.pack() + (counters or stamps()) + struct.pack("<I", 1))


def jump(t, pose, velocity, extent=1.0):
    return action(t, JUMP, struct.pack("<4f", extent, *velocity) + pose.pack() + stamps())


def update_position(t, pose, sequence, teleport=0, force=0, identity=PLAYER):
    return news(t, UPDATE_POSITION, struct.pack("<II", identity, 4) + pose.pack()
                + struct.pack("<4H", 1, sequence, teleport, force))


def running(t, run_rate, sequence=1, identity=PLAYER):
    """The UpdateMotion with which ACE answers a run."""
    return news(t, UPDATE_MOTION, struct.pack("<IHHHBxBBHIHfxx", identity, 1, sequence, 0, 1, 0, 0,
                                              0x3D, 6, 7, run_rate))


def entering(t=0.0):
    return news(t, PLAYER_CREATE, struct.pack("<I", PLAYER))


def create_object(t, identity, setup, pose=None, state=0, table=0, scale=1.0, item_type=0):
    flags = 0x83 | (0x8000 if pose else 0)
    physics = struct.pack("<II", flags, state) + (pose.pack() if pose else b"")
    physics += struct.pack("<IIf", table, setup, scale) + struct.pack("<9Hxx", *[0] * 8, 1)
    weenie = struct.pack("<I", 0) + captures.str16("Thing") + struct.pack("<HHII", 1, 1, item_type,
                                                                          0)
    return news(t, 0xF745, struct.pack("<I4B", identity, 0x11, 0, 0, 0) + physics + weenie)


def set_state(t, identity, state):
    return news(t, 0xF74B, struct.pack("<IIHH", identity, state, 1, 1))


def as_played(path, omit=None):
    """A reference trajectory as a retail client would report it, with the server's echoes."""
    header, *lines = map(json.loads, path.read_text().splitlines())

    def pose_of(line):
        return Pose(int(line["cell"], 16), line["x"], line["y"], line["z"], line["heading"])

    pose, on_ground = pose_of(header["start"]), bool(header["start"]["ground"])
    messages = [entering(),
                create_object(0, PLAYER, int(header["setup"], 16), pose,
                              table=int(header["motion_table"], 16)),
                running(0, header["run_rate"]), keys(1, pose, on_ground)]
    sent = messages[-1].t, pose
    for line in lines:
        t = 1 + line["t"]
        if "jump" in line:
            messages.append(jump(t, pose, line["launch"], line["jump"]))
            continue
        if "cell" in line:
            pose, on_ground = pose_of(line), bool(line["ground"])
            is_due = t - sent[0] > 1.001 and pose != sent[1] or line is lines[-1]
            if not (on_ground and (is_due or pose.cell != sent[1].cell)):
                continue
            messages.append(position(t, pose))
        elif "raw" in line:
            told = {name: value for name, value in line["raw"].items() if name != omit}
            messages.append(keys(t, pose, on_ground, **told))
        else:
            continue
        sent = t, pose
        messages.append(update_position(t + 0.001, pose, len(messages)))
    return in_order(messages)
