"""A game client and a game server on real sockets, which check everything that they receive.

They are written from the protocol, and share nothing with acscope's connection code. They are
stricter than the game: each datagram must have exactly the key that its number gives.
"""

import itertools
import random
import select
import struct
import time

import captures
import live_rig

RETRANSMISSION, KEYED, FRAGMENTS, REQUEST, ACK, DISCONNECT = 1, 2, 4, 0x1000, 0x4000, 0x8000
LOGIN, CONNECT_REQUEST, CONNECT_RESPONSE = 0x10000, 0x40000, 0x80000
TIME_SYNC, ECHO_REQUEST, ECHO_RESPONSE = 0x1000000, 0x2000000, 0x4000000
OPTION_SIZES = {0x100: 8, 0x800: 32, REQUEST: None, 0x2000: None, ACK: 4, DISCONNECT: 0, LOGIN: -1,
                0x20000: 8, CONNECT_REQUEST: 32, CONNECT_RESPONSE: 8, 0x400000: 8, TIME_SYNC: 8,
                ECHO_REQUEST: 4, ECHO_RESPONSE: 8, 0x8000000: 6}

ACTION, EVENT = 0xF7B1, 0xF7B0
INTERROGATION, INTERROGATION_RESPONSE, DDD_END, CHARACTER_LIST = 0xF7E5, 0xF7E6, 0xF7EA, 0xF658
ENTER_REQUEST, SERVER_READY, ENTER_WORLD, LOG_OFF = 0xF7C8, 0xF7DF, 0xF657, 0xF653
PLAYER_CREATE, CREATE_OBJECT, TELEPORT = 0xF746, 0xF745, 0xF751
LOGIN_COMPLETE, TALK, DESCRIPTION = 0xA1, 0x15, 0x13
MASK = 2**32 - 1


def words(*values):
    return struct.pack(f"<{len(values)}I", *values)


def word(data, at=0):
    return struct.unpack_from("<I", data, at)[0]


def opcode(message):
    """That of the action or event, for those."""
    return word(message, {ACTION: 8, EVENT: 12}.get(word(message), 0))


def isaac(seed):
    """The keys of one direction."""
    memory, mixed = [0] * 256, [0x9E3779B9] * 8

    def mix():
        for i, shift in enumerate((11, -2, 8, -16, 10, -4, 8, -9)):
            after = mixed[(i + 1) % 8]
            mixed[i] ^= (after << shift if shift > 0 else after >> -shift) & MASK
            mixed[(i + 3) % 8] = (mixed[(i + 3) % 8] + mixed[i]) & MASK
            mixed[(i + 1) % 8] = (after + mixed[(i + 2) % 8]) & MASK

    for _ in range(4):
        mix()
    for at in list(range(0, 256, 8)) * 2:
        mixed[:] = [(each + old) & MASK for each, old in zip(mixed, memory[at:at + 8])]
        mix()
        memory[at:at + 8] = mixed
    a = b = seed
    for c in itertools.count(seed + 1):
        b, block = (b + c) & MASK, []
        for i, old in enumerate(memory):
            a ^= (a << 13, a >> 6, a << 2, a >> 16)[i % 4] & MASK
            a = (a + memory[(i + 128) % 256]) & MASK
            memory[i] = new = (memory[old >> 2 & 255] + a + b) & MASK
            b = (memory[new >> 10 & 255] + old) & MASK
            block.append(b)
        yield from reversed(block)


class Packet:
    def __init__(self, data):
        self.sequence, self.flags, _, _, _, size, _ = struct.unpack_from("<IIIHHHH", data)
        assert size == len(data) - 20, "the header's size is wrong"
        self.options, self.pieces, at = {}, [], 20
        for flag, size in OPTION_SIZES.items():
            if self.flags & flag:
                size = 4 + 4 * word(data, at) if size is None else size % (len(data) - at + 1)
                self.options[flag] = data[at:at + size]
                at += size
        self.key = captures.key_of(data, at - 20)
        while at < len(data):
            number, _, count, size, index, _ = struct.unpack_from("<IIHHHH", data, at)
            self.pieces.append((number, index, count, data[at + 16:at + size]))
            at += size


class Joiner:
    """Messages by their numbers, from fragments in any order."""

    def __init__(self):
        self.parts = {}

    def add(self, packet):
        for number, index, count, data in packet.pieces:
            parts = self.parts.setdefault(number, {})
            parts[index] = data
            if len(parts) == count:
                yield number, b"".join(parts[i] for i in range(count))


def recorded_messages(datagrams):
    """One sender's messages, in the order in which they became whole."""
    joiner = Joiner()
    return list(dict(each for data in datagrams for each in joiner.add(Packet(data))).values())


class Peer:
    """`messages` gathers what has come, in order, and `arrivals` when. `loss` is for each way."""

    def __init__(self, sockets, first_in, loss, seed):
        self.sockets, self.loss, self.chance = sockets, loss, random.Random(seed)
        self.messages, self.arrivals, self.packets = [], [], []
        self.is_open = self.has_left = False
        self.lost = self.resent = self.retry_due = 0
        self.first_in, self.next_out = first_in, 1 - first_in
        self.sent, self.held, self.joiner = {}, {}, Joiner()
        self.taken = self.known = 1

    def close(self):
        for each in self.sockets:
            each.close()

    def set_keys(self, own_seed, other_seed):
        self.own_keys, self.other_keys, self.expected = isaac(own_seed), isaac(other_seed), []

    def loses(self):
        is_lost = self.chance.random() < self.loss
        self.lost += is_lost
        return is_lost

    def send_bare(self, flag, option=b""):
        self.transmit(captures.packet(len(self.sent) + 1 if self.is_open else 0, flag, option))

    def send_keyed(self, flag=0, option=b"", pieces=()):
        sequence = len(self.sent) + 2
        self.sent[sequence] = flag, option, pieces, next(self.own_keys)
        self.transmit(captures.packet(sequence, *self.sent[sequence]))

    def send(self, message):
        for piece in captures.fragments(self.next_out, bytes(message)):
            self.send_keyed(pieces=[piece])
        self.next_out += 1

    def take(self, packet):
        self.has_left |= DISCONNECT in packet.options
        asked = packet.options.get(REQUEST, b"")
        for sequence in (word(asked, at) for at in range(4, len(asked), 4)):
            flag, *rest = self.sent[sequence]
            self.transmit(captures.packet(sequence, flag | RETRANSMISSION, *rest))
        self.known = max(self.known, packet.sequence)
        self.resent += packet.flags & RETRANSMISSION
        if not packet.flags & KEYED:
            assert packet.key == 0 and not packet.pieces, "an unkeyed datagram is wrong"
            return
        self.expected += itertools.islice(self.other_keys, self.known - 1 - len(self.expected))
        assert packet.key == self.expected[packet.sequence - 2], f"{packet.sequence}: wrong key"
        self.held[packet.sequence] = packet
        while self.taken + 1 in self.held:
            self.taken += 1
            for number, message in self.joiner.add(self.held[self.taken]):
                assert number == self.first_in + len(self.messages), f"message {number}: a gap"
                self.messages.append(message)
                self.arrivals.append(time.monotonic())
                self.answer(message)

    def retry(self):
        missing = [each for each in range(self.taken + 1, self.known + 1) if each not in self.held]
        if missing:
            self.send_bare(REQUEST, words(len(missing[:100]), *missing[:100]))
        self.send_bare(ACK, words(self.taken))

    def step(self):
        if time.monotonic() >= self.retry_due:
            self.retry_due = time.monotonic() + 0.05
            self.retry()
        for sock in select.select(self.sockets, [], [], 0.01)[0]:
            data, sender = sock.recvfrom(65535)
            if not self.loses():
                self.packets.append(Packet(data))
                self.receive(self.packets[-1], self.sockets.index(sock), sender)

    def run_until(self, condition):
        deadline = time.monotonic() + live_rig.PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"gave up after {self.messages[-3:]}"
            self.step()

    def run_for(self, seconds):
        end = time.monotonic() + seconds
        self.run_until(lambda: time.monotonic() >= end)

    def opcodes(self):
        return [opcode(each) for each in self.messages]

    def all_of(self, wanted):
        return [each for each in self.messages if opcode(each) == wanted]

    def options(self, flag):
        return [each.options[flag] for each in self.packets if flag in each.options]

    def check_order_numbers(self):
        numbers = [word(each, 4 if word(each) == ACTION else 8) for each in self.messages
                   if word(each) in (ACTION, EVENT)]
        assert numbers == list(range(1, len(numbers) + 1)), f"order numbers: {numbers}"


class Client(Peer):
    """Enters the world as the first character. It withholds the opcodes in `shy_of`."""

    def __init__(self, port, loss=0.0, seed=1, shy_of=(), host="127.0.0.1"):
        super().__init__([live_rig.udp_socket(host)], 0, loss, seed)
        self.port, self.shy_of, self.cookie = port, set(shy_of), None
        self.withheld, self.order, self.player, self.character = [], 0, None, None

    def transmit(self, data):
        offset = word(data, 4) == CONNECT_RESPONSE
        if not self.loses():
            self.sockets[0].sendto(data, ("127.0.0.1", self.port + offset))

    def retry(self):
        if self.is_open:
            super().retry()
        elif self.cookie:
            self.send_bare(CONNECT_RESPONSE, self.cookie)
        else:
            self.transmit(captures.login("Anyone", "anything"))

    def receive(self, packet, _, sender):
        offer = packet.options.get(CONNECT_REQUEST)
        assert sender[1] == self.port + (not offer), "it came from the wrong port"
        if offer and not self.cookie:
            self.cookie = offer[8:16]
            self.set_keys(word(offer, 24), word(offer, 20))
        elif not offer:
            self.is_open = True
            self.take(packet)

    def say(self, message):
        if opcode(message) in self.shy_of:
            self.withheld.append(message)
        else:
            self.send(message)

    def act(self, kind, body=b""):
        self.order += 1
        self.say(captures.action(kind, body, self.order))

    def speak_up(self):
        """Sends what it has withheld so far."""
        while self.withheld:
            self.send(self.withheld.pop(0))

    def answer(self, message):
        kind = word(message)
        if kind == INTERROGATION:
            self.say(words(INTERROGATION_RESPONSE, 1, 0))
        elif kind == CHARACTER_LIST and not self.character:
            self.character = word(message, 12)
            self.say(words(ENTER_REQUEST))
        elif kind == SERVER_READY:
            self.say(words(ENTER_WORLD, self.character) + captures.str16("anyone"))
        elif kind == PLAYER_CREATE:
            self.player = word(message, 4)
        elif kind == TELEPORT or (kind == CREATE_OBJECT and word(message, 4) == self.player):
            self.act(LOGIN_COMPLETE)


def character_list(account, characters):
    listed = b"".join(words(identity) + captures.str16(name) + words(0)
                      for identity, name in characters.items())
    return (words(CHARACTER_LIST, 0, len(characters)) + listed + words(0, 11)
            + captures.str16(account) + words(1, 1))


class Server(Peer):
    """Serves one client as ACE does: it lowercases the account, and does not survive a repeated
    login. `world(character)` gives what follows PlayerCreate. `replies` has functions by opcode,
    which return messages in place of its own; that for LOGIN gives the first ones."""

    CHARACTERS = {0x50000777: "First", 0x50000778: "+Second"}

    def __init__(self, world, loss=0.0, seed=1, replies=None, login_delay=0.0):
        ports = live_rig.Server()
        super().__init__(ports.sockets, 1, loss, seed)
        self.address, self.client, self.logins = ports.address, None, []
        self.login_delay, self.offer_due = login_delay, None
        self.cookie = self.chance.randbytes(8)
        self.seeds = self.chance.getrandbits(32), self.chance.getrandbits(32)
        self.set_keys(*self.seeds)
        self.replies = {
            LOGIN: lambda _: [self.lobby(), words(INTERROGATION, 1, 1, 1, 0)],
            INTERROGATION_RESPONSE: lambda _: [words(DDD_END)],
            ENTER_REQUEST: lambda _: [words(SERVER_READY)],
            ENTER_WORLD: lambda asked: self.admit(asked) + world(word(asked, 4)),
            LOG_OFF: lambda _: [words(LOG_OFF), self.lobby()],
            **(replies or {}),
        }

    def lobby(self):
        return character_list(self.account, self.CHARACTERS)

    def admit(self, asked):
        assert word(asked, 4) in self.CHARACTERS and asked[8:] == captures.str16(self.account)
        return [words(PLAYER_CREATE, word(asked, 4))]

    def transmit(self, data):
        if not self.loses():
            self.sockets[word(data, 4) != CONNECT_REQUEST].sendto(data, self.client)

    def retry(self):
        if self.is_open:
            super().retry()
        elif self.offer_due and time.monotonic() >= self.offer_due:
            self.send_bare(CONNECT_REQUEST, bytes(8) + self.cookie + words(1, *self.seeds, 0))

    def take_login(self, login, sender):
        assert not self.logins, "ACE aborts a session whose login it sees twice"
        self.logins.append(login)
        length = struct.unpack_from("<H", login, 24)[0]
        self.account = login[26:26 + length].decode("cp1252").lower()
        self.client, self.offer_due = sender, time.monotonic() + self.login_delay

    def receive(self, packet, offset, sender):
        assert offset == (CONNECT_RESPONSE in packet.options), "it came to the wrong port"
        assert self.client in (None, sender), "the client changed its port"
        if LOGIN in packet.options:
            self.take_login(packet.options[LOGIN], sender)
        elif offset == 0:
            self.take(packet)
        elif not self.is_open:
            assert packet.options[CONNECT_RESPONSE] == self.cookie
            self.is_open = True
            self.answer(words(LOGIN))

    def answer(self, message):
        for reply in self.replies.get(opcode(message), lambda _: [])(message):
            self.send(reply)
