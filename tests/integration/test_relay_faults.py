"""acscope proxy when something around it goes wrong."""

import os
import random
import resource
import signal
import socket
import stat
import struct
import subprocess
import time
import unittest
import urllib.request

import harness
import live_rig
from captures import ACK, fragment, packet
from live_rig import in_private_network, login, position, read_bytes, read_frames

CONNECT_REQUEST, CONNECT_RESPONSE = 0x40000, 0x80000

posix_only = unittest.skipIf(live_rig.UNDER_WINE, "a fault that only POSIX can stage")


def message_count(timeline):
    return len(harness.parse_lines(read_bytes(timeline).decode(), "message"))


class Killed(live_rig.Case):
    def test_kill_9_loses_at_most_the_last_second_and_the_files_open(self):
        dice = random.Random(9)
        for suffix in ("", ".zst"):
            recording, timeline = self.folder / f"a.pcap{suffix}", self.folder / f"a.jsonl{suffix}"
            self.start_proxy("--record", recording, "--timeline", timeline)
            client, sent_at = self.client(), []
            self.send_up(client, login())
            end = time.monotonic() + 1.3 + dice.random() / 2
            while time.monotonic() < end:
                self.play(client, [len(sent_at) + 1])
                sent_at.append(time.monotonic())
                time.sleep(0.002)
            self.proxy.stop(status=-signal.SIGKILL, how=signal.SIGKILL)

            owed = sum(moment < sent_at[-1] - 1 for moment in sent_at)
            payloads = [frame.payload for frame in read_frames(recording)[1:]]
            self.assertGreaterEqual(min(len(payloads), message_count(timeline)), max(owed, 1))
            self.assertEqual(payloads, [position(n + 1) for n in range(len(payloads))])
            replayed = harness.run("replay", recording, "--format", "jsonl")
            self.assertEqual(len(harness.parse_lines(replayed.stdout, "message")), len(payloads))
            self.assertNotIn("cut", replayed.stderr)

    def test_a_recording_opens_before_its_first_datagram(self):
        recording = self.folder / "a.pcap.zst"
        self.start_proxy("--record", recording)
        live_rig.wait_until(lambda: recording.stat().st_size, "the file's header")
        self.proxy.stop(status=-signal.SIGKILL, how=signal.SIGKILL)
        self.assertEqual(read_frames(recording), [])


@posix_only
class Disk(live_rig.Case):
    def test_a_disk_that_fills_stops_nothing_else_and_leaves_readable_files(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (12_345, 12_345))

        for suffix in ("", ".zst"):
            recording, timeline = self.folder / f"a.pcap{suffix}", self.folder / f"a.jsonl{suffix}"
            self.start_proxy("--record", recording, "--timeline", timeline,
                             preexec_fn=limit_file_size)
            client = self.client()
            self.send_up(client, login())
            self.play(client, range(1, 6))
            live_rig.wait_until(lambda: timeline.stat().st_size and recording.stat().st_size
                                and message_count(timeline) == len(read_frames(recording)) - 1 == 5,
                                "a flush")
            self.play(client, range(6, 4001))
            self.proxy.wait_for(f"cannot write {recording}: File too large")
            self.proxy.wait_for(f"cannot write {timeline}: File too large")
            self.play(client, range(4001, 4011))
            self.proxy.stop(status=2)
            self.assertIn("4010 messages", self.proxy.said)
            self.assertGreaterEqual(len(read_frames(recording)), 6)
            self.assertGreaterEqual(message_count(timeline), 5)

    def test_a_full_disk_under_the_recording_spares_the_timeline(self):
        timeline = self.folder / "a.jsonl"
        self.start_proxy("--record", "/dev/full", "--timeline", timeline)
        self.proxy.wait_for("No space left on device")
        client = self.client()
        self.send_up(client, login())
        self.play(client, range(1, 11))
        self.proxy.stop(status=2)
        self.assertEqual(message_count(timeline), 10)

    def test_a_stalled_disk_does_not_hold_up_forwarding_and_its_drops_are_counted(self):
        pipe, copy = self.folder / "slow.pcap", self.folder / "copy.pcap"
        os.mkfifo(pipe)
        reader = os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb")
        self.start_proxy("--record", pipe, "--quiet")
        client, sent = self.client(), 0
        while "the recording cannot keep up" not in self.proxy.said:
            self.send_up(client, bytes(60_000))
            sent += 1
            self.assertLess(sent, 100_000)
        self.proxy.wait_for("the recording is stalled")
        os.set_blocking(reader.fileno(), True)
        with self.kept(reader), copy.open("wb") as output:
            draining = subprocess.Popen(["cat"], stdin=reader, stdout=output)
        self.proxy.stop(status=2)
        draining.wait(live_rig.PATIENCE)
        missed = int(self.proxy.wait_for(r"the recording missed (\d+) datagrams")[1])
        self.assertEqual(len(read_frames(copy)) + missed, sent)

    def test_a_disk_that_never_returns_is_given_up_on_request(self):
        pipe = self.folder / "stuck.pcap"
        os.mkfifo(pipe)
        self.addCleanup(os.close, os.open(pipe, os.O_RDONLY | os.O_NONBLOCK))
        self.start_proxy("--record", pipe)
        for _ in range(3):
            self.send_up(self.client(), bytes(60_000))
        self.proxy.process.send_signal(signal.SIGINT)
        self.proxy.wait_for("waiting for the recording to finish")
        self.proxy.stop(status=-signal.SIGINT)

    def test_files_are_their_owners_alone_whatever_the_umask_or_the_old_mode(self):
        recording, timeline = self.folder / "a.pcap", self.folder / "a.jsonl.zst"
        recording.touch()
        recording.chmod(0o666)
        self.start_proxy("--record", recording, "--timeline", timeline, "--force", "--rotate-size",
                         "10k", umask=0)
        self.play(self.client(), range(1, 101))
        self.proxy.stop()
        modes = [stat.S_IMODE(each.stat().st_mode) for each in self.folder.iterdir()]
        self.assertEqual(modes, [0o600] * 3)


class Viewer(live_rig.Case):
    COUNT = 2000  # several times what a pipe holds

    def start_playing(self, *more, **options):
        self.recording, self.timeline = self.folder / "a.pcap", self.folder / "a.jsonl"
        self.start_proxy("--record", self.recording, "--timeline", self.timeline, "--format",
                         "jsonl", *more, **{"stdout": subprocess.PIPE, **options})
        self.player = self.client()
        self.send_up(self.player, login())

    def assert_files_are_whole(self):
        self.assertEqual(len(read_frames(self.recording)), self.COUNT + 1)
        self.assertEqual(message_count(self.timeline), self.COUNT)

    def test_a_reader_that_leaves(self):
        self.start_playing()
        self.proxy.process.stdout.close()
        self.play(self.player, [1])
        self.proxy.wait_for("cannot write stdout")
        self.play(self.player, range(2, self.COUNT + 1))
        self.proxy.stop(status=2)
        self.assert_files_are_whole()

    @posix_only
    def test_a_stdout_that_was_closed_from_the_start_does_not_leak_into_a_file(self):
        self.start_playing(stdout=None, preexec_fn=lambda: os.close(1))
        self.play(self.player, range(1, self.COUNT + 1))
        self.proxy.stop(status=2)
        self.assert_files_are_whole()

    def test_a_reader_that_stalls_for_good(self):
        self.start_playing()
        self.play(self.player, range(1, self.COUNT + 1))
        self.proxy.wait_for("stdout is stalled")
        live_rig.wait_until(lambda: self.timeline.read_text().count('"message"') == self.COUNT,
                            "the timeline, in spite of the stall")
        self.proxy.stop(status=2)
        self.assert_files_are_whole()
        shown = harness.parse_lines(self.proxy.process.stdout.read().decode())
        missed = int(self.proxy.wait_for(r"(\d+) lines did not reach stdout")[1])
        self.assertEqual(len(shown) + missed, len(self.timeline.read_text().splitlines()))

    def test_a_reader_that_stalls_and_returns_misses_nothing(self):
        self.start_playing()
        self.play(self.player, range(1, self.COUNT + 1))
        self.proxy.wait_for("stdout is stalled")
        with (self.folder / "shown").open("wb") as shown:
            draining = subprocess.Popen(["cat"], stdin=self.proxy.process.stdout, stdout=shown)
        self.proxy.wait_for("stdout is moving again")
        self.proxy.stop()
        draining.wait(live_rig.PATIENCE)
        self.assertEqual(message_count(self.folder / "shown"), self.COUNT)

    def test_a_browser_that_asks_and_never_reads(self):
        self.start_playing("--ui", "127.0.0.1:0", stdout=subprocess.DEVNULL)
        host, port = self.proxy.wait_for(r"inspector is at http://([\d.]+):(\d+)").groups()
        browser = self.kept(socket.create_connection((host, int(port))))
        request = f"GET / HTTP/1.1\r\nHost: {host}:{port}\r\n\r\n".encode()
        browser.sendall(request * 50)
        for first in range(1, self.COUNT, 100):
            self.play(self.player, range(first, first + 100))
            with urllib.request.urlopen(f"http://{host}:{port}/api/progress") as other_browser:
                self.assertEqual(other_browser.status, 200)
        self.proxy.stop()
        self.assert_files_are_whole()


class Timeline(live_rig.Case):
    def setUp(self):
        super().setUp()
        self.recording, self.timeline = self.folder / "a.pcap", self.folder / "a.jsonl"
        self.files = ["--record", self.recording, "--timeline", self.timeline]

    def undisturbed_messages(self):
        lines = harness.parse_lines(self.timeline.read_text())[1:]
        self.assertEqual(lines, harness.jsonl("replay", self.recording)[1:])
        self.assertEqual({line["session"] for line in lines}, {1})
        times = [line["time"] for line in lines if "time" in line]
        self.assertEqual(times, sorted(times))
        return [line for line in lines if line["type"] == "message"]

    @posix_only
    def test_the_clock_stepping_back(self):
        shim, trigger = harness.BUILD / "tests/stepping_clock.so", self.folder / "step"
        if not shim.exists():
            self.skipTest(f"needs {shim}, which `make test-integration` builds")
        environment = {**os.environ, "LD_PRELOAD": str(shim), "STEPPING_CLOCK_FILE": str(trigger),
                       "ASAN_OPTIONS": "verify_asan_link_order=0"}
        self.start_proxy(*self.files, env=environment)
        client = self.client()
        self.send_up(client, login())
        self.play(client, [1])
        time.sleep(0.05)
        trigger.touch()
        stepped = subprocess.run(["date", "+%s"], env=environment, capture_output=True).stdout
        self.assertLess(int(stepped), time.time() - 3000)
        time.sleep(0.25)
        self.play(client, [2])
        live_rig.wait_until(lambda: self.timeline.read_text().count('"message"') == 2, "a flush")
        self.proxy.stop()
        first, second = self.undisturbed_messages()
        self.assertTrue(0.1 < second["t"] - first["t"] < 2 * live_rig.PATIENCE)

    def test_sequence_numbers_that_wrap(self):
        self.start_proxy(*self.files)
        client = self.client()
        for number in range(1, 21):
            self.send_up(client, position(number, sequence=2**32 - 10 + number))
        self.proxy.stop()
        self.assertEqual(len(self.undisturbed_messages()), 20)
        self.assertIn("0 gaps", self.proxy.said)

    def test_a_server_that_vanishes_and_returns(self):
        """On Windows, this is the test of error 10054."""
        self.start_proxy(*self.files)
        client, number = self.client(), 0
        upstream = self.send_up(client, login())
        self.send_down(client, upstream, packet(0, ACK, bytes(4)))
        self.server.vanish()
        while "does not answer" not in self.proxy.said:
            number += 1
            client.sendto(position(number), ("127.0.0.1", self.port))
            self.assertLess(number, 10 * live_rig.PATIENCE)
            time.sleep(0.1)
        self.server.come_back()
        self.server.sockets[1].sendto(packet(0, ACK, bytes(4)), upstream)
        self.assertEqual(client.recvfrom(100)[1], ("127.0.0.1", self.port + 1))
        self.proxy.wait_for("answers again")
        client.sendto(position(number + 1), ("127.0.0.1", self.port))
        while (arrival := self.server.receive())[0] != position(number + 1):
            pass
        self.assertEqual(arrival[1], upstream)
        self.proxy.stop()
        self.assertEqual(len(self.undisturbed_messages()), number + 1)

    def test_a_login_that_gets_no_answer_is_reported(self):
        self.start_proxy()
        self.send_up(self.client(), login())
        self.proxy.wait_for(f"the server at {self.server.address} does not answer")
        self.proxy.stop()

    def test_a_client_that_dies_does_not_disturb_another(self):
        self.start_proxy()
        dying, living = self.client("127.0.0.77"), self.client()
        upstream = self.round_trip(dying)
        dying.close()
        for _ in range(3):
            self.server.sockets[0].sendto(b"anyone there?", upstream)
            self.round_trip(living)
        self.proxy.stop()


class Floods(live_rig.Case):
    def start_session(self):
        self.timeline = self.folder / "a.jsonl"
        self.start_proxy("--timeline", self.timeline)
        self.player = self.client()
        self.upstream = self.send_up(self.player, login())
        self.send_down(self.player, self.upstream, packet(0, CONNECT_REQUEST, bytes(32)))
        self.send_up(self.player, packet(0, CONNECT_RESPONSE, bytes(8)), offset=1)
        player_create = struct.pack("<II", 0xF746, 0x50000001)
        self.send_down(self.player, self.upstream,
                       packet(2, pieces=[fragment(0, player_create)]), offset=1)
        self.play(self.player, [1])

    def assert_the_session_lives(self):
        self.assertEqual(self.round_trip(self.player, position(2)), self.upstream)
        self.proxy.stop()
        messages = harness.parse_lines(self.timeline.read_text(), "message")
        self.assertEqual([line["session"] for line in messages if line["dir"] == "c2s"], [1, 1])

    @staticmethod
    def newcomers(count):
        """Sockets with distinct addresses, each closed when the next is taken."""
        for number in range(count):
            with live_rig.udp_socket(f"127.1.{number // 250}.{number % 250 + 1}") as each:
                yield each

    def test_new_source_ports_give_way_and_a_new_player_still_gets_in(self):
        self.start_session()
        for each in self.newcomers(2500):
            self.send_up(each, login())
        self.proxy.wait_for("the limit of 1024 clients is reached")
        if not live_rig.UNDER_WINE:
            self.assertLess(len(os.listdir(f"/proc/{self.proxy.process.pid}/fd")), 1024 + 32)
        self.round_trip(self.client())
        self.assert_the_session_lives()

    def test_when_every_place_has_a_session_a_newcomer_is_refused(self):
        self.start_session()
        for each in self.newcomers(1023):
            self.round_trip(each, b"ping")
            self.send_up(each, b"and on")
        self.client().sendto(b"one too many", ("127.0.0.1", self.port))
        self.proxy.wait_for("dropped a datagram from .*: the limit on clients is reached")
        self.assert_the_session_lives()

    def test_fragments_that_never_complete(self):
        self.start_session()
        other = self.client()
        for number in range(1, 5001):
            self.send_up(other, packet(number, pieces=[fragment(number, bytes(448), 1, 8000)]))
        self.assert_the_session_lives()


class Addresses(live_rig.Case):
    def refusal(self, server, listen, *more):
        return harness.run("proxy", "--server", server, "--listen", listen, *more, status=2,
                           timeout=live_rig.PATIENCE).stderr

    def test_it_refuses_to_point_at_itself_by_either_port(self):
        port = self.server.port
        for server, listen in [(port, port), (port + 1, port), (port, port + 1)]:
            for host in ("127.0.0.1", "localhost", "[::ffff:127.0.0.1]"):
                self.assertIn("point at itself",
                              self.refusal(f"{host}:{server}", f"127.0.0.1:{listen}"))

    @in_private_network
    def test_it_refuses_to_point_at_itself_through_every_address(self):
        self.assertIn("point at itself",
                      self.refusal("127.0.0.9:9100", "0.0.0.0:9100", "--allow", "127.0.0.0/8"))
        self.assertIn("names no machine", self.refusal("0.0.0.0:9100", "127.0.0.1:9100"))

    @in_private_network
    def test_listening_beyond_loopback_needs_allow(self):
        self.assertIn("--allow", self.refusal(self.server.address, "0.0.0.0:0"))

    @in_private_network
    def test_replies_leave_from_the_address_that_the_client_used(self):
        self.start_proxy("--allow", "127.0.0.0/8", listen="0.0.0.0:0")
        for host in ("127.0.0.5", "127.0.0.6"):
            client = self.client()
            upstream = self.round_trip(client, host=host)
            self.send_down(client, upstream, b"from the other port", offset=1, host=host)
        self.proxy.stop()

    def test_allow_admits_just_what_it_names(self):
        recording = self.folder / "a.pcap"
        self.start_proxy("--allow", "127.0.0.2/31", "--allow", "127.0.0.9", "--record", recording)
        self.client("127.0.0.4").sendto(b"let me in", ("127.0.0.1", self.port))
        self.proxy.wait_for(r"from 127\.0\.0\.4:\d+: the sender is outside --allow")
        for host in ("127.0.0.2", "127.0.0.3", "127.0.0.9"):
            self.round_trip(self.client(host))
        self.proxy.stop()
        self.assertNotIn(b"let me in", recording.read_bytes())

    def test_only_the_server_can_reach_a_client_through_it(self):
        self.start_proxy()
        client = self.client()
        upstream = self.round_trip(client)
        self.client("127.0.0.2", self.server.port).sendto(b"not the server", upstream)
        self.proxy.wait_for("a reply came from another address than --server")
        self.round_trip(client)
        self.proxy.stop()

    def test_the_server_cannot_become_its_own_client(self):
        self.start_proxy()
        self.server.sockets[1].sendto(b"round and round", ("127.0.0.1", self.port))
        self.proxy.wait_for("the sender's address is the server's or the proxy's own")
        self.round_trip(self.client())
        self.proxy.stop()
