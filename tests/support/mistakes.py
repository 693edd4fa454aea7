"""Plants the mistakes that clients and servers make in any capture, message by message.

    compare(mistakes.planted(datagrams, mistakes.MISTAKES["raw-run-forward"].change))

A change is given each movement message about the player as an object whose attributes are its
fields, and a dict that lasts for the capture. It returns False to leave the message out. Nothing
here calls acscope.
"""

import collections
import math
import struct
import types

import captures

KEYS, POSITION, JUMP, ECHO, MOTION, VECTOR = 0xF61C, 0xF753, 0xF61B, 0xF748, 0xF74C, 0xF74E
READY, FORWARD, BACK, RUN = 0x41000003, 0x45000005, 0x45000006, 0x44000007
RIGHT, LEFT, STEP_RIGHT, STEP_LEFT = range(0x6500000D, 0x65000011)
NON_COMBAT = 0x8000003D
RAW = ["hold", "style"] + [slot + part for slot in ("forward", "sidestep", "turn")
                           for part in ("", "_hold", "_speed")]
RELAYED = {"style": 1, "forward": 2, "sidestep": 8, "turn": 0x20,
           "forward_speed": 4, "sidestep_speed": 0x10, "turn_speed": 0x40}
PLACE = [("cell", "I")] + [(name, "f") for name in ("x", "y", "z", "qw", "qx", "qy", "qz")]
STAMPS = [(name, "H") for name in ("instance", "control", "teleport", "force")]
OPTION_SIZES = {0x100: 8, 0x800: 32, 0x4000: 4, 0x1000000: 8, 0x2000000: 4, 0x4000000: 8,
                0x8000000: 6}


def layout(m):
    """Yields each field's name and format, looking at the earlier ones. None is an absent field."""
    if m.opcode == KEYS:
        yield "flags", "I"
        yield from ((name, "f" if "speed" in name else "I") for bit, name in enumerate(RAW)
                    if m.flags >> bit & 1)
    if m.opcode == JUMP:
        yield from ((name, "f") for name in ("extent", "vx", "vy", "vz"))
    if m.opcode in (KEYS, POSITION, JUMP):
        yield from (PLACE if m.has_place else []) + STAMPS
        yield from [("contact", "B")] * (m.opcode != JUMP)
        return
    if m.opcode == ECHO:
        yield "flags", "I"
        yield from (field for bit, field in enumerate(PLACE, -1)
                    if bit < 3 or not m.flags >> bit & 1)
        yield from [("vx", "f"), ("vy", "f"), ("vz", "f")] * (m.flags & 1)
        yield from [("placement", "I")] * (m.flags >> 1 & 1)
        yield from ((name, "H") for name in ("instance", "sequence", "teleport", "force"))
    elif m.opcode == VECTOR:
        yield from ((name, "f") for name in ("vx", "vy", "vz", "ox", "oy", "oz"))
        yield from [("instance", "H"), ("sequence", "H")]
    else:
        yield from ((name, "H") for name in ("instance", "sequence", "control", "autonomous"))
        yield from [("type", "B"), ("options", "B"), ("stance", "H")]
        if m.type == 0:
            yield "flags", "I"
            yield from ((name, "f" if "speed" in name else "H") for name, bit in RELAYED.items()
                        if m.flags & bit)


class Fields(types.SimpleNamespace):
    def __getattr__(self, name):
        return None


def decode(data):
    """None for a message that is about no movement of a player."""
    opcode, number, action = struct.unpack_from("<III", data.ljust(12, b"\0"))
    m = Fields(opcode=action if opcode == 0xF7B1 else opcode, is_report=opcode == 0xF7B1)
    if m.is_report and m.opcode in (KEYS, POSITION, JUMP):
        m.order, at, m.has_place = number, 12, len(data) > 44
    elif not m.is_report and m.opcode in (ECHO, MOTION, VECTOR):
        m.object, at = number, 8
    else:
        return None
    for name, form in layout(m):
        setattr(m, name, struct.unpack_from("<" + form, data, at)[0])
        at += struct.calcsize(form)
    m.rest = data[at:]
    if m.opcode == MOTION and m.type == 0:
        actions = 8 * (m.flags >> 7 & 31)
        m.rest, m.sticky = m.rest[:actions], m.rest[actions + -at % 4:]
    return m


def encode(m):
    if m.opcode == KEYS:
        m.flags = sum(1 << bit for bit, name in enumerate(RAW) if getattr(m, name) is not None)
    elif m.opcode == MOTION and m.type == 0:
        m.flags = m.flags & ~0x7F | sum(bit for name, bit in RELAYED.items()
                                        if getattr(m, name) is not None)
    data = (struct.pack("<III", 0xF7B1, m.order, m.opcode) if m.is_report
            else struct.pack("<II", m.opcode, m.object))
    data += b"".join(struct.pack("<" + form, getattr(m, name) or 0) for name, form in layout(m))
    return captures.padded(data + m.rest) + (m.sticky or b"")


def first_fragment(payload, flags):
    at = 20
    for bit in (1 << shift for shift in range(8, 28) if flags >> shift & 1):
        at += OPTION_SIZES.get(bit) or 4 + 4 * struct.unpack_from("<I", payload, at)[0]
    return at


def rewritten(datagrams, rewrite):
    """Passes each message that fits one fragment through `rewrite`, and signs its datagram anew."""
    result = []
    for each in datagrams:
        sequence, flags = struct.unpack_from("<II", each.payload)
        if not flags & captures.FRAGMENTS or flags & ~0x3007 & ~sum(OPTION_SIZES):
            result.append(each)
            continue
        at = start = first_fragment(each.payload, flags)
        pieces = []
        while at < len(each.payload):
            count, size = struct.unpack_from("<HH", each.payload, at + 8)
            head, data = each.payload[at:at + 16], each.payload[at + 16:at + size]
            at += size
            data = rewrite(data) if count == 1 else data
            pieces.append(head[:10] + struct.pack("<H", 16 + len(data)) + head[12:] + data)
        result.append(each._replace(payload=captures.packet(
            sequence, flags, each.payload[20:start], pieces,
            captures.key_of(each.payload, start - 20))))
    return result


def planted(datagrams, change, subject=None):
    """A message that is left out gives its place to an idle one, so that no number is missing.
    `subject` is the object whose news is changed, if that is not the player."""
    memory, player = {}, None

    def rewrite(data):
        nonlocal player
        m = decode(data)
        if data[:4] == struct.pack("<I", 0xF746) or m and not player and m.autonomous:
            player = struct.unpack_from("<I", data, 4)[0]
        if not m or not (m.is_report or m.object == (subject or player)):
            return data
        if change(m, memory) is not False:
            return encode(m)
        return captures.action(0x01E9, b"", m.order) if m.is_report else captures.server_text("")

    return rewritten(datagrams, rewrite)


class Mistake(collections.namedtuple("Mistake", "kind severity field change")):
    def is_named_by(self, line):
        """A fault will do for a note."""
        evidence = line["evidence"]
        return (line["kind"] == self.kind and line["severity"] in (self.severity, "fault")
                and self.field in ("", evidence.get("field"), evidence.get("pattern")))


def described(finding, change=None):
    """`finding` is "KIND[?] FIELD"; the question mark is for a note."""
    kind, _, field = finding.partition(" ")
    return Mistake(kind.rstrip("?"), "note" if "?" in kind else "fault", field, change)


MISTAKES = {}


def mistake(name, finding, when, **fields):
    """Where `when` holds, each keyword sets a field: to a value, or to a function of the message
    and the memory. With no keyword the message is left out."""
    def change(m, memory):
        if not when(m):
            return True
        vars(m).update({key: value(m, memory) if callable(value) else value
                        for key, value in fields.items()})
        return bool(fields)

    MISTAKES[name] = described(finding, change)


def first(name):
    return lambda m, memory: memory.setdefault(name, getattr(m, name))


def previous(name):
    def value(m, memory):
        before, memory[name] = memory.get(name, getattr(m, name)), getattr(m, name)
        return before
    return value


def raised(name):
    """One more than it was, for each message so far."""
    return lambda m, memory: getattr(m, name) + counted(m, memory) - 100


def counted(m, memory):
    memory["count"] = memory.get("count", 100) + 1
    return memory["count"]


def times(name, factor):
    return lambda m, _: (1 if getattr(m, name) is None else getattr(m, name)) * factor


def keys(**held):
    return lambda m: m.opcode == KEYS and all(getattr(m, key) == held[key] for key in held)


def relay(when=lambda m: True):
    return lambda m: m.opcode == MOTION and m.autonomous and m.type == 0 and when(m)


def of(*opcodes):
    return lambda m: m.opcode in opcodes


def placed(m):
    return m.cell is not None


def launch(m):
    return complex(m.vx, m.vy)


def in_world_axes(m):
    return launch(m) * complex(m.qw, m.qz) ** 2 if m.has_place else launch(m)


def in_body_axes(m, memory):
    if m.opcode == JUMP:
        memory["launch"] = m.vx, m.vy
    elif m.opcode == VECTOR:
        m.vx, m.vy = memory["launch"]


def always_charging(m, memory):
    if m.is_report:
        memory["is_keys"] = m.opcode == KEYS or m.opcode == POSITION and memory.get("is_keys")
    if m.opcode == KEYS:
        m.contact |= 2
    elif relay()(m) and memory.get("is_keys"):
        m.options |= 2
        m.forward = m.forward_speed = m.sidestep = m.sidestep_speed = None


def outdoors(m):
    return placed(m) and m.cell & 0xFFFF < 0x100


def backing(m):
    return (m.forward_speed or 0) < 0


RUNNING = keys(forward=FORWARD, hold=2)
mistake("raw-run-forward", "raw-state motion.forward_command", RUNNING, forward=RUN)
mistake("command-as-index", "raw-state motion.forward_command", keys(forward=FORWARD), forward=5)
mistake("run-rate-as-speed", "raw-state motion.forward_speed", RUNNING, forward_speed=1.6)
mistake("backing-as-minus", "raw-state motion.forward_command", keys(forward=BACK),
        forward=FORWARD, forward_speed=-1.0)
mistake("left-as-minus", "raw-state motion.sidestep_command", keys(sidestep=STEP_LEFT),
        sidestep=STEP_RIGHT, sidestep_speed=-1.0)
mistake("turn-in-sidestep-slot", "raw-state motion.sidestep_command", keys(turn=RIGHT),
        sidestep=RIGHT, turn=None)
mistake("hold-key-out-of-range", "raw-state motion.current_holdkey", keys(hold=2), hold=3)
mistake("stance-not-sent", "raw-state motion.current_style", keys(), style=None)
mistake("empty-slots-sent", "raw-state motion.flags", keys(turn=None), turn=0)
mistake("defaults-sent", "raw-state? motion.flags", keys(style=None), style=NON_COMBAT)
mistake("turn-speed-sent", "raw-state? motion.turn_speed", keys(turn=RIGHT, hold=2), turn_speed=1.5)
REPORTS = of(KEYS, POSITION, JUMP)
mistake("stamps-never-updated", "stale-stamp", REPORTS, control=first("control"),
        teleport=first("teleport"))
mistake("instance-zero", "stale-stamp instance_sequence", REPORTS, instance=0)
mistake("own-teleport-count", "stale-stamp teleport_sequence", REPORTS, teleport=counted)
mistake("order-always-zero", "sequence order_sequence", REPORTS, order=0)
mistake("contact-cleared", "contact contact", of(KEYS, POSITION), contact=0)
mistake("contact-cleared-in-keys", "contact contact", of(KEYS), contact=0)
MISTAKES["long-jump-always"] = described("contact standing_long_jump", always_charging)
mistake("cell-never-updated", "wrong-cell position.cell", placed,
        cell=lambda m, memory: m.cell & ~0xFF | memory.setdefault("cell", m.cell) & 0xFF
        if m.cell & 0xFFFF < 0x100 else m.cell)
mistake("cell-transposed", "wrong-cell position.cell",
        lambda m: placed(m) and m.cell & 0xFFFF < 0x100,
        cell=lambda m, _: m.cell & ~0xFF | (m.cell - 1 & 7) * 8 + (m.cell - 1 >> 3 & 7) + 1)
mistake("quaternion-too-long", "facing position.qw", placed, qw=lambda m, _: (m.qw or 0) * 1.4,
        qz=lambda m, _: (m.qz or 0) * 1.4)
mistake("jump-in-world-axes", "jump-launch velocity", of(JUMP),
        vx=lambda m, _: in_world_axes(m).real, vy=lambda m, _: in_world_axes(m).imag)
mistake("jump-axes-swapped", "jump-launch velocity", of(JUMP), vx=lambda m, _: m.vy,
        vy=lambda m, _: m.vx)
mistake("jump-straight-up", "jump-launch velocity", of(JUMP), vx=0.0, vy=0.0)
mistake("jump-height-as-speed", "jump-launch velocity.z", of(JUMP), vz=lambda m, _: m.vz**2 / 19.6)
mistake("extent-in-percent", "jump-launch extent", of(JUMP), extent=times("extent", 100))
mistake("jump-without-position", "jump-form? position", of(JUMP), has_place=False)
mistake("jump-downwards", "jump-launch velocity.z", of(JUMP), vz=times("vz", -1))
mistake("jump-backwards", "jump-launch velocity", of(JUMP), vy=times("vy", -1))
mistake("jump-at-unit-speed", "jump-launch velocity", lambda m: m.opcode == JUMP and launch(m),
        vx=lambda m, _: m.vx / abs(launch(m)), vy=lambda m, _: m.vy / abs(launch(m)))
mistake("extent-zero", "jump-launch", of(JUMP), extent=0.0)
mistake("jump-not-sent", "jump-form? name", of(JUMP, VECTOR))
mistake("landblock-for-cell", "wrong-cell position.cell", placed,
        cell=lambda m, _: m.cell & ~0xFFFF)
mistake("cell-from-zero", "wrong-cell position.cell", outdoors, cell=lambda m, _: m.cell - 1)
mistake("world-coordinates", "wrong-cell position.cell", outdoors,
        x=lambda m, _: m.x + 192 * (m.cell >> 24), y=lambda m, _: m.y + 192 * (m.cell >> 16 & 0xFF))
mistake("rotation-left-empty", "facing position.qw", placed, qw=0.0, qz=0.0)
mistake("w-last", "facing", placed, qw=0.0, qy=lambda m, _: m.qz, qz=lambda m, _: m.qw,
        flags=lambda m, _: (m.flags or 0) & ~0x78)
mistake("stamps-swapped", "stale-stamp", REPORTS, control=lambda m, _: m.teleport,
        teleport=lambda m, _: m.control)
mistake("stamps-one-ahead", "stale-stamp", REPORTS, force=lambda m, _: m.force + 1)
mistake("order-in-a-byte", "sequence order_sequence", REPORTS, order=lambda m, _: m.order % 8)
mistake("no-position-reports", "cadence silence", of(POSITION))

STATE = "relay-mismatch movement.state."
mistake("backstep-relayed-as-run", STATE + "forward_command", relay(backing), forward=7)
mistake("backstep-relayed-forwards", STATE + "forward_speed", relay(backing),
        forward_speed=times("forward_speed", -1))
mistake("run-relayed-as-walk", STATE + "forward_command", relay(lambda m: m.forward == 7),
        forward=5)
mistake("run-in-metres", STATE + "forward_speed", relay(lambda m: m.forward == 7),
        forward_speed=times("forward_speed", 4))
mistake("run-relayed-at-rate-1", STATE + "forward_speed",
        relay(lambda m: m.forward == 7), forward_speed=None)
mistake("sidestep-not-relayed", STATE + "sidestep_command", relay(), sidestep=None,
        sidestep_speed=None)
mistake("sidestep-too-fast", STATE + "sidestep_speed", relay(lambda m: m.sidestep),
        sidestep_speed=lambda m, _: math.copysign(3.3, m.sidestep_speed))
mistake("turn-not-relayed", STATE + "turn_command", relay(), turn=None, turn_speed=None)
mistake("turn-mirrored", STATE + "turn_speed", relay(lambda m: m.turn),
        turn_speed=times("turn_speed", -1))
mistake("turn-not-scaled", "relay-mismatch? movement.state.turn_speed", relay(lambda m: m.turn),
        turn_speed=lambda m, _: math.copysign(1, m.turn_speed or 1))
mistake("stance-not-relayed", STATE + "current_style", relay(lambda m: m.stance), style=None,
        stance=0x3D)
mistake("long-jump-not-relayed", "relay-mismatch movement.options", relay(),
        options=lambda m, _: m.options & ~2)
mistake("autonomous-flag-reversed", "relay-mismatch autonomous", of(MOTION),
        autonomous=lambda m, _: int(not m.autonomous))
mistake("grounded-flag-missing", "relay-mismatch contact", of(ECHO),
        flags=lambda m, _: m.flags & ~4)
mistake("airborne-at-rest", "relay-mismatch contact", of(ECHO), flags=lambda m, _: m.flags & ~4 | 1)
mistake("echo-too-high", "relay-mismatch position", of(ECHO), z=lambda m, _: m.z + 0.1)
mistake("echo-far-too-high", "relay-mismatch", of(ECHO), z=lambda m, _: m.z + 30)
mistake("echo-mirrored", "relay-mismatch position.heading", of(ECHO), qz=lambda m, _: -(m.qz or 0))
mistake("echo-in-first-cell", "relay-mismatch position.cell",
        lambda m: m.opcode == ECHO and m.cell & 0xFFFF < 0x100,
        cell=lambda m, _: m.cell & ~0xFF | 1)
mistake("echo-one-behind", "relay-mismatch position", of(ECHO),
        **{name: previous(name) for name in ("cell", "x", "y", "z", "qw", "qz")})
mistake("every-echo-forced", "relay-mismatch force_position_sequence", of(ECHO),
        force=raised("force"))
MISTAKES["jump-relayed-in-body-axes"] = described("relay-mismatch velocity", in_body_axes)
mistake("jump-relayed-too-high", "relay-mismatch velocity", of(VECTOR), vz=times("vz", 1.5))
mistake("motion-sequence-stuck", "sequence movement_sequence", of(MOTION),
        sequence=first("sequence"))
mistake("position-sequence-stuck", "sequence position_sequence", of(ECHO),
        sequence=first("sequence"))
mistake("motion-sequence-counts-down", "sequence movement_sequence", of(MOTION),
        sequence=lambda m, _: -m.sequence & 0xFFFF)
mistake("motion-sequence-in-a-byte", "sequence movement_sequence", of(MOTION),
        sequence=lambda m, _: m.sequence + 230 & 0xFF)
mistake("vector-sequence-stuck", "sequence vector_sequence", of(VECTOR), sequence=first("sequence"))
mistake("velocity-as-omega", "relay-mismatch omega", of(VECTOR), ox=lambda m, _: m.vz)
mistake("motion-of-no-instance", "relay-mismatch instance_sequence", of(MOTION), instance=0)
mistake("echo-of-no-instance", "relay-mismatch instance_sequence", of(ECHO), instance=0)
mistake("relays-raise-control", "relay-mismatch? server_control_sequence", relay(),
        control=raised("control"))
mistake("control-never-raised", "sequence? server_control_sequence",
        of(MOTION, KEYS, POSITION, JUMP), control=0)
mistake("left-not-interpreted", STATE + "turn_command", relay(lambda m: (m.turn_speed or 0) < 0),
        turn=LEFT & 0xFFFF, turn_speed=times("turn_speed", -1))
mistake("backing-not-interpreted", STATE + "forward_command", relay(backing), forward=BACK & 0xFFFF,
        forward_speed=None)
mistake("backing-at-full-speed", "relay-mismatch? movement.state.forward_speed", relay(backing),
        forward_speed=times("forward_speed", 1 / 0.65))
mistake("sidestep-at-unit-speed", STATE + "sidestep_speed", relay(lambda m: m.sidestep),
        sidestep_speed=lambda m, _: math.copysign(1, m.sidestep_speed))
mistake("walk-relayed-as-run", STATE + "forward_command",
        relay(lambda m: m.forward == 5 and not backing(m)), forward=7)
mistake("relay-one-behind", "relay-mismatch", relay(), **{name: previous(name) for name in RELAYED})
mistake("echo-in-whole-metres", "relay-mismatch position", of(ECHO), x=lambda m, _: round(m.x),
        y=lambda m, _: round(m.y))
mistake("echo-facing-north", "relay-mismatch position.heading", of(ECHO), qw=1.0, qz=0.0,
        flags=lambda m, _: m.flags & ~8)
mistake("echo-in-no-cell", "relay-mismatch position.cell", of(ECHO), cell=0)
mistake("every-echo-a-teleport", "relay-mismatch teleport_sequence", of(ECHO),
        teleport=raised("teleport"))
mistake("stops-not-relayed", "missing-relay? name", relay(lambda m: not m.flags & 0x7E))
mistake("jump-not-relayed", "missing-relay? name", of(VECTOR))
mistake("no-echoes", "missing-relay? name", of(ECHO))
mistake("no-relays", "missing-relay? name", relay())
mistake("relayed-of-another", "missing-relay? name", relay(), object=lambda m, _: m.object + 7)
