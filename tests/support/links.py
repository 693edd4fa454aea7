"""Re-times recorded datagrams as a real link would. Each function takes the datagrams and a seeded
random.Random, and gives them as the capture would then hold them.

    for name, link in links.LINKS.items():
        compare(link(datagrams, random.Random(seed)))
"""

import struct

import captures

RETRANSMISSION = 0x1


def is_from_client(datagram):
    return 9000 <= datagram.destination[1] < 9100


def at(datagram, seconds_later):
    return datagram._replace(time=datagram.time + round(seconds_later * 1e6))


def by_time(datagrams):
    return sorted(datagrams, key=lambda each: each.time)


def in_file_order(datagrams):
    """No datagram overtakes another: each waits for the one before."""
    kept, latest = [], 0
    for each in datagrams:
        latest = max(latest, each.time)
        kept.append(each._replace(time=latest))
    return kept


def jitter(seconds, overtaking):
    """Each datagram is held up by anything from nothing to `seconds`."""
    def link(datagrams, chance):
        late = [at(each, chance.uniform(0, seconds)) for each in datagrams]
        return by_time(late) if overtaking else in_file_order(late)
    return link


def stalls(datagrams, chance):
    """About every 5 s nothing passes for 0.3 to 1 s, and then all of it at once."""
    held, begins, ends = [], 0, datagrams[0].time - round(chance.uniform(0, 4) * 1e6)
    for each in datagrams:
        while each.time >= ends:
            begins = ends + round(chance.uniform(3, 5.7) * 1e6)
            ends = begins + round(chance.uniform(0.3, 1) * 1e6)
        held.append(each._replace(time=ends + len(held) % 100) if each.time >= begins else each)
    return in_file_order(held)


def resent(datagram):
    """With the retransmission flag, which the header's part of the checksum covers."""
    def header_sum(flags):
        return captures.hash32(datagram.payload[:4] + struct.pack("<II", flags, 0xBADD70DD)
                               + datagram.payload[12:20])

    flags, checksum = struct.unpack_from("<II", datagram.payload, 4)
    checksum += header_sum(flags | RETRANSMISSION) - header_sum(flags)
    return datagram._replace(payload=datagram.payload[:4] + struct.pack(
        "<II", flags | RETRANSMISSION, checksum % 2**32) + datagram.payload[12:])


def loss(datagrams, chance):
    """2% are lost, and sent again a round trip after the next datagram that way shows the gap."""
    passed, missing = [], {}
    for each in datagrams:
        way = each.source[0], each.destination[0]
        if chance.random() < 0.02 and each.payload[4] & 0x4:
            missing.setdefault(way, []).append(each)
            continue
        passed.append(each)
        passed += [at(resent(lost)._replace(time=each.time), chance.uniform(0.05, 0.3))
                   for lost in missing.pop(way, [])]
    return by_time(passed)


def wifi(datagrams, chance):
    return stalls(loss(jitter(0.15, True)(datagrams, chance), chance), chance)


def ten_frames(datagrams, chance):
    """Everything waits for the next frame of a client that draws about ten a second."""
    frame, framed = datagrams[0].time, []
    for each in datagrams:
        while frame < each.time:
            frame += round(chance.uniform(0.095, 0.105) * 1e6)
        framed.append(each._replace(time=frame))
    return framed


def whole_seconds(datagrams, chance):
    phase = chance.randrange(10**6)
    return [each._replace(time=(each.time + phase) // 10**6 * 10**6) for each in datagrams]


LINKS = {"jitter": jitter(0.15, False), "overtaking": jitter(0.15, True), "stalls": stalls,
         "loss": loss, "wifi": wifi, "ten-frames": ten_frames, "whole-seconds": whole_seconds}
