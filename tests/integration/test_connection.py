"""Why a login fails or stalls, and transport that looks odd but is healthy."""

import ipaddress
import struct

import captures
import harness
import live_rig
import peers
import play
import play_case
from peers import words

CASES = harness.SHARED / "cases/transport"
SEEDS = {False: 0x1234ABCD, True: 0x0BADF00D}  # by whether the keys are the client's
COOKIE = b"biscuits"


class Session(captures.Conversation):
    """A conversation with a handshake and real keys."""

    def __init__(self, response_port=1, cookie=COOKIE, opening=None, **options):
        super().__init__(**options)
        self.streams = {way: peers.isaac(seed) for way, seed in SEEDS.items()}
        self.send_raw(True, opening or captures.login("a", "b"))
        offer = bytes(8) + COOKIE + words(1, SEEDS[False], SEEDS[True], 0)
        self.datagrams.append(captures.Datagram(
            self.time, self.server, self.client, captures.packet(0, peers.CONNECT_REQUEST, offer)))
        self.datagrams.append(captures.Datagram(
            self.time, self.client, (self.server[0], self.server[1] + response_port),
            captures.packet(0, peers.CONNECT_RESPONSE, cookie)))

    def keyed(self, to_server, flags=0, options=b"", pieces=()):
        """The next datagram, not yet sent."""
        self.sequences[to_server] += 1
        return captures.packet(self.sequences[to_server], flags, options, pieces,
                               next(self.streams[to_server]))

    def send_piece(self, to_server, piece):
        self.send_raw(to_server, self.keyed(to_server, pieces=[piece]))

    def bare(self, to_server, flag, option):
        self.send_raw(to_server, captures.packet(self.sequences[to_server], flag, option))

    def chat(self, seconds, client_acks=True):
        for _ in range(seconds):
            self.send(True, talk(self.message_sequences[True] + 1))
            self.send(False, captures.server_text("hello"))
            self.bare(False, peers.ACK, words(self.sequences[True]))
            if client_acks:
                self.bare(True, peers.ACK, words(self.sequences[False]))
            self.time += 700_000
        return self


def talk(order):
    return captures.action(peers.TALK, captures.str16("hi"), order)


def referral(address, port):
    return COOKIE + struct.pack("<H", 2) + struct.pack(">H", port) + (
        ipaddress.ip_address(address).packed + bytes(16))


class Case(harness.Case):
    def save(self, *sessions):
        path = self.folder / "session.pcap"
        path.write_bytes(captures.pcap(sorted((each for one in sessions for each in one.datagrams),
                                              key=lambda each: each.time)))
        return path

    def findings(self, path):
        return [each for each in harness.jsonl("compare", path, kind="finding")
                if each["kind"] in ("handshake", "stalled")]

    def only_finding(self, session):
        found, = self.findings(self.save(session))
        return {**found, **found.get("evidence", {})}

    def lines(self, path, kind):
        return harness.jsonl("replay", path, "--all", kind=kind)


class Handshake(Case):
    def check(self, session, mistake, severity="fault"):
        found = self.only_finding(session)
        self.assertEqual((found["kind"], found["mistake"], found["severity"], found["blame"]),
                         ("handshake", mistake, severity, "client"))
        return found

    def test_a_sound_login_has_no_finding(self):
        self.assertEqual(self.findings(self.save(Session().chat(30))), [])

    def test_swapped_seeds(self):
        session = Session()
        session.streams[True] = peers.isaac(SEEDS[False])
        session.send(True, talk(1))
        self.check(session, "swapped-seeds")

    def test_a_response_to_the_wrong_port_or_with_the_wrong_cookie(self):
        found = self.check(Session(response_port=0), "wrong-port")
        self.assertEqual((found["sent"], found["expected"]), ("9000", "9001"))
        self.check(Session(cookie=b"crackers"), "wrong-cookie")
        self.check(Session(response_port=0).chat(2), "wrong-port", "note")

    def test_a_payload_hashed_wrongly_shows_the_checksums_parts(self):
        session = Session()
        piece, key = captures.fragment(1, talk(1), queue=3), next(peers.isaac(SEEDS[True]))
        right = captures.packet(2, pieces=[piece], key=key)
        header_hash = (peers.word(right, 8) - (captures.hash32(piece) ^ key)) % 2**32
        wrong = (header_hash + (captures.hash32(piece[16:]) ^ key)) % 2**32
        session.send_raw(True, right[:8] + words(wrong) + right[12:])
        self.assertIn("headers are left out", self.check(session, "payload-hash")["summary"])
        error, = self.lines(self.save(session), "error")
        self.assertEqual(
            [int(error[name], 16) for name in
             ("sent", "expected", "header_hash", "payload_hash", "key")],
            [wrong, peers.word(right, 8), header_hash, captures.hash32(piece), key])

    def test_a_client_that_never_acknowledges(self):
        self.check(Session().chat(12, client_acks=False), "no-ack")

    def test_damage_in_mid_play_is_not_the_clients_mistake(self):
        session = Session().chat(3)
        damaged = bytearray(session.keyed(True, pieces=session.split(True, talk(4))))
        damaged[-3] ^= 0x10
        session.send_raw(True, bytes(damaged))
        path = self.save(session)
        self.assertEqual((len(self.lines(path, "error")), self.findings(path)), (1, []))

    @harness.needs_shared
    def test_mistakes_made_against_ace(self):
        found = self.findings(CASES / "handshake-mistakes.pcap")
        self.assertEqual({each["session"]: each["evidence"]["mistake"] for each in found},
                         {1: "swapped-seeds", 2: "wrong-port", 3: "no-ack", 4: "payload-hash"})


class Stalls(Case):
    def frozen(self, seconds):
        session = Session().chat(3)
        stuck = session.sequences[True]
        for _ in range(seconds):
            session.send(True, talk(session.message_sequences[True] + 1))
            session.bare(False, peers.REQUEST, words(1, stuck + 1))
            session.bare(False, peers.ACK, words(stuck))
            session.time += 700_000
        return session, stuck

    def test_an_ack_that_has_frozen(self):
        session, stuck = self.frozen(15)
        found = self.only_finding(session)
        self.assertEqual((found["kind"], found["ack"], found["blame"]),
                         ("stalled", stuck, "client"))

    def test_a_short_wait_is_not_one(self):
        self.assertEqual(self.findings(self.save(self.frozen(4)[0].chat(15))), [])

    @harness.needs_shared
    def test_ace_stalls_under_jitter_and_in_no_other_recording(self):
        for path in [*CASES.glob("ace-*.pcap"), harness.SHARED / "turbine/academy.pcap"]:
            self.assertEqual([each["kind"] for each in self.findings(path)],
                             ["stalled"] * ("stalled" in path.name), path)


class OddButHealthy(Case):
    def names(self, path):
        self.assertEqual(self.lines(path, "error"), [])
        return [each["name"] for each in self.lines(path, "message")]

    def test_info_and_the_timeline_give_the_round_trip(self):
        session = Session()
        session.send_raw(True, session.keyed(True, peers.ECHO_REQUEST, struct.pack("<f", 4)))
        session.time += 30_000
        session.send_raw(False, session.keyed(False, peers.ECHO_RESPONSE,
                                              struct.pack("<2f", 4, 9e7)))
        path = self.save(session)
        self.assertIn("round trip 130.0 ms", harness.run("info", path).stdout)
        self.assertEqual([each["seconds"] for each in self.lines(path, "transport")
                          if each["kind"] == "round-trip"], [0.13])

    def test_hundreds_of_keyed_acks_are_one_note(self):
        session = Session()
        for order in range(1, 5):
            for _ in range(200):
                session.send_raw(True, captures.packet(0, peers.ACK, words(1),
                                                       key=next(session.streams[True])))
            session.send(True, talk(order))
        self.assertEqual(self.names(self.save(session)), ["Talk"] * 4)
        self.assertEqual(self.only_finding(session)["severity"], "note")

    def test_keys_are_found_again_after_datagrams_that_were_not_understood(self):
        session = Session().chat(1)
        for _ in range(700):
            session.send_raw(True, captures.packet(0, 0x40000000, b"????",
                                                   key=next(session.streams[True])))
        session.send(True, talk(2))
        last = self.lines(self.save(session), "message")[-1]
        self.assertEqual((last["fields"]["order_sequence"], last["checksum"]), (2, "ok"))

    def test_reports_in_one_datagram_go_by_their_order_numbers_and_the_rest_stay(self):
        session = Session()
        sent = [captures.position_report(9, 4), talk(3), talk(2), captures.position_report(8, 1)]
        pieces = [piece for message in sent for piece in session.split(True, message)]
        session.send_raw(True, session.keyed(True, pieces=pieces))
        self.assertEqual([each["fields"]["order_sequence"]
                          for each in self.lines(self.save(session), "message")], [1, 3, 2, 4])

    def test_gdles_flag_a_short_ddd_response_and_bare_opcodes(self):
        session = Session()
        session.send_raw(False, session.keyed(
            False, 0x800000, words(7), session.split(False, captures.server_text("hello"))))
        session.send(True, words(peers.INTERROGATION_RESPONSE, 1, 0))
        session.send(False, words(0xF7C2))
        session.send(False, words(0x0248) + b"\1"
                     + words(0x70000001, 0x10000002, 0, 0, 0x03000000))
        names = self.names(self.save(session))
        self.assertEqual(names[:2], ["ServerMessage", "DddInterrogationResponse"])
        self.assertNotIn("Unknown", names)

    def test_an_oversize_message_is_one_error(self):
        session = Session()
        for index in range(20):
            session.send_piece(False, captures.fragment(1, bytes(448), index, 60000))
        self.assertEqual(len(self.lines(self.save(session), "error")), 1)

    def test_a_hand_over_keeps_the_character(self):
        first = Session()
        for each in play.entering(), play_case.body(play.PLAYER):
            first.send(False, bytes(each.data))
        first.send(True, captures.position_report(84))
        first.send_raw(False, first.keyed(False, captures.REFERRAL, referral("192.0.2.7", 9004)))
        second = Session(opening=captures.packet(0, 0x20000, COOKIE), server=("192.0.2.7", 9004),
                         start=first.time)
        second.send(True, captures.position_report(84, order=2))
        path = self.save(first, second)
        last = self.lines(path, "message")[-1]
        self.assertEqual((last["session"], last["login"]), (2, 1))
        self.assertRegex(harness.run("replay", path).stdout, r"s2 c2s AutonomousPosition +Thing")

    @harness.needs_shared
    def test_turbines_four_sessions_are_one_login(self):
        lines = self.lines(harness.SHARED / "turbine/academy.pcap", "message")
        self.assertEqual({(each["session"], each.get("login", 1)) for each in lines},
                         {(1, 1), (2, 1), (3, 1), (4, 1)})


class Proxy(live_rig.Case):
    def test_it_says_at_once_that_a_referral_leads_past_it(self):
        self.start_proxy()
        client = self.client()
        upstream = self.send_up(client, live_rig.login())
        self.send_down(client, upstream,
                       captures.packet(2, captures.REFERRAL, referral("192.0.2.7", 9004)), offset=1)
        self.proxy.wait_for("past the proxy, to 192.0.2.7:9004")


class OurClient(play_case.Case):
    """That of `simulate`, and that of `play`."""

    def each_client(self):
        yield ["simulate", "--account", "MixedCase", "--duration", 0.3]
        yield ["play", self.record(play_case.entering()), "--as", "client", "--speed", 40,
               "--account", "MixedCase", "--password", "p"]

    def test_it_suits_ace_on_a_slow_link_with_a_capital_in_the_account(self):
        for command in self.each_client():
            server = peers.Server(play_case.alone, login_delay=1.0)
            self.finish(server, command)
            self.assertTrue(peers.LOGIN_COMPLETE in server.opcodes() and server.has_left)

    def test_it_says_why_it_was_turned_away_and_says_goodbye(self):
        boot = words(0xF7DC) + captures.str16(" because of testing")
        for after, message, complaint in [
            (peers.LOGIN, boot, "refused the login because of testing"),
            (peers.LOGIN_COMPLETE, boot, "booted the player because of testing"),
            (peers.LOGIN, words(0xF7C1, 3600), "banned the account, for another 3600 s"),
        ]:
            for command in self.each_client():
                with self.subTest(complaint, command=command[0]):
                    server = peers.Server(play_case.alone, replies={after: lambda _: [message]})
                    self.assertIn(complaint, self.finish(server, command, status=2))
                    self.assertTrue(server.has_left)
