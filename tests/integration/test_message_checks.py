"""The client's messages beside retail's, and the server's beside ACE's, on play of our own."""

import dataclasses
import functools
import json
import pathlib
import random
import struct
import tempfile

import captures
import errand
import harness
import links
import mistakes
import play
import running
from compare_case import CompareCase, compare, pick
from errand import MESSAGE_KINDS, Errand
from test_compare_rules import described

# These need a walk, a stance, an order or a teleport, which the simulator does not give.
ON_ERRANDS = {"stance-not-sent", "stance-not-relayed", "stamps-never-updated", "stamps-swapped",
              "control-never-raised", "walk-relayed-as-run"}


@functools.cache
def wander():
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder) / "wander.pcap"
        harness.run("simulate", "--instant", "--scenario", "wander", "--duration", 120,
                    "--record", path)
        return captures.read_pcap(path.read_bytes())


def findings(source):
    return pick(compare(source, "--filter", "type == finding"), "finding")


def of_messages(source):
    return [line for line in findings(source) if line["kind"] in MESSAGE_KINDS]


def labels(lines):
    return [(line["kind"], line["severity"],
             line["evidence"].get("pattern") or line["evidence"].get("field")) for line in lines]


def without(datagrams, message):
    """An idle action takes the place of each that is, but for its number, this message."""
    return mistakes.rewritten(datagrams, lambda data: (
        data[:8] + struct.pack("<I", 0x01E9) if data[8:] == message[8:] else data))


def never_acknowledged(datagrams, lost):
    """The server's acks stop short of that datagram of the client's."""
    short = struct.pack("<I", struct.unpack_from("<I", lost.payload)[0] - 1)

    def held_back(each):
        sequence, flags = struct.unpack_from("<II", each.payload)
        if links.is_from_client(each) or flags != captures.ACK or each.time < lost.time:
            return each
        return each._replace(payload=captures.packet(sequence, flags, short))

    return [held_back(each) for each in datagrams]


class Planted(CompareCase):
    def test_healthy_play_has_no_finding(self):
        self.assertEqual(of_messages(wander()), [])
        self.assertEqual(of_messages(errand.healthy()), [])

    def test_each_mistake_is_named_and_no_other_message_is_at_fault(self):
        errands = play.datagrams_of(errand.healthy())
        for name, mistake in mistakes.MISTAKES.items():
            with self.subTest(name):
                found = findings(mistakes.planted(errands if name in ON_ERRANDS else wander(),
                                                  mistake.change))
                self.assertTrue(any(map(mistake.is_named_by, found)), labels(found))
                self.assertLessEqual({line["kind"] for line in found if line["severity"] == "fault"}
                                     & MESSAGE_KINDS, {mistake.kind})

    def test_a_finding_gives_the_field_both_values_and_what_the_server_does(self):
        change = mistakes.MISTAKES["raw-run-forward"].change
        found, = of_messages(mistakes.planted(wander(), change))
        self.assertEqual([found["evidence"][key] for key in ("field", "sent", "expected")],
                         ["motion.forward_command", "RunForward", "WalkForward"])
        self.assertEqual(found["blame"], "client")
        self.assertIn("ACE relays it at speed 1", found["summary"])

    def test_a_missing_answer_is_a_fault_only_in_a_whole_capture(self):
        for name in ("jump-not-relayed", "no-echoes", "no-relays"):
            whole = mistakes.planted(wander(), mistakes.MISTAKES[name].change)
            with self.subTest(name):
                self.assertIn(("missing-relay", "fault", "name"), labels(of_messages(whole)))
                self.assertEqual(set(labels(of_messages(whole[3:]))),
                                 {("missing-relay", "note", "name")})

    def test_no_answer_is_due_to_a_jump_that_the_server_has_not_acknowledged(self):
        unanswered = mistakes.planted(wander(), mistakes.MISTAKES["jump-not-relayed"].change)
        jump = unanswered[findings(unanswered)[0]["evidence"]["packet"] - 1]
        before_the_request = [each for each in unanswered if each.time < jump.time + 4_500_000]
        self.assertEqual(labels(of_messages(before_the_request)),
                         [("missing-relay", "fault", "name")])
        self.assertEqual(of_messages(never_acknowledged(before_the_request, jump)), [])

    def test_a_finding_that_is_made_later_says_which_packet_it_is_about(self):
        found, = of_messages(mistakes.planted(wander(), mistakes.MISTAKES["no-relays"].change))
        self.assertLess(found["evidence"]["packet"], found["packet"])
        self.assertIn(f"See packet {found['evidence']['packet']}.", found["summary"])

    def test_a_client_that_never_says_it_has_arrived(self):
        found = of_messages(without(wander(), captures.action(0x00A1, b"")))
        self.assertEqual(labels(found), [("cadence", "note", "no-login-complete")])


class ShortPlay(CompareCase):
    """A whole capture of four short runs, each 1.2 s after the last."""

    def found_if(self, change):
        lines = [{"ticks": 330}]
        for lap in range(4):
            lines += [{"t": 1 + 1.9 * lap, "raw": {"hold": "Run", "forward": "WalkForward"}},
                      {"t": 1.7 + 1.9 * lap, "raw": {"hold": "Run"}}]
        with tempfile.TemporaryDirectory() as folder:
            script, path = pathlib.Path(folder) / "short.jsonl", pathlib.Path(folder) / "short.pcap"
            script.write_text("".join(json.dumps(line) + "\n" for line in lines))
            harness.run("simulate", "--instant", "--script", script, "--record", path)
            return labels(of_messages(mistakes.planted(captures.read_pcap(path.read_bytes()),
                                                       change)))

    def test_it_is_healthy(self):
        self.assertEqual(self.found_if(lambda m, _: True), [])

    def test_no_positions_where_each_is_only_just_due(self):
        self.assertIn(("cadence", "fault", "silence"),
                      self.found_if(mistakes.MISTAKES["no-position-reports"].change))

    def test_echoes_that_stop_just_before_the_end(self):
        def change(m, memory):
            memory["keys"] = memory.get("keys", 0) + (m.forward == mistakes.FORWARD)
            memory["reports"] = memory.get("reports", 0) + (memory["keys"] >= 3 and m.is_report)
            return m.opcode != mistakes.ECHO or memory["reports"] < 3
        self.assertIn(("missing-relay", "fault", "name"), self.found_if(change))


class Malformed(CompareCase):
    def found_if(self, opcode, change):
        def rewrite(data):
            return change(data) if getattr(mistakes.decode(data), "opcode", 0) == opcode else data
        return findings(mistakes.rewritten(wander(), rewrite))

    def test_a_message_that_cannot_be_read_is_the_only_fault(self):
        for opcode, name, blame, change in (
                (mistakes.KEYS, "MoveToState", "client", lambda data: data[:-4]),
                (mistakes.KEYS, "MoveToState", "client", lambda data: data[8:]),
                (mistakes.KEYS, "MoveToState", "client", lambda data: data[:4] + data[8:]),
                (mistakes.POSITION, "AutonomousPosition", "client", lambda data: data[:-8]),
                (mistakes.JUMP, "Jump", "client", lambda data: data[:28]),
                (mistakes.ECHO, "UpdatePosition", "server", lambda data: data[:-4]),
                (mistakes.VECTOR, "VectorUpdate", "server", lambda data: data[:20] + data[32:])):
            with self.subTest(name):
                self.assertEqual([(line["kind"], line["blame"], line["evidence"]["message"])
                                  for line in self.found_if(opcode, change)
                                  if line["severity"] == "fault"], [("malformed", blame, name)])

    def test_spare_bytes_or_no_padding_do_no_harm(self):
        for change in (lambda data: data + bytes(4), lambda data: data[:-3]):
            self.assertEqual(labels(self.found_if(mistakes.KEYS, change)),
                             [("malformed", "note", "size")])

    def test_what_a_field_of_the_wrong_width_spoils_is_one_cause(self):
        found = self.found_if(mistakes.POSITION, lambda data: data[:-12] + struct.pack(
            "<4I", *struct.unpack("<4H", data[-12:-4])) + data[-4:])
        self.assertEqual([line["kind"] for line in found if line["severity"] == "fault"],
                         ["malformed"])


class Places(CompareCase):
    def test_a_client_that_keeps_its_landblock_through_a_portal(self):
        def stay(m, _):
            if m.is_report:
                m.cell = m.cell & 0xFFFF | 0x01100000
        found = of_messages(mistakes.planted(play.datagrams_of(errand.healthy()), stay))
        self.assertIn(("wrong-cell", "fault", "position.cell"), labels(found))

    def test_one_indoor_cell_may_be_long_but_not_also_wide(self):
        for heading, expected in ((90, []), (45, [("wrong-cell", "note", "position.cell")])):
            made = Errand(dataclasses.replace(Errand().pose, heading=heading))
            made.run(6)
            self.assertEqual(labels(of_messages(made.messages())), expected)


class RunRates(CompareCase):
    def blamed(self, pace, relayed):
        """The skills give a rate of 2.375."""
        rest = running.after(8.5, pace).moved(0.79j)
        messages = [described(0, 200), *running.a_run(8, pace, relayed),
                    play.keys(13.5, running.after(8.5, pace), hold="Run"),
                    play.position(14.5, rest),
                    play.keys(20, rest, hold="Run", forward="WalkForward"),
                    play.running(20.001, relayed, 2)]
        messages += [play.position(20 + second, rest.moved(
            1j * (4 * pace * second - running.START_COST))) for second in range(1, 6)]
        return {line["blame"] for line in findings(running.echoed(messages))
                if line["severity"] == "fault"}

    def test_the_skills_show_who_has_the_wrong_rate(self):
        self.assertEqual(self.blamed(2.375, 3), {"server"})
        self.assertEqual(self.blamed(2.375, 1.8), {"server"})
        self.assertEqual(self.blamed(3, 2.375), {"client"})

    def test_both_may_go_by_another_formula(self):
        self.assertEqual(self.blamed(3, 3), set())
        self.assertEqual(self.blamed(3.8, 3), {"client"})


class Strangers(CompareCase):
    """Another player, whose client is not in the capture."""

    def told(self, change):
        other = play.PLAYER + 1
        news = Errand(identity=other)
        for _ in range(3):
            news.run(2)
        seen = [each for each in news.messages() if each.is_about(play.UPDATE_MOTION, other)
                or each.is_about(play.UPDATE_POSITION, other)]
        return labels(of_messages(mistakes.planted(
            play.datagrams_of(play.in_order(Errand().messages() + seen)), change, other)))

    def test_what_some_keys_give_is_no_finding(self):
        self.assertEqual(self.told(lambda m, _: True), [])

    def test_what_no_keys_give(self):
        for field, wrong in (("forward_command", {"forward": 7, "forward_speed": -1.0}),
                             ("sidestep_speed", {"sidestep": 15, "sidestep_speed": -3.5}),
                             ("turn_command", {"turn": 14})):
            with self.subTest(field):
                self.assertEqual(
                    self.told(lambda m, _: m.opcode != mistakes.MOTION or vars(m).update(wrong)),
                    [("relay-mismatch", "fault", "movement.state." + field)])

    def test_one_who_stands_still_at_the_same_moment_is_not_taken_for_the_player(self):
        made, other = Errand(), Errand(play.Pose(0x01100100, 3, 3, 0.005), play.PLAYER + 1)
        for _ in range(3):
            made.run(2)
            other.wait(5.4)
            other.press()
        early = [dataclasses.replace(each, t=each.t - 0.005) for each in other.sent
                 if each.opcode == play.UPDATE_MOTION]
        lines = compare(play.in_order(made.messages()[2:] + early))
        self.assertEqual([line for line in pick(lines, "finding") if line["kind"] in MESSAGE_KINDS],
                         [])
        self.assertEqual(pick(lines, "sample", source="client")[-1]["object"], "0x50000001")

    def test_a_body_that_is_never_on_the_ground(self):
        self.assertEqual(self.told(mistakes.MISTAKES["grounded-flag-missing"].change),
                         [("relay-mismatch", "fault", "contact")])


class Links(CompareCase):
    def test_no_link_puts_a_healthy_message_at_fault(self):
        for source in (wander(), play.datagrams_of(errand.healthy())):
            for name, link in links.LINKS.items():
                for seed in range(3):
                    with self.subTest(name, seed=seed):
                        self.assert_no_fault(of_messages(link(source, random.Random(seed))))

    def test_a_relayed_jump_that_is_timed_before_its_jump_is_not_the_last_one_again(self):
        script, path = self.folder / "script.jsonl", self.folder / "jumps.pcap"
        lines = [{"ticks": 900, "start": {"cell": "0xA9B40019", "x": 84, "y": 7.1, "z": 94.005}}]
        for t in range(2, 24, 4):
            lines += {"t": t, "charge": True}, {"t": t + 0.5, "jump": 0.5}
        script.write_text("".join(json.dumps(line) + "\n" for line in lines))
        harness.run("simulate", "--instant", "--script", script, "--record", path)
        relay = struct.pack("<II", 0xF74E, 0x50000001)
        early = [each._replace(time=each.time - 60_000 * (relay in each.payload))
                 for each in captures.read_pcap(path.read_bytes())]
        self.assertEqual(sum(relay in each.payload for each in early), 6)
        self.assertEqual(of_messages(sorted(early, key=lambda each: each.time)), [])

    def test_mistakes_show_through_jitter(self):
        for name in ("raw-run-forward", "contact-cleared", "jump-in-world-axes", "turn-mirrored",
                     "backstep-relayed-as-run", "grounded-flag-missing", "motion-sequence-stuck",
                     "jump-relayed-in-body-axes", "no-echoes", "order-always-zero"):
            mistake = mistakes.MISTAKES[name]
            late = links.jitter(0.06, False)(mistakes.planted(wander(), mistake.change),
                                             random.Random(1))
            with self.subTest(name):
                self.assertTrue(any(map(mistake.is_named_by, findings(late))))


class Orders(CompareCase):
    def test_an_idle_state_cancels_a_walk_to_only_if_the_body_walks_on(self):
        for seconds, expected in ((3, [("cancelled-move", "fault", "name")]), (0, [])):
            made = Errand()
            made.run(2)
            made.order_walk(3)
            made.press()
            made.travel(seconds)
            made.run(2)
            self.assertEqual(labels(of_messages(made.messages())), expected)

    def test_an_idle_state_cancels_a_turn_to_only_if_the_body_turns_on(self):
        for heading, expected in ((170, [("cancelled-move", "fault", "name")]), (96, [])):
            made = Errand()
            made.order_turn(170)
            made.press()
            made.wait(1)
            made.pose = dataclasses.replace(made.pose, heading=heading)
            made.report()
            self.assertEqual(labels(of_messages(made.messages())), expected)

    def test_the_first_stance_is_the_one_that_the_player_was_created_in(self):
        for style, expected in ((None, []),
                                ("Magic", [("raw-state", "fault", "motion.current_style")])):
            made = Errand()
            created = made.sent[1].data
            created[14] |= 1
            created[20:20] = struct.pack("<IBBHII", 8, 0, 0, 0x3D, 0, 0)
            made.style = style
            made.run(2)
            self.assertEqual(labels(of_messages(made.messages())), expected)

    def test_a_body_may_charge_to_its_goal_but_not_appear_there(self):
        for speed, expected in ((9, []), (60, ["unexplained"])):
            made = Errand()
            made.run(2)
            made.order_walk(10)
            made.report()
            made.wait(1, speed)
            made.report()
            self.assertEqual([line["kind"] for line in findings(made.messages())
                              if line["severity"] == "fault"], expected)

    def test_a_report_may_cross_an_order(self):
        made = Errand()
        made.run(2)
        made.change_stance("Magic")
        made.sent.append(play.keys(made.t - 3.005, made.pose, hold="Run"))
        self.assert_no_fault(of_messages(made.messages()))

    def test_keys_go_unanswered_while_logging_off(self):
        for leaves in (False, True):
            made = Errand()
            made.run(2)
            made.sent += [play.Message(made.t, True, bytearray(struct.pack("<II", 0xF653, 0)))
                          ] * leaves
            for press in range(6):
                made.wait(1)
                made.sent.append(play.keys(made.t, made.pose, hold="Run",
                                           turn=("TurnLeft", "TurnRight")[press % 2]))
            self.assertEqual(bool(of_messages(made.messages())), not leaves)

    def test_teleports_that_are_not_counted(self):
        made = Errand()
        for room in (0x02200100, 0x03300100):
            made.run(2)
            made.teleport(play.Pose(room, 5, 5, 0.005), is_counted=False)
        self.assertIn(("sequence", "fault", "teleport_sequence"),
                      labels(of_messages(made.messages())))

    def test_a_forced_position_that_the_client_does_not_take_up(self):
        made = Errand()
        made.run(2)
        made.pose, made.stamps["force"] = made.pose.moved(-3), 1
        made.echo()
        made.run(4)
        stale = mistakes.planted(play.datagrams_of(made.messages()), lambda m, _: setattr(
            m, "force", 0 if m.is_report else m.force))
        self.assertEqual(labels(of_messages(made.messages())), [("snap-back", "fault", None)])
        self.assertIn(("stale-stamp", "fault", "force_position_sequence"),
                      labels(of_messages(stale)))


class Jumps(CompareCase):
    def test_a_key_in_mid_jump_is_pressed_in_the_air(self):
        for contact, expected in ((False, []), (True, [("contact", "fault", "contact")])):
            made = Errand()
            made.sent += [play.jump(3, made.pose, (0, 0, 5)),
                          play.keys(3.5, made.pose.moved(0j, 1.27), contact, hold="Run"),
                          play.position(4.5, made.pose)]
            found = [line for line in of_messages(made.messages()) if line["blame"] == "client"]
            self.assertEqual(labels(found), expected)

    def test_a_jump_on_the_spot_may_end_on_a_stair_unless_the_body_then_comes_down(self):
        for stays, expected in ((0.25, []), (0, [("contact", "fault", "contact")])):
            made = Errand()
            made.sent += [play.jump(3, made.pose, (0, 0, 5)),
                          play.position(3.97, made.pose.moved(0j, 0.25)),
                          play.keys(5, made.pose.moved(0j, stays), hold="Run")]
            found = [line for line in of_messages(made.messages()) if line["blame"] == "client"]
            self.assertEqual(labels(found), expected)

    def test_a_key_may_find_the_body_rebounding_from_a_fall(self):
        for fall, expected in ((1.5, []), (0, [("contact", "fault", "contact")])):
            made = Errand()
            landing = made.pose.moved(0.1j, -fall)
            made.sent += [play.keys(2, made.pose, hold="Run"), play.position(3, landing),
                          play.keys(3.04, landing, False, hold="Run", turn="TurnLeft"),
                          play.keys(3.1, landing, hold="Run")]
            found = [line for line in of_messages(made.messages()) if line["kind"] == "contact"]
            self.assertEqual(labels(found), expected)

    def test_a_body_that_rises_with_no_jump(self):
        for rise, expected in ((1.27, [("jump-form", "note", "name")]), (-1.27, [])):
            made = Errand()
            made.sent += [play.keys(3.5, made.pose.moved(0j, rise), False, hold="Run")]
            self.assertEqual(labels(of_messages(made.messages())), expected)

    def test_a_jump_on_the_spot_after_the_body_has_stopped_shows_an_unsent_release(self):
        for speed, kind in ((0.5, "unsent-key"), (6, "jump-launch")):
            made = Errand()
            made.press(runs=True)
            made.travel(2)
            made.wait(0.9, speed)
            made.sent.append(play.jump(made.t, made.pose, (0, 0, 5)))
            self.assertEqual([line["kind"] for line in findings(made.messages())
                              if line["severity"] == "fault"], [kind])

    def test_a_position_in_mid_jump_is_a_note(self):
        made = Errand()
        made.sent += [play.jump(3, made.pose, (0, 0, 5)),
                      play.position(3.5, made.pose.moved(0j, 1.27))]
        made.sent[-1].data[-4] = 0
        self.assertIn(("cadence", "note", "airborne-report"), labels(of_messages(made.messages())))


class Releases(CompareCase):
    def halted(self, late, then=lambda made: None):
        """The body runs for 0.6 s after a report, and the next one comes `late` after that."""
        made = Errand()
        made.press(runs=True)
        made.travel(2)
        made.wait(0.6, 7.3)
        made.wait(late)
        made.report()
        made.wait(1)
        then(made)
        return [line["kind"] for line in findings(made.messages()) if line["severity"] == "fault"]

    def test_a_timer_that_began_again_at_the_halt_shows_a_release(self):
        self.assertEqual(self.halted(1), ["unsent-key"])
        self.assertEqual(self.halted(1, lambda made: made.press(runs=True)), ["unsent-key"])

    def test_a_wall_leaves_the_timer_alone(self):
        self.assertEqual(self.halted(0.4), [])

    def test_a_report_from_a_wall_may_be_held_up(self):
        self.assertEqual(self.halted(1, Errand.press), [])


class Cadence(CompareCase):
    def assert_pattern(self, made, severity, pattern):
        self.assertEqual(labels(of_messages(made.messages())), [("cadence", severity, pattern)])

    def test_timers_of_other_lengths(self):
        for interval, severity, pattern in (
                (3.5, "fault", "silence"), (1.875, "note", "slow-timer"),
                (0.5, "note", "extra-reports"), (0.1, "fault", "flood")):
            made = Errand()
            made.run(8, interval=interval)
            with self.subTest(pattern):
                self.assert_pattern(made, severity, pattern)

    def test_no_positions_at_all_between_busy_keys(self):
        made = Errand()
        for press in range(1, 7):
            made.press(runs=press % 2)
            made.wait(1.6, 6 if press % 2 else 0.5)
        self.assertIn(("cadence", "fault", "silence"), labels(of_messages(made.messages())))

    def test_a_stop_just_inside_a_cell_is_reported_in_time(self):
        made = Errand(play.Pose(0xA9B40001, 17.4, 10, 0.005, 90))
        made.press(runs=True)
        made.travel(1)
        made.press()
        made.wait(0.4, 1.97)
        made.report()
        self.assertEqual(of_messages(made.messages()), [])

    def test_keys_in_place_of_positions(self):
        made = Errand()
        made.run(6, report=lambda: made.press(runs=True))
        self.assert_pattern(made, "fault", "state-as-heartbeat")

    def test_reports_while_standing(self):
        made = Errand()
        for _ in range(6):
            made.wait(1)
            made.report()
        self.assert_pattern(made, "note", "idle-reports")

    def test_each_report_twice(self):
        made = Errand()
        made.run(5, report=lambda: (made.report(), made.report()))
        self.assertIn(("cadence", "note", "doubled"), labels(of_messages(made.messages())))

    def test_stops_that_are_not_reported(self):
        made = Errand()
        made.run(2)
        for _ in range(5):
            made.press(runs=True)
            made.wait(0.8, 5)
            made.press()
            made.wait(4, 0.2)
        self.assert_pattern(made, "note", "unreported-stop")

    def test_rooms_that_are_not_reported(self):
        made = Errand()
        made.run(2)
        for room in range(1, 6):
            made.wait(0.8, 5)
            made.pose = play.Pose(0x01100100 + room, made.pose.x, made.pose.y, made.pose.z, 90)
            made.press(runs=room % 2)
        self.assert_pattern(made, "note", "missing-cell-report")


class ComputingServer(CompareCase):
    """It gives a place of its own between any two reports, a little behind the client."""

    def found_if(self, **wrong):
        made = Errand()
        made.press(runs=True)
        for _ in range(40):
            made.wait(0.5, 6)
            reported, made.pose = made.pose, dataclasses.replace(made.pose.moved(-1), **wrong)
            made.echo()
            made.wait(0.1)
            made.echo()
            made.pose = reported
            made.wait(0.4, 7.5)
            made.sent.append(play.position(made.t, made.pose))
        return labels(of_messages(made.messages()))

    def test_its_own_positions_are_no_finding(self):
        self.assertEqual(self.found_if(), [])

    def test_a_height_or_heading_that_keeps_far_from_the_reports(self):
        self.assertIn(("relay-mismatch", "fault", "position.z"), self.found_if(z=30))
        self.assertIn(("relay-mismatch", "fault", "position.heading"), self.found_if(heading=0))


class TwoClients(CompareCase):
    def seen_by_another(self, change, *more):
        """The second client stands by, and is told what the first is of its own player."""
        runner = errand.healthy()
        bystander = Errand(identity=play.PLAYER + 1).messages() + list(more) + [
            each for each in runner
            if each.opcode in (play.UPDATE_MOTION, play.UPDATE_POSITION) and not each.to_server]
        told = play.datagrams_of(play.in_order(bystander))
        told = mistakes.planted(told, change, play.PLAYER)
        moved = [errand.second_client(links.at(each, 0.001)) for each in told]
        return of_messages(links.by_time(play.datagrams_of(runner) + moved))

    def test_the_same_news_is_no_finding(self):
        self.assertEqual(self.seen_by_another(lambda m, _: True), [])

    def test_a_player_that_is_shown_and_then_never_moves(self):
        shown = play.create_object(1.5, play.PLAYER, 0x02000001, Errand().pose)
        self.assertEqual(self.seen_by_another(lambda m, _: m.is_report), [])
        found = self.seen_by_another(lambda m, _: m.is_report, shown)
        self.assertEqual({(line["kind"], line["evidence"]["told_session"]) for line in found},
                         {("missing-relay", 2)})

    def test_what_only_the_other_is_told_wrongly(self):
        for name in ("run-relayed-as-walk", "run-relayed-at-rate-1", "echo-mirrored",
                     "echo-too-high", "grounded-flag-missing", "stops-not-relayed",
                     "motion-of-no-instance", "every-echo-a-teleport"):
            mistake = mistakes.MISTAKES[name]
            with self.subTest(name):
                found = list(filter(mistake.is_named_by, self.seen_by_another(mistake.change)))
                self.assertEqual([(line["blame"], line["evidence"]["told_session"])
                                  for line in found], [("server", 2)])
