"""`play --as server`, watched by a client that shares no code with it."""

import collections
import os
import pty
import socket
import struct

import captures
import harness
import live_rig
import peers
import play
import play_case
from peers import word, words
from play_case import START, body, entering, event, plain, told

OTHER, GONE = 0x50000002, 0x80000003
END = captures.server_text("the end")
WEENIE_ERROR = 0x028A


def scene():
    """Another player walks east for ten minutes, a metre each minute."""
    messages = entering(300) + [body(OTHER, t=302), body(GONE, t=302), told(303, "hello"),
                                event(304, 1, WEENIE_ERROR, words(1)),
                                play.news(305, 0xF747, words(GONE, 1))]
    for step in range(1, 11):
        messages += [play.update_position(300 + 60 * step, START.moved(step), step, identity=OTHER),
                     event(300 + 60 * step, 1 + step, WEENIE_ERROR, words(step))]
    return messages + [told(901, "the end")]


def from_server(messages):
    return [bytes(each.data) for each in messages if not each.to_server]


@harness.needs_shared
class Recordings(play_case.Case):
    def check_retail(self, **options):
        recorded = play_case.retail_messages(from_client=False)
        client = self.kept(peers.Client(self.serve(play_case.RETAIL), **options))
        client.run_until(lambda: len(client.messages) >= 198)
        self.assertEqual(client.messages, recorded)
        self.stand_in.stop()
        return client

    def test_all_198_messages_come_in_order(self):
        self.check_retail()

    def test_and_with_a_tenth_lost_each_way(self):
        self.assertGreater(self.check_retail(loss=0.1).resent, 0)

    def test_turbines_servers_play_as_one(self):
        path = harness.SHARED / "turbine/academy.pcap"
        rows = harness.jsonl("replay", path, "--filter", "type == message && dir == s2c && t > 382",
                             "--fields", "opcode,size")
        recorded = collections.Counter((int(row["opcode"], 16), row["size"]) for row in rows)
        client = self.kept(peers.Client(self.serve(path, "--quiet", speed=400)))
        client.run_until(lambda: peers.SERVER_READY in client.opcodes())
        first = client.opcodes().index(peers.SERVER_READY) + 1
        client.run_until(lambda: len(client.messages) - first >= len(rows))
        self.assertEqual(recorded, collections.Counter(
            (peers.opcode(each), len(each)) for each in client.messages[first:]))
        client.check_order_numbers()
        self.assertEqual((len(client.all_of(peers.TELEPORT)), client.options(0x800)), (3, []))
        self.stand_in.wait_for("has been played all of it")

    def test_a_borrowed_login_stands_where_the_recorded_player_stood(self):
        path = self.record([play.entering(), play.position(1, START), told(2, "the end")])
        client = self.watch(self.serve(path, "--login", play_case.RETAIL), END)
        lent = next(each for each in play_case.retail_messages(from_client=False)
                    if peers.opcode(each) == peers.DESCRIPTION)
        description, = client.all_of(peers.DESCRIPTION)
        self.assertEqual((word(description, 4), len(description)), (play.PLAYER, len(lent)))
        own = client.all_of(peers.CREATE_OBJECT)[0]
        self.assertTrue(word(own, 4) == play.PLAYER and START.pack() in own and b"Aldis" in own)


class Playing(play_case.Case):
    def test_each_login_sees_it_all_with_fresh_keys(self):
        port = self.serve(self.record(scene()), speed=2000)
        clients = [self.watch(port, END), self.watch(port, END, loss=0.1)]
        for client in clients:
            self.assertEqual(client.messages, from_server(scene()))
        self.assertNotEqual(clients[0].expected[0], clients[1].expected[0])
        self.stand_in.stop()
        clients[0].run_until(lambda: clients[0].has_left)

    def test_it_keeps_the_pace_but_skips_the_character_screen(self):
        path = self.record(entering(3600) + [told(3602, "first"), told(3604, "the end")])
        client = self.watch(self.serve(path, speed=4), END)
        self.assertGreater(client.arrivals[-1] - client.arrivals[-4], 0.9)

    def test_it_waits_for_the_client_where_the_recording_did(self):
        waits = [(peers.INTERROGATION_RESPONSE, peers.INTERROGATION),
                 (peers.ENTER_REQUEST, peers.CHARACTER_LIST),
                 (peers.ENTER_WORLD, peers.SERVER_READY),
                 (peers.LOGIN_COMPLETE, peers.CREATE_OBJECT)]
        port = self.serve(self.record(entering() + [told(2, "the end")]), speed=1000)
        client = self.kept(peers.Client(port, shy_of=dict(waits)))
        for withheld, last in waits:
            client.run_until(lambda: client.withheld)
            client.run_for(0.1)
            self.assertEqual((peers.opcode(client.withheld[0]), client.opcodes()[-1]),
                             (withheld, last))
            client.speak_up()
        client.run_until(lambda: END in client.messages)

    def test_it_acknowledges_and_answers_echoes_on_the_recordings_clock(self):
        datagrams = play.datagrams_of(entering() + [told(2, "the end")])
        datagrams.append(datagrams[-1]._replace(payload=captures.packet(
            word(datagrams[-1].payload) + 1, peers.TIME_SYNC, struct.pack("<d", 5e8))))
        path = self.folder / "clock.pcap"
        path.write_bytes(captures.pcap(datagrams))
        client = self.watch(self.serve(path), END)
        client.send_keyed(peers.ECHO_REQUEST, struct.pack("<f", 12.5))
        client.run_until(lambda: words(len(client.sent) + 1) in client.options(peers.ACK))
        self.assertEqual(client.options(peers.ECHO_RESPONSE)[0][:4], struct.pack("<f", 12.5))
        self.assertAlmostEqual(struct.unpack("<d", client.options(peers.TIME_SYNC)[0])[0], 5e8,
                               delta=5)

    def test_from_first_sends_the_world_as_it_then_was(self):
        client = self.watch(self.serve(self.record(scene()), "--from", 850, speed=200), END)
        created = {word(each, 4): each for each in client.all_of(peers.CREATE_OBJECT)}
        self.assertEqual(list(created), [play.PLAYER, OTHER])
        self.assertIn(START.moved(9).pack(), created[OTHER])
        self.assertNotIn(captures.server_text("hello"), client.messages)
        self.assertEqual([each[12:44] for each in client.all_of(play.UPDATE_POSITION)],
                         [START.moved(9).pack(), START.moved(10).pack()])
        client.check_order_numbers()

    def test_to_ends_it(self):
        client = self.kept(peers.Client(self.serve(self.record(scene()), "--to", 400, speed=999)))
        client.run_until(lambda: "played all of it" in self.stand_in.said)
        client.run_for(0.1)
        self.assertEqual(client.messages, from_server(each for each in scene() if each.t <= 400))

    def test_a_capture_with_no_login_gets_one(self):
        path = self.record([play.position(0, START), play.update_position(0, START, 7),
                            play.update_position(1, START.moved(5), 3, identity=OTHER),
                            event(1, 500, WEENIE_ERROR, words(1)), told(2, "the end")])
        timeline = self.folder / "seen.jsonl"
        client = self.watch(self.serve(path, "--all", "--timeline", timeline), END)
        self.assertEqual((client.character, client.player), (play.PLAYER, play.PLAYER))
        self.assertLessEqual({peers.INTERROGATION, peers.DDD_END, peers.DESCRIPTION},
                             set(client.opcodes()))
        own, other = client.all_of(peers.CREATE_OBJECT)
        self.assertTrue(START.pack() in own and START.moved(5).pack() in other)
        client.check_order_numbers()
        self.stand_in.stop()
        self.assertEqual(harness.parse_lines(timeline.read_text(), "error"), [])

    def test_follow_turns_echoes_into_orders(self):
        path = self.record(entering() + [
            play.running(2, 1.5), play.position(3, START.moved(1)),
            play.update_position(3, START.moved(1), 1), play.position(4, START.moved(2)),
            told(5, "the end")])
        client = self.watch(self.serve(path, "--follow"), END)
        echoed, made_up = client.all_of(play.UPDATE_POSITION)
        self.assertEqual(echoed, play.update_position(0, START.moved(1), 1, force=1).data)
        self.assertEqual((made_up[12:28], made_up[-8:]),
                         (START.moved(2).pack()[:16], struct.pack("<4H", 1, 2, 0, 2)))
        self.assertEqual(client.all_of(play.UPDATE_MOTION)[0][14], 0, "it is still autonomous")

    def test_logging_off_and_entering_again_plays_it_again(self):
        first = captures.server_text("first")
        path = self.record(entering() + [told(2, "first"), told(9000, "the end")])
        client = self.watch(self.serve(path), first)
        client.character = None
        client.send(words(peers.LOG_OFF, play.PLAYER))
        client.run_until(lambda: client.messages.count(first) == 2)

    def test_space_pauses_and_t_skips_to_the_next_teleport(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        path = self.record(entering() + [
            told(2, "first"), told(40, "second"), play.news(90000, peers.TELEPORT, words(1)),
            play.action(90001, peers.LOGIN_COMPLETE, b""), told(90002, "the end")])
        port = self.serve(path, stdin=terminal, start_new_session=True,
                          preexec_fn=lambda: os.close(os.open(os.ttyname(0), os.O_RDWR)))
        self.stand_in.wait_for("space pauses")
        os.write(keyboard, b" ")
        self.stand_in.wait_for("paused")
        client = self.kept(peers.Client(port))
        client.run_until(lambda: client.player)
        client.run_for(1.2)
        self.assertNotIn(captures.server_text("second"), client.messages)
        os.write(keyboard, b" t")
        client.run_until(lambda: END in client.messages)
        self.assertIn(captures.server_text("second"), client.messages)

    def test_no_fragment_follows_an_odd_one_in_its_datagram(self):
        odd = [plain(2, False, words(0x02CD) + b"\1" + words(5, 100))] * 3
        client = self.watch(self.serve(self.record(entering() + odd + [told(2, "the end")])), END)
        self.assertEqual({len(piece[3]) % 4 for each in client.packets
                          for piece in each.pieces[:-1]}, {0})

    def test_rules_change_and_drop_at_each_login_and_leave_marks(self):
        timeline = self.folder / "seen.jsonl"
        port = self.serve(self.record(scene()), "--timeline", timeline,
                          "--rewrite", "name == WeenieError && t < 400 -> drop",
                          "--rewrite", "name == UpdatePosition && object.name == Thing && t > 850"
                          " -> position.z = 99", speed=2000)
        wanted = [each for each in scene() if peers.opcode(each.data) != WEENIE_ERROR]
        wanted[-2] = play.update_position(0, START.moved(10, rise=5), 10, identity=OTHER)
        for loss in 0, 0.1:
            client = self.watch(port, END, loss=loss)
            self.assertEqual([each for each in client.messages if word(each) != peers.EVENT],
                             from_server(wanted))
            self.assertEqual([word(each, 16) for each in client.all_of(WEENIE_ERROR)],
                             list(range(2, 11)))
            client.check_order_numbers()
        self.stand_in.stop()
        self.assertEqual(
            [each["note"] for each in harness.parse_lines(timeline.read_text(), "marker")],
            (["rewrite: WeenieError; dropped"] * 2
             + ["rewrite: UpdatePosition; position.z from 94 to 99"]) * 2)

    def test_a_refused_login_is_played_too(self):
        boot = words(0xF7DC) + captures.str16("no")
        self.watch(self.serve(self.record([plain(0, False, boot)])), boot)


class Listening(play_case.Case):
    def test_only_whom_allow_names_is_answered(self):
        port = self.serve(self.record(scene()), "--allow", "127.0.0.2", speed=5000)
        stranger = self.kept(live_rig.udp_socket("127.0.0.3"))
        stranger.sendto(live_rig.login(), ("127.0.0.1", port))
        self.stand_in.wait_for("outside --allow")
        self.watch(port, END, host="127.0.0.2")
        self.assertFalse(live_rig.is_readable(stranger))

    @live_rig.in_private_network
    def test_it_listens_on_loopback_unless_told(self):
        path = self.record(scene())
        self.kept(live_rig.Program(["play", path, "--as", "server"])).wait_for("127.0.0.1:9000")
        self.assertTrue(live_rig.is_listening(9000) and live_rig.is_listening(9001))
        refused = harness.run("play", path, "--as", "server", "--listen", "0.0.0.0:0", status=2)
        self.assertIn("--allow", refused.stderr)

    def test_junk_does_not_disturb_it(self):
        port = self.serve(self.record(scene()), speed=5000)
        junk = self.kept(socket.socket(type=socket.SOCK_DGRAM))
        for size in range(0, 70, 3):
            for offset in 0, 1:
                junk.sendto(live_rig.login()[:size], ("127.0.0.1", port + offset))
        self.watch(port, END)
        self.stand_in.stop()

    def test_mistakes_are_refused_and_leave_no_file(self):
        path, out = self.record(scene()), self.folder / "out.pcap"
        bare = self.record([play.position(0, START)], "bare.pcap")
        for arguments, complaint in [
            ([path], "--as server"),
            ([path, "--as", "server", "--teleport"], "is for --as client"),
            ([path, "--as", "server", "--from", 5000], "no play from --from on"),
            ([path, "--as", "server", "--session", 9], "no session 9"),
            ([bare, "--as", "server", "--login", bare], "does not show a character entering"),
            ([self.folder / "absent", "--as", "server"], "absent"),
            ([path, "--as", "server", "--rewrite", "name == Jump -> hue = 1"], "^"),
            ([path, "--as", "client", "--follow"], "is for --as server"),
            ([path, "--as", "client", "--account", "a"], "needs --server"),
        ]:
            with self.subTest(complaint):
                self.assertIn(complaint,
                              harness.run("play", *arguments, "--record", out, status=2).stderr)
                self.assertFalse(out.exists())

    def test_it_does_not_record_over_what_it_plays(self):
        path = self.record(scene())
        before = path.read_bytes()
        harness.run("play", path, "--as", "server", "--listen", "127.0.0.1:0", "--record", path,
                    "--force", status=2, timeout=live_rig.PATIENCE)
        self.assertEqual(path.read_bytes(), before)
