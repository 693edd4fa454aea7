"""Mistakes that a client can make in its positions, planted throughout recorded play.

Each takes a list of play.Message, may change them, and gives the new list.
"""

import dataclasses
import math
import struct

import captures
import play

OPTIONAL_SIZES = {0x100: 8, 0x200: 16, 0x800: 32, 0x4000: 4, 0x20000: 8, 0x40000: 32, 0x80000: 8,
                  0x100000: 8, 0x200000: 8, 0x400000: 8, 0x1000000: 8, 0x2000000: 4, 0x4000000: 8,
                  0x8000000: 6}
VECTOR_UPDATE = 0xF74E
SLOTS = ("forward", "sidestep", "turn")


def messages_of(path):
    return messages_in(captures.read_pcap(path.read_bytes()))


def messages_in(datagrams):
    """The messages of any datagrams, as if they had all come over one connection."""
    messages, pieces = [], {}
    for each in datagrams:
        data, flags = each.payload, struct.unpack_from("<I", each.payload, 4)[0]
        at = 20 + sum(size for bit, size in OPTIONAL_SIZES.items() if flags & bit)
        while flags & 0x3005 == 0x4 and at < len(data):
            number, _, count, size, index = struct.unpack_from("<IIHHH", data, at)
            parts = pieces.setdefault((each.source, each.destination, number, count), {})
            parts[index], at = data[at + 16:at + size], at + size
            if len(parts) == count:
                messages.append(play.Message(
                    (each.time - datagrams[0].time) / 1e6, 9000 <= each.destination[1] < 9100,
                    bytearray(b"".join(parts.pop(index) for index in range(count)))))
    return [each for each in messages if not each.to_server or each.data[:2] == b"\xb1\xf7"]


def placed(messages):
    """The reports that have a position, which the short form of Jump does not."""
    return [each for each in play.reports(messages)
            if each.opcode != play.JUMP or len(each.data) > 60]


def reposed(change):
    """change(pose, report) gives each report's new pose. The server's echoes follow."""
    def plant(messages):
        echoes, reports = {}, set(map(id, placed(messages)))
        for each in messages:
            if id(each) in reports:
                key = bytes(each.data[each.pose_at:each.pose_at + 16])
                each.pose = change(each.pose, each)
                echoes[key] = each.pose
            elif not each.to_server and each.opcode == play.UPDATE_POSITION:
                play.follow_echo(each, echoes)
        return messages
    return plant


def unanswered(messages, reports):
    """Leaves out the server's relay of each of these reports, which would no longer suit it."""
    relays = {play.JUMP: VECTOR_UPDATE, play.MOVE_TO_STATE: play.UPDATE_MOTION}
    waiting, kept = [], []
    reports = set(map(id, reports))
    for each in messages:
        if each.is_report and each.opcode in relays:
            waiting.append(each)
        elif not each.to_server and each.data[7:8] == b"\x50" and (
                each.opcode != play.UPDATE_MOTION or each.data[14]):
            waiting = [report for report in waiting if each.t - report.t < 0.5]
            answered = [report for report in waiting if relays[report.opcode] == each.opcode]
            if answered:
                waiting.remove(answered[0])
            if any(id(report) in reports for report in answered):
                continue
        kept.append(each)
    return kept


def jumps(messages):
    return [each for each in play.reports(messages) if each.opcode == play.JUMP]


def heading(change):
    turn = reposed(lambda pose, _: dataclasses.replace(pose, heading=change(pose.heading % 360)))
    return lambda messages: unanswered(turn(messages), jumps(messages))


def travel(step=None, turn=None):
    def plant(messages):
        whole = set(map(id, placed(messages)))
        play.plant([each for each in messages if not each.is_report or id(each) in whole],
                   0, math.inf, step, turn)
        return unanswered(messages, jumps(messages) if turn else [])
    return plant


def raw_of(report):
    """A MoveToState's fields by name, as words, and the offset at which they end."""
    flags = struct.unpack_from("<I", report.data, 12)[0]
    names = [name for bit, name in enumerate(play.RAW_FIELDS) if flags >> bit & 1]
    return dict(zip(names, struct.unpack_from(f"<{len(names)}I", report.data, 16)))


def key_reports(messages):
    return [each for each in play.reports(messages) if each.opcode == play.MOVE_TO_STATE]


def rekeyed(change):
    """change(raw) edits each MoveToState's fields."""
    def plant(messages):
        changed = []
        for report in key_reports(messages):
            raw = raw_of(report)
            end = 16 + 4 * len(raw)
            change(raw)
            changed += [report] * (raw != raw_of(report))
            flags = struct.unpack_from("<I", report.data, 12)[0] & ~0x7FF
            flags |= sum(1 << bit for bit, name in enumerate(play.RAW_FIELDS) if name in raw)
            report.data[12:end] = struct.pack(
                f"<{len(raw) + 1}I", flags, *(raw[name] for name in play.RAW_FIELDS if name in raw))
        return unanswered(messages, changed)
    return plant


def omitted(slot):
    return rekeyed(lambda raw: [raw.pop(name) for name in list(raw) if name.startswith(slot)])


def swapped(slot, first, second):
    other = {play.COMMANDS[first]: play.COMMANDS[second],
             play.COMMANDS[second]: play.COMMANDS[first]}
    return rekeyed(lambda raw: raw.get(slot) in other and raw.update({slot: other[raw[slot]]}))


def unsent(is_dropped, as_position=True):
    """is_dropped(before, after) is given the slots that are down, as sets. A position report takes
    the place of the MoveToState, or nothing does."""
    def plant(messages):
        before, dropped = set(), []
        for report in key_reports(messages):
            after = set(SLOTS) & set(raw_of(report))
            if is_dropped(before, after):
                dropped.append(report)
            before = after
        messages = unanswered(messages, dropped)
        places = {bytes(report.data[report.pose_at:][:16]): report.t for report in dropped}
        for report in dropped:
            report.data = play.position(0, report.pose, report.data[-12:-4]).data
        if not as_position:
            gone = set(map(id, dropped))
            messages = [each for each in messages if id(each) not in gone and not (
                0 <= each.t - places.get(bytes(each.data[12:28]), math.inf) < 0.5
                and not each.to_server)]
        return play.in_order(messages)
    return plant


def leaping(metres, every):
    """Jumps to the east now and then."""
    def plant(messages):
        first = placed(messages)[1].t
        return reposed(lambda pose, report: pose.moved(
            metres * math.ceil((report.t - first) / every)))(messages)
    return plant


def stale(messages):
    """Each report has the place of the one before."""
    places = [placed(messages)[0].pose]

    def change(pose, _):
        places.append(pose)
        return dataclasses.replace(places[-2], heading=pose.heading)
    return reposed(change)(messages)


def frozen(messages):
    first = placed(messages)[1].pose
    return reposed(lambda pose, _: dataclasses.replace(first, heading=pose.heading))(messages)


def in_own_axes(change):
    """change(right, ahead) gives each span's new travel, as the same two parts."""
    def step(moved, ahead, _):
        own = moved / ahead
        right, forward = change(-own.imag, own.real)
        return complex(forward, -right) * ahead
    return travel(step)


def scaled(factor):
    return travel(lambda moved, *_: moved * factor)


# Each with the kind of fault that it should give, or None if any will do.
MISTAKES = {
    "mirrored": (heading(lambda degrees: -degrees), "facing"),
    "turned-90": (heading(lambda degrees: degrees + 90), "facing"),
    "turned-180": (heading(lambda degrees: degrees + 180), "facing"),
    "turned-35": (heading(lambda degrees: degrees - 35), "facing"),
    "axes-swapped": (heading(lambda degrees: 90 - degrees), "facing"),
    "angle-not-halved": (heading(lambda degrees: 2 * degrees + 60), "facing"),
    "heading-frozen": (heading(lambda _: 130), "facing"),
    "slow": (scaled(0.75), "speed-mismatch"),
    "fast": (scaled(1.2), "speed-mismatch"),
    "feet": (scaled(3.28), "speed-mismatch"),
    "turns-fast": (travel(turn=lambda degrees: degrees * 1.25), "speed-mismatch"),
    "turn-swapped": (swapped("turn", "TurnLeft", "TurnRight"), "speed-mismatch"),
    "sidestep-swapped": (swapped("sidestep", "SideStepLeft", "SideStepRight"), "speed-mismatch"),
    "run-key-omitted": (omitted("hold"), "speed-mismatch"),
    "sidestep-omitted": (omitted("sidestep"), "undeclared-sidestep"),
    "forward-omitted": (omitted("forward"), "unsent-key"),
    "stop-dropped": (unsent(lambda before, after: before == {"forward"} and not after, False),
                     "unsent-key"),
    "stops-dropped": (unsent(lambda before, after: before and not after, False), "unsent-key"),
    "stop-unsent": (unsent(lambda before, after: before and not after), "unsent-key"),
    "releases-unsent": (unsent(lambda before, after: after < before), "unsent-key"),
    "turns-slow": (travel(turn=lambda degrees: degrees / 1.5), "speed-mismatch"),
    "crawls": (scaled(0.25), "speed-mismatch"),
    "backs-fast": (in_own_axes(lambda right, ahead: (right, ahead / 0.65 if ahead < 0 else ahead)),
                   "speed-mismatch"),
    "y-negated": (travel(lambda moved, *_: moved.conjugate()), "facing"),
    "x-and-y-swapped": (travel(lambda moved, *_: 1j * moved.conjugate()), "facing"),
    "stale": (stale, None),
    "frozen": (frozen, "unexplained"),
    "leaps": (leaping(25, 20), "unexplained"),
    "climbs": (reposed(lambda pose, report: pose.moved(0j, rise=2 * report.t)), "unexplained"),
}
