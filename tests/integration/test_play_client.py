"""`play --as client`, against a server that shares no code with it, and against `--as server`."""

import os
import struct

import captures
import harness
import live_rig
import peers
import play
import play_case
from peers import word, words
from play_case import START, alone, body, entering, plain

FIRST, SECOND = peers.Server.CHARACTERS
USE = 0x36


def walk():
    return entering(100) + [play.position(102 + step, START.moved(step / 2)) for step in range(3)]


def without_live_parts(message):
    """A client's message without its order number, stamps, character and account."""
    kind = peers.opcode(message)
    if kind in (peers.ENTER_WORLD, peers.LOG_OFF):
        return message[:4]
    if kind in (play.MOVE_TO_STATE, play.AUTONOMOUS_POSITION, play.JUMP):
        stamps = plain(0, True, message).pose_at + 32
        message = message[:stamps] + message[stamps + 8:]
    return message[8:] if word(message) == peers.ACTION else message


@harness.needs_shared
class Retail(play_case.Case):
    def recorded(self):
        """With the actions in the order of their numbers."""
        messages = play_case.retail_messages(from_client=True)
        messages[4:-1] = sorted(messages[4:-1], key=lambda action: word(action, 4))
        return messages

    def check(self, **options):
        server = peers.Server(alone, **options)
        said = self.perform(play_case.RETAIL, server)
        self.assertEqual(*([without_live_parts(each) for each in messages]
                           for messages in (server.messages, self.recorded())))
        server.check_order_numbers()
        self.assertIn("sent 31 messages, which is all of them", said)
        return server

    def test_all_31_messages_come_in_order(self):
        self.assertTrue(self.check().has_left)

    def test_and_with_a_tenth_lost_each_way(self):
        self.assertGreater(self.check(loss=0.1).lost, 0)

    def test_one_rule_adds_a_field_and_one_drops_every_jump(self):
        def with_sidestep(message):
            flags = word(message, 12) if peers.opcode(message) == play.MOVE_TO_STATE else 0
            if not flags & 4:
                return message
            at = 16 + 4 * (flags & 0x1F).bit_count()
            return (message[:12] + words(flags | 0x20) + message[16:at]
                    + words(play.COMMANDS["SideStepRight"]) + message[at:])

        server = peers.Server(alone, loss=0.1)
        said = self.perform(
            play_case.RETAIL, server, "--rewrite", "name == Jump -> drop", "--rewrite",
            "name == MoveToState && motion.forward_command"
            " -> motion.sidestep_command = SideStepRight")
        self.assertEqual([without_live_parts(each) for each in server.messages],
                         [without_live_parts(with_sidestep(each)) for each in self.recorded()
                          if peers.opcode(each) != play.JUMP])
        server.check_order_numbers()
        self.assertIn("motion.sidestep_command from none to SideStepRight", said)
        self.assertIn("changed 2 and dropped 1", said)

    def check_both_sides(self, *link):
        port = self.serve(play_case.RETAIL)
        proxy = self.kept(live_rig.Program(
            ["proxy", "--server", f"127.0.0.1:{port}", "--listen", "127.0.0.1:0", *link]))
        address = proxy.wait_for(r"acclient\.exe .* -h (\S+)")[1]
        lines = harness.jsonl("play", play_case.RETAIL, "--as", "client", "--server", address,
                              "--account", "a", "--password", "p", "--speed", 40, "--all")
        recorded = harness.jsonl("replay", play_case.RETAIL, "--all", kind="message")
        for way in "c2s", "s2c":
            self.assertEqual(*(sorted((each["name"], each["size"]) for each in side
                                      if each["type"] == "message" and each["dir"] == way)
                               for side in (lines, recorded)))

    def test_both_sides_against_each_other_through_the_proxy(self):
        self.check_both_sides()

    def test_and_through_a_proxy_that_loses_a_tenth(self):
        self.check_both_sides("--loss", 10, "--seed", 1)


class Playing(play_case.Case):
    def test_it_keeps_the_pace_and_logs_off(self):
        server = peers.Server(alone)
        said = self.perform(self.record(walk()), server, speed=4)
        times = dict(zip(server.opcodes(), server.arrivals))
        self.assertGreater(times[play.AUTONOMOUS_POSITION] - times[peers.ENTER_WORLD], 0.9)
        self.assertEqual((server.messages[-1], server.has_left),
                         (words(peers.LOG_OFF, FIRST), True))
        self.assertNotIn("not where the recording began", said)

    def test_the_character_is_chosen_by_name(self):
        path, server = self.record(walk()), peers.Server(alone)
        self.perform(path, server, "--character", "second")
        self.assertEqual(word(server.all_of(peers.ENTER_WORLD)[0], 4), SECOND)
        server = peers.Server(alone)
        self.assertIn("no character named Third on this account, only First, +Second",
                      self.perform(path, server, "--character", "Third", status=2))
        self.assertTrue(server.has_left)

    def test_the_password_can_come_from_the_environment_and_is_not_recorded(self):
        server, out = peers.Server(alone), self.folder / "out.pcap"
        said = self.finish(server, ["play", self.record(walk()), "--as", "client", "--account", "a",
                                    "--speed", 40, "--record", out, "--all", "-v"],
                           env={**os.environ, "ACSCOPE_PASSWORD": "hunter2"})
        self.assertIn(b"hunter2", server.logins[0])
        self.assertNotIn(b"hunter2", out.read_bytes() + said.encode())

    def test_ids_and_stamps_are_the_live_servers(self):
        near, far = START.moved(3), START.moved(30)
        path = self.record(entering() + [
            body(0x80000001, near, 1), body(0x80000002, far, 1),
            *(play.action(20, USE, words(each)) for each in (0x80000002, 0x80000001, play.PLAYER)),
            play.position(21, START)])
        server = peers.Server(lambda character: alone(character) + [
            body(0x80000500, near).data, body(0x80000400, far).data,
            play.update_position(0, START, 2, teleport=5, force=3, identity=character).data])
        self.perform(path, server)
        self.assertEqual([word(each, 12) for each in server.all_of(USE)],
                         [0x80000400, 0x80000500, FIRST])
        self.assertEqual(server.all_of(play.AUTONOMOUS_POSITION)[0][44:52],
                         play.stamps(teleport=5, force=3))

    def test_it_says_when_the_character_is_elsewhere_and_can_teleport(self):
        def elsewhere(character):
            return [body(character, START.moved(50)).data]

        path, teleloc = self.record(walk()), "@teleloc 0xA9B40019 [84.000000 7.000000 94.000000]"
        said = self.perform(path, peers.Server(elsewhere))
        self.assertTrue("but 50.0 m away" in said and teleloc in said, said)
        server = peers.Server(elsewhere, replies={peers.TALK: lambda _: [words(peers.TELEPORT, 1)]})
        self.perform(path, server, "--teleport")
        self.assertIn(teleloc.encode(), server.all_of(peers.TALK)[0])
        self.assertEqual(server.opcodes()[4:8], [peers.LOGIN_COMPLETE, peers.TALK,
                                                 peers.LOGIN_COMPLETE, play.AUTONOMOUS_POSITION])
        self.assertEqual(server.all_of(play.AUTONOMOUS_POSITION)[0][44:52], play.stamps(teleport=1))

    def test_from_begins_with_the_keys_that_were_down(self):
        path = self.record(entering() + [
            play.keys(2, START, forward="WalkForward"), play.position(3, START.moved(3j)),
            play.position(4, START.moved(6j))])
        server = peers.Server(alone)
        self.perform(path, server, "--from", 3.5)
        keys, report = (plain(0, True, each) for each in server.messages[5:7])
        self.assertEqual((keys.opcode, word(keys.data, 16), keys.pose.y, report.pose.y),
                         (play.MOVE_TO_STATE, play.COMMANDS["WalkForward"], 10, 13))
        server.check_order_numbers()

    def test_nothing_of_the_character_screen_is_repeated(self):
        deletion = plain(0, True, words(0xF655) + captures.str16("old") + words(0))
        server = peers.Server(alone)
        self.perform(self.record([deletion] + walk()), server)
        self.assertNotIn(0xF655, server.opcodes())

    def test_the_servers_data_files_can_be_named(self):
        path = self.record(walk())
        server = peers.Server(alone)
        self.perform(path, server, "--iterations", "3000,990,995")
        self.assertIn(struct.pack("<Iii", 3000, -3000, 1), server.messages[0])
        patching = {peers.INTERROGATION_RESPONSE: lambda _: [words(0xF7E7, 0, 0)]}
        self.assertIn("--iterations",
                      self.perform(path, peers.Server(alone, replies=patching), status=2))

    def test_fail_on_gates_the_servers_answers(self):
        def relaying(velocity):
            update = words(0xF74E, FIRST) + struct.pack("<6f2H", *velocity, 0, 0, 0, 1, 1)
            return peers.Server(alone, replies={play.JUMP: lambda _: [update]})

        east = START.moved(0, turn=90)
        path = self.record(entering() + [play.position(2, east), play.jump(3, east, (0, 4, 5))])
        self.assertIn("faults: none", self.perform(path, relaying((4, 0, 5)), "--fail-on", "fault"))
        self.assertIn("FAULT relay-mismatch  blame: server",
                      self.perform(path, relaying((0, 4, 5)), "--fail-on", "fault", status=1))

    def test_a_rule_has_the_last_word_on_a_stamp(self):
        server = peers.Server(alone)
        self.perform(self.record(walk()), server, "--rewrite",
                     "name == AutonomousPosition && t > 103.5 -> teleport_sequence = 9")
        self.assertEqual([each[44:52] for each in server.all_of(play.AUTONOMOUS_POSITION)],
                         [play.stamps(), play.stamps(), play.stamps(teleport=9)])
