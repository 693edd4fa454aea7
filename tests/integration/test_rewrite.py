"""--rewrite, held against a receiver that is written here, apart from acscope's own transport."""

import collections
import random
import struct

import captures
import harness
import live_rig

SIDESTEP = ("name == MoveToState && motion.forward_command -> "
            "motion.sidestep_command = SideStepRight")
NO_JUMPS = "name == Jump -> drop"
PLACE = struct.pack("<I7f", 0xA9B40019, 8, 7.5, 94, 1, 0, 0, 0)
STAMPS = struct.pack("<4H", 1, 0, 0, 0)
REQUEST_RETRANSMIT = 0x1000


def keys(order, sidestep=False):
    state = struct.pack("<III", 0x25 if sidestep else 0x05, 2, 0x45000005)
    state += struct.pack("<I", 0x6500000F) if sidestep else b""
    return captures.action(0xF61C, state + PLACE + STAMPS + struct.pack("<I", 1), order)


def jump(order):
    return captures.action(0xF61B, struct.pack("<4f", 1, 0, 0, 5) + PLACE + STAMPS, order)


def talk(order, words):
    return captures.action(0x15, captures.str16(words), order)


def session(count, seed=1):
    """What a client sends, and what should come of it under SIDESTEP and NO_JUMPS."""
    dice, sent, wanted = random.Random(seed), [], []
    for order in range(1, count + 1):
        kind, kept = dice.choice("kkjpt"), len(wanted) + 1
        if kind == "j":
            sent.append(jump(order))
        elif kind == "k":
            sent.append(keys(order))
            wanted.append(keys(kept, sidestep=True))
        elif kind == "p":
            sent.append(captures.position_report(9, order))
            wanted.append(captures.position_report(9, kept))
        else:
            sent.append(talk(order, "x" * 1000))
            wanted.append(talk(kept, "x" * 1000))
    return sent, wanted


def key_for(sequence):
    return random.Random(sequence).randrange(1, 2**32)


def carry(messages, seed=1):
    """The pieces of each datagram, by its sequence. Short messages sometimes share one."""
    dice, loads = random.Random(seed), []
    for number, message in enumerate(messages, 1):
        for piece in captures.fragments(number, message, queue=3):
            if loads and sum(map(len, loads[-1])) + len(piece) <= 464 and dice.random() < 0.4:
                loads[-1].append(piece)
            else:
                loads.append([piece])
    return dict(enumerate(loads, 2))


def datagram(loads, sequence, flags=0):
    return captures.packet(sequence, flags, pieces=loads[sequence], key=key_for(sequence))


class Receiver:
    """Checks keys, and gives messages only in the order of their numbers, as ACE does."""

    def __init__(self, case):
        self.case, self.seen, self.pieces = case, {}, {}

    def take(self, payload):
        sequence, flags, _, _, _, size, _ = struct.unpack_from("<IIIHHHH", payload)
        if not flags & captures.KEYED:
            return
        self.case.assertEqual(size, len(payload) - 20)
        self.case.assertEqual(captures.key_of(payload), key_for(sequence))
        self.case.assertEqual(self.seen.setdefault(sequence, payload[20:]), payload[20:])
        at = 20
        while at < len(payload):
            number, _, count, size, index, _ = struct.unpack_from("<IIHHHH", payload, at)
            self.case.assertLessEqual(size, 464)
            self.pieces.setdefault(number, [None] * count)[index] = payload[at + 16:at + size]
            at += size

    def messages(self):
        whole = []
        while None not in self.pieces.get(len(whole) + 1, [None]):
            whole.append(b"".join(self.pieces[len(whole) + 1]))
        return whole


class Convert(harness.Case):
    def rewrite(self, payloads, *rules, to_server=True):
        talking = captures.Conversation()
        for payload in payloads:
            talking.send_raw(to_server, payload)
        (self.folder / "in.pcap").write_bytes(captures.pcap(talking.datagrams))
        options = [word for rule in rules for word in ("--rewrite", rule)]
        self.done = harness.run("convert", "in.pcap", "out.pcap", "--force", *options,
                                cwd=self.folder)
        frames = captures.read_pcap((self.folder / "out.pcap").read_bytes())
        self.assertEqual([each.time for each in frames], [each.time for each in talking.datagrams])
        receiver = Receiver(self)
        for frame in frames:
            receiver.take(frame.payload)
        return receiver.messages()

    def rewrite_messages(self, messages, *rules, **options):
        loads = carry(messages)
        return self.rewrite([datagram(loads, each) for each in loads], *rules, **options)

    def rewrite_unkeyed(self, messages, *options):
        talking = captures.Conversation()
        for number, message in enumerate(messages, 1):
            talking.send_raw(True, captures.packet(number + 1,
                                                   pieces=captures.fragments(number, message)))
        (self.folder / "in.pcap").write_bytes(captures.pcap(talking.datagrams))
        harness.run("convert", "in.pcap", "out.pcap", *options, cwd=self.folder)

    def test_a_field_is_added_and_jumps_are_dropped_through_reordering_and_resending(self):
        sent, wanted = session(200)
        loads = carry(sent)
        order = sorted(loads, key=lambda each: each + random.Random(each).uniform(0, 6))
        payloads = [datagram(loads, each) for each in order]
        payloads += [datagram(loads, each, captures.RETRANSMISSION) for each in order[::7]]
        self.assertEqual(self.rewrite(payloads, SIDESTEP, NO_JUMPS), wanted)
        self.assertIn(f"dropped {len(sent) - len(wanted)} of", self.done.stderr)

    def test_the_timeline_says_what_was_changed_and_from_what(self):
        self.rewrite_messages([keys(1), jump(2)], SIDESTEP, NO_JUMPS)
        markers = harness.jsonl("replay", self.folder / "out.pcap", kind="marker")
        self.assertEqual([marker["note"] for marker in markers], [
            "rewrite: MoveToState; motion.sidestep_command from none to SideStepRight",
            "rewrite: Jump; dropped"])

    def test_none_removes_a_field_and_its_flag(self):
        self.assertEqual(self.rewrite_messages(
            [keys(1, sidestep=True), jump(2)],
            "name == MoveToState -> motion.sidestep_command=none",
            "name == Jump -> position = none"),
            [keys(1), captures.action(0xF61B, struct.pack("<4f", 1, 0, 0, 5) + STAMPS, 2)])

    def test_a_text_may_grow_or_shrink_across_pieces(self):
        for before, after in (10, 500), (1000, 3), (440, 900), (900, 900):
            with self.subTest(before=before, after=after):
                got = self.rewrite_messages([talk(1, "a" * before), jump(2)],
                                            f"name == Talk -> text = 'é{'b' * (after - 1)}'")
                self.assertEqual(got, [talk(1, "é" + "b" * (after - 1)), jump(2)])

    def test_a_rule_that_cannot_be_kept_to_is_told_of(self):
        sent = [talk(1, "a")]
        self.assertEqual(self.rewrite_messages(sent, f"name == Talk -> text = {'b' * 900}",
                                               NO_JUMPS), sent)
        self.assertIn("could not be kept to", self.done.stderr)
        self.assertIn("rule 2 matched no message", self.done.stderr)

    def test_turbines_updates_that_share_a_sequence_are_each_changed(self):
        def updates(*words):
            return [struct.pack("<IIHHHHI", 605501, 0x831A0000 + stamp, 1, 28, 0, 9, 0xF7E0) +
                    captures.str16(word) + bytes(4) for stamp, word in words]

        talking = captures.Conversation()
        for sequence, piece in enumerate(updates(*enumerate(["a", "b", "c", "d"])), 2):
            talking.send_raw(False, captures.packet(sequence, pieces=[piece]))
        (self.folder / "in.pcap").write_bytes(captures.pcap(talking.datagrams))
        harness.run("convert", "in.pcap", "out.pcap", "--rewrite", "text == 'b' -> drop",
                    "--rewrite", "text in {'a', 'c'} -> text = x", cwd=self.folder)
        frames = captures.read_pcap((self.folder / "out.pcap").read_bytes())
        self.assertEqual([frame.payload[20:] for frame in frames if frame.payload[20:]],
                         updates((0, "x"), (2, "x"), (3, "d")))

    def test_a_drop_leaves_no_gap_where_checksums_are_not_keyed(self):
        self.rewrite_unkeyed([keys(1), jump(2), keys(3)], "--rewrite", NO_JUMPS)
        self.assertEqual(harness.jsonl("replay", self.folder / "out.pcap", kind="transport"), [])

    def test_an_edit_that_spare_bytes_would_make_ambiguous_is_not_made(self):
        sent = [jump(1) + bytes(5)]
        self.assertEqual(self.rewrite_messages(sent, "name == Jump -> position = none"), sent)
        self.assertIn("could not be kept to", self.done.stderr)

    def test_a_rule_and_scrubbing_both_apply(self):
        self.rewrite_unkeyed([talk(1, "meet me at the well"), jump(2), keys(3)],
                             "--scrub", "--rewrite", NO_JUMPS)
        self.assertNotIn(b"the well", (self.folder / "out.pcap").read_bytes())
        got = harness.jsonl("replay", self.folder / "out.pcap", "--all", kind="message")
        self.assertEqual([each["name"] for each in got], ["Talk", "MoveToState"])

    def test_a_heading_and_a_derived_flag_reach_the_bits_that_carry_them(self):
        def update(flags, *rotation):
            return (struct.pack("<III", 0xF748, 0x50000001, flags) + PLACE[:16] +
                    struct.pack(f"<{len(rotation)}f", *rotation) + STAMPS)
        got, = self.rewrite_messages([update(0x70, 1)], "contact == false -> contact = true, "
                                     "position.heading = 90, position.qx = none", to_server=False)
        self.assertEqual(got[:28], update(0x14)[:28])
        for part, wanted in zip(struct.unpack_from("<3f", got, 28), (0.5**0.5, 0, -0.5**0.5)):
            self.assertAlmostEqual(part, wanted, 6)

    def test_an_action_is_added_to_an_empty_list(self):
        self.rewrite_messages([keys(1)], "name == MoveToState -> motion.actions.command = Wave, "
                              "motion.actions.speed = 1")
        line, = harness.jsonl("replay", self.folder / "out.pcap", kind="message")
        actions = line["fields"]["motion"]["actions"]
        self.assertEqual([each["command"] for each in actions], ["Wave"])

    def test_a_wrong_rule_is_refused_with_a_caret_under_the_mistake(self):
        for rule, cause in (
                ("name == Jump^", "expected ->"),
                ("name == ^Jmup -> drop", "did you mean Jump"),
                ("name == Jump -> ^", "expected drop"),
                ("name == Jump -> ^extnt = 1", "did you mean extent"),
                ("name == Jump -> ^motion.turn_speed = 1", "not a field of any message"),
                ("name == Jump -> ^session = 2", "not a field of any message"),
                ("name == Jump -> extent ^== 1", "expected one ="),
                ("name == Jump -> extent = ^high", "finite number"),
                ("name == Jump -> extent = ^none", "always there"),
                ("name == Jump -> velocity = ^1", "fields of its own"),
                ("name == Jump -> teleport_sequence = ^70000", "16 bits"),
                ("name == Jump -> extent = 1 ^velocity.x = 2", "expected a comma"),
                ("name == Talk -> text = ^'open", "never closed"),
                ("t > 1 -> motion.turn_command = ^TurnRihgt", "did you mean TurnRight")):
            with self.subTest(rule=rule):
                said = harness.run("proxy", "--server", "127.0.0.1:9", "--listen", "127.0.0.1:0",
                                   "--rewrite", rule.replace("^", ""), status=2).stderr
                self.assertIn(cause, said)
                self.assertEqual(said.splitlines()[2].index("^") - 2, rule.index("^"))

    @harness.needs_shared
    def test_every_real_message_survives_an_edit_of_one_field(self):
        for source in "turbine/academy.pcap", "retail/first-login-walk-jump.jsonl":
            harness.run("convert", harness.SHARED / source, "out.pcap", "--force", "--rewrite",
                        "envelope == GameEvent -> recipient_id = 7", "--rewrite",
                        "name == CreateObject -> object_id = 7", cwd=self.folder)
            before, after = (harness.jsonl("replay", path, "--all", kind="message")
                             for path in (harness.SHARED / source, self.folder / "out.pcap"))
            self.assertEqual(len(before), len(after))
            for old, new in zip(before, after):
                for key in {"GameEvent": ["recipient_id"]}.get(old.get("envelope"), []) + (
                        ["object_id"] if old["name"] == "CreateObject" else []):
                    old["fields"][key] = "0x00000007"
                self.assertEqual((old["fields"], old["checksum"], old.get("rest")),
                                 (new["fields"], new["checksum"], new.get("rest")))


def losing(share, seed):
    """Whether a datagram is lost depends on its bytes and which try it is, never on timing."""
    tries = collections.Counter()

    def is_lost(payload):
        tries[payload] += 1
        return random.Random(bytes([seed]) + payload + bytes(tries[payload])).random() < share

    return is_lost


class Proxy(live_rig.Case):
    def exchange(self, loss_before, loss_after, loses_last=False):
        """Plays a session, losing that share of the client's datagrams on each side of the proxy.
        Both ends resend and ask for resending as real ones do."""
        sent, wanted = session(150)
        loads, receiver = carry(sent), Receiver(self)
        is_lost_before, is_lost_after = losing(loss_before, 1), losing(loss_after, 2)
        self.start_proxy("--rewrite", SIDESTEP, "--rewrite", NO_JUMPS, "--record",
                         self.folder / "live.pcap", "--timeline", self.folder / "live.jsonl")
        client = self.client()
        upstream = self.send_up(client, live_rig.login())
        self.send_down(client, upstream, captures.packet(1, captures.ACK, bytes(4)), offset=1)
        highest = 0  # that the server has heard of, from a bare ack too

        def send(payload):
            if not is_lost_before(payload):
                client.sendto(payload, ("127.0.0.1", self.port))

        def serve():
            nonlocal highest
            while live_rig.is_readable(self.server.sockets[0], 0.002):
                payload = self.server.receive()[0]
                if not is_lost_after(payload):
                    highest = max(highest, *struct.unpack_from("<I", payload))
                    receiver.take(payload)
            while live_rig.is_readable(client):
                request = client.recv(2000)
                self.assertEqual(captures.key_of(request, len(request) - 20), 0)
                for sequence, in struct.iter_unpack("<I", request[24:]):
                    send(datagram(loads, sequence, captures.RETRANSMISSION))

        def finish():
            send(captures.packet(max(loads), captures.ACK, struct.pack("<I", 1)))
            if missing := [each for each in range(2, highest + 1)
                           if each not in receiver.seen][:100]:
                asked = struct.pack(f"<{len(missing) + 1}I", len(missing), *missing)
                self.server.sockets[1].sendto(captures.packet(1, REQUEST_RETRANSMIT, asked),
                                              upstream)
            serve()
            return len(receiver.seen) == len(loads)

        for sequence in list(loads)[:-1] if loses_last else loads:
            send(datagram(loads, sequence))
            serve()
        live_rig.wait_until(finish, "every datagram")
        self.assertEqual(receiver.messages(), wanted)
        self.proxy.stop()
        self.assertIn(f"dropped {len(sent) - len(wanted)} of", self.proxy.said)

    def test_the_receiver_sees_every_other_message_intact(self):
        self.exchange(0, 0)
        replayed = harness.run("replay", self.folder / "live.pcap", "--format", "jsonl").stdout
        self.assertEqual(replayed, (self.folder / "live.jsonl").read_text())
        self.assertIn("rewrite: Jump; dropped", replayed)

    def test_and_through_loss_before_the_proxy(self):
        self.exchange(0.1, 0)

    def test_and_through_loss_on_both_sides(self):
        self.exchange(0.1, 0.1)

    def test_the_receiver_can_ask_for_a_last_datagram_that_was_lost(self):
        self.exchange(0, 0, loses_last=True)

    def test_what_is_not_the_games_passes_untouched(self):
        self.start_proxy("--rewrite", NO_JUMPS)
        self.round_trip(self.client())
