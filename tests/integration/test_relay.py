"""acscope proxy: forwarding, recording and the timeline, when nothing goes wrong."""

import os
import pty
import random
import shutil
import signal
import subprocess
import time
import unittest

import harness
import live_rig
from live_rig import in_private_network, login, position, read_frames


class RetailSession(live_rig.Case):
    def pass_through(self, datagrams):
        client, upstreams = self.client(), []
        for from_client, offset, data in datagrams:
            if from_client:
                upstreams.append(self.send_up(client, data, offset))
            else:
                self.send_down(client, upstreams[-1], data, offset)
        self.assertEqual(len(set(upstreams)), 1)
        return client

    @harness.needs_shared
    def test_arrives_unchanged_and_replays_to_the_live_timeline(self):
        recording, timeline = self.folder / "séance 1.pcap.zst", self.folder / "live.jsonl"
        self.start_proxy("--all", "--compare", "--record", recording, "--timeline", timeline)
        datagrams = live_rig.retail_datagrams()
        client = self.pass_through(datagrams)
        self.proxy.stop()

        self.assertIn("1 session, 387 datagrams, 229 messages", self.proxy.said)
        self.assertIn("387 verified, 0 unverified, 0 bad", self.proxy.said)
        frames = read_frames(recording)
        self.assertEqual(len(frames), 387)
        for frame, (from_client, offset, data) in zip(frames, datagrams):
            ends = client.getsockname(), ("127.0.0.1", self.server.port + offset)
            self.assertEqual((frame.source, frame.destination), ends[::1 if from_client else -1])
        self.assertEqual([frame.payload for frame in frames[1:]], [d[2] for d in datagrams[1:]])
        replayed = harness.run("replay", recording, "--all", "--compare", "--format", "jsonl")
        live = timeline.read_text()
        self.assertEqual(live.splitlines()[1:], replayed.stdout.splitlines()[1:])
        self.assertEqual(len(harness.parse_lines(live, "message")), 229)
        self.assertEqual(harness.parse_lines(live, "error"), [])

    @harness.needs_shared
    @unittest.skipUnless(shutil.which("tshark"), "needs tshark")
    def test_tshark_reads_a_recording_flushed_many_times_and_finds_its_checksums_good(self):
        recording = self.folder / "a.pcap.zst"
        self.start_proxy("--record", recording)
        self.pass_through(live_rig.retail_datagrams()[:100])
        live_rig.wait_until(lambda: recording.stat().st_size > 1000, "a flush")
        self.pass_through(live_rig.retail_datagrams())
        self.proxy.stop()
        fields = subprocess.run(
            ["tshark", "-n", "-r", recording, "-o", "ip.check_checksum:TRUE", "-o",
             "udp.check_checksum:TRUE", "-T", "fields", "-e", "ip.checksum.status", "-e",
             "udp.checksum.status"], capture_output=True, text=True, check=True).stdout
        self.assertEqual(fields.splitlines(), ["1\t1"] * 487)

    @harness.needs_shared
    def test_a_new_login_from_the_same_port_is_a_new_session(self):
        timeline = self.folder / "live.jsonl"
        self.start_proxy("--all", "--timeline", timeline)
        self.pass_through(live_rig.retail_datagrams()[:150] + live_rig.retail_datagrams())
        self.proxy.stop()
        messages = harness.parse_lines(timeline.read_text(), "message")
        self.assertEqual(sum(line["session"] == 2 for line in messages), 229)


class Forwarding(live_rig.Case):
    def test_bytes_that_are_not_the_games_pass_unchanged_on_both_ports(self):
        recording = self.folder / "a.pcap"
        self.start_proxy("--record", recording, "--keep-secrets")
        client, dice, sent = self.client(), random.Random(1), []
        for size in (0, 1, 19, 20, 21, 484, 1473, 9000, 65507):
            for offset in (0, 1):
                data = dice.randbytes(size)
                self.send_down(client, self.send_up(client, data, offset), data, 1 - offset)
                sent += [data, data]
        self.proxy.stop()
        self.assertEqual([frame.payload for frame in read_frames(recording)], sent)

    @in_private_network
    def test_large_datagrams_cross_a_loopback_that_must_fragment_them(self):
        subprocess.run(["ip", "link", "set", "lo", "mtu", "1500"], check=True)
        self.start_proxy()
        client, data = self.client(), random.Random(1).randbytes(9000)
        self.send_down(client, self.send_up(client, data), data)

    def test_each_of_many_clients_keeps_its_own_socket(self):
        self.start_proxy()
        clients = [self.client() for _ in range(200)]
        upstreams = [self.send_up(client, login()) for client in clients]
        self.assertEqual(len(set(upstreams)), len(clients))
        for number, (client, upstream) in enumerate(zip(clients, upstreams)):
            self.send_down(client, upstream, b"for %d" % number, offset=1)
            self.assertEqual(self.send_up(client, b"again", offset=1), upstream)
        self.proxy.stop()

    def test_an_ipv4_client_reaches_an_ipv6_server(self):
        try:
            self.server = self.kept(live_rig.Server("::1"))
        except OSError:
            self.skipTest("needs IPv6 on loopback")
        recording, timeline = self.folder / "a.pcap", self.folder / "a.jsonl"
        self.start_proxy("--record", recording, "--timeline", timeline)
        client = self.client()
        self.round_trip(client, login())
        self.play(client, range(1, 4))
        self.proxy.stop()
        live = harness.parse_lines(timeline.read_text())
        self.assertEqual(live[1:], harness.jsonl("replay", recording)[1:])
        self.assertEqual(sum(line["type"] == "message" for line in live), 3)

    @in_private_network
    def test_it_listens_on_9100_unless_told_and_prints_the_launch_line(self):
        self.proxy = self.kept(live_rig.Program(["proxy", "--server", self.server.port]))
        self.proxy.wait_for("acclient.exe -a ACCOUNT -v PASSWORD -h 127.0.0.1:9100\n")
        self.port = 9100
        self.round_trip(self.client(), offset=1)
        self.proxy.stop()

    def test_lines_appear_on_stdout_while_it_runs(self):
        self.start_proxy("--format", "jsonl", stdout=subprocess.PIPE)
        client = self.client()
        self.send_up(client, login())
        self.play(client, [1])
        self.assertTrue(any(b'"AutonomousPosition"' in line for line in self.proxy.process.stdout))
        self.proxy.stop()

    @unittest.skipIf(live_rig.UNDER_WINE, "POSIX signals")
    def test_each_stop_signal_finishes_the_files_even_when_it_comes_twice(self):
        for how in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            recording = self.folder / f"{how}.pcap.zst"
            self.start_proxy("--record", recording,
                             preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
            self.play(self.client(), range(1, 11))
            self.proxy.process.send_signal(how)
            self.proxy.stop(how=how)
            self.assertIn(f"recorded 10 datagrams to {recording}", self.proxy.said)
            self.assertEqual(len(read_frames(recording)), 10)


class Recordings(live_rig.Case):
    def test_the_password_is_forwarded_but_not_kept_unless_asked(self):
        for flags in ([], ["--keep-secrets"]):
            names = [self.folder / f"{len(flags)}.{kind}" for kind in ("pcap", "jsonl", "txt")]
            with names[2].open("wb") as screen:
                self.start_proxy("--all", "-v", "--record", names[0], "--timeline", names[1],
                                 *flags, stdout=screen)
            self.send_up(self.client(), login("hunter2-secret"))
            self.proxy.stop()
            self.assertIn("1 verified", self.proxy.said)
            self.assertEqual(b"hunter2" in names[0].read_bytes(), bool(flags))
            if not flags:
                self.assertNotIn("hunter2", names[1].read_text() + names[2].read_text())

    def test_an_existing_file_is_kept_unless_forced(self):
        recording = self.folder / "a.pcap"
        markers = self.folder / "a.pcap.markers.jsonl"
        recording.write_text("precious")
        markers.write_text('{"t":1,"note":"about the old one"}\n')
        said = harness.run("proxy", "--server", self.server.address, "--listen", "127.0.0.1:0",
                           "--record", recording, status=2).stderr
        self.assertIn("--force", said)
        self.assertEqual(recording.read_text(), "precious")
        self.start_proxy("--record", recording, "--force")
        self.proxy.stop()
        self.assertEqual(read_frames(recording), [])
        self.assertFalse(markers.exists())

    def test_a_port_in_use_is_named_and_leaves_no_file(self):
        taken = self.kept(live_rig.Server())
        said = harness.run("proxy", "--server", self.server.address, "--listen", taken.address,
                           "--record", self.folder / "a.pcap", status=2).stderr
        self.assertIn(f"cannot listen on {taken.address}", said)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_rotation_keeps_every_datagram_in_parts_that_sort_in_order(self):
        parts_folder, timeline = self.folder / "parts", self.folder / "a.jsonl"
        parts_folder.mkdir()
        self.start_proxy("--record", parts_folder / "a.pcap.zst", "--rotate-size", "10k",
                         "--timeline", timeline)
        self.play(self.client(), range(1, 301))
        self.proxy.stop()
        parts = sorted(parts_folder.iterdir())
        self.assertEqual([part.name for part in parts[:2]], ["a.pcap.zst", "a_00002.pcap.zst"])
        self.assertIn(f"in {len(parts)} parts", self.proxy.said)
        self.assertEqual([frame.payload for part in parts for frame in read_frames(part)],
                         [position(number) for number in range(1, 301)])
        harness.run("convert", *parts, self.folder / "whole.pcap")
        self.assertEqual(harness.parse_lines(timeline.read_text())[1:],
                         harness.jsonl("replay", self.folder / "whole.pcap")[1:])

    @unittest.skipIf(live_rig.UNDER_WINE, "a POSIX terminal")
    def test_enter_sets_a_marker_that_a_replay_shows_too(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        recording, timeline = self.folder / "a.pcap", self.folder / "a.jsonl"
        # A session leader's first terminal becomes its own.
        self.start_proxy("--record", recording, "--timeline", timeline, stdin=terminal,
                         start_new_session=True,
                         preexec_fn=lambda: os.close(os.open(os.ttyname(0), os.O_RDWR)))
        client = self.client()
        self.send_up(client, login())
        self.play(client, [1])
        os.write(keyboard, "stuck à gauche\n".encode())
        live_rig.wait_until(lambda: "stuck" in timeline.read_text(), "the marker")
        self.proxy.wait_for(r"markers are kept in \S+a.pcap.markers.jsonl")
        self.play(client, [2])
        self.proxy.stop()
        live = harness.parse_lines(timeline.read_text())
        self.assertEqual([line["note"] for line in live if line["type"] == "marker"],
                         ["stuck à gauche"])
        self.assertEqual(live[1:], harness.jsonl("replay", recording)[1:])


class Impairment(live_rig.Case):
    def test_delay_holds_each_way_and_the_recording_has_the_clients_view(self):
        recording = self.folder / "a.pcap"
        self.start_proxy("--delay", "0.1s", "--record", recording)
        start = time.monotonic()
        self.round_trip(self.client())
        self.assertGreaterEqual(time.monotonic() - start, 0.2)
        self.proxy.stop()
        asked, answered = read_frames(recording)
        self.assertGreaterEqual(answered.time - asked.time, 190_000)

    def survivors(self, *flags):
        """Sends 200 numbered datagrams each way. Returns those that came, and the recording."""
        recording = self.folder / "a.pcap"
        self.start_proxy(*flags, "--seed", "7", "--record", recording, "--force", "--keep-secrets")
        client, came = self.client(), {}
        for number in range(200):
            client.sendto(b"up %d" % number, ("127.0.0.1", self.port))
        first, upstream = self.server.receive()
        for number in range(200):
            self.server.sockets[0].sendto(b"down %d" % number, upstream)
        self.proxy.stop()
        for way, sock in (("up", self.server.sockets[0]), ("down", client)):
            came[way] = [first] if way == "up" else []
            while live_rig.is_readable(sock):
                came[way].append(sock.recv(100))
        return came, [frame.payload for frame in read_frames(recording)]

    def test_loss_drops_its_share_and_a_seed_repeats_it(self):
        came, recorded = self.survivors("--loss", "25%")
        for way in came.values():
            self.assertIn(len(way), range(125, 176))
        self.assertIn(f"{400 - len(came['up']) - len(came['down'])} lost on", self.proxy.said)
        self.assertEqual(sum(data.startswith(b"up") for data in recorded), 200)
        self.assertEqual([data for data in recorded if data.startswith(b"down")], came["down"])
        self.assertEqual(self.survivors("--loss", "25")[0], came)

    def test_jitter_reorders_and_stopping_loses_nothing_that_was_held(self):
        came, _ = self.survivors("--delay", "300", "--jitter", "300ms")
        numbers = [int(data.split()[1]) for data in came["down"]]
        self.assertNotEqual(numbers, sorted(numbers))
        self.assertEqual(sorted(numbers), list(range(200)))
        self.assertEqual(len(came["up"]), 200)

    def test_a_simulated_session_over_a_bad_link_replays_to_its_live_timeline(self):
        simulated = self.kept(live_rig.Program(["simulate", "--listen", "127.0.0.1:0"]))
        self.server.address = simulated.wait_for(r"127\.0\.0\.1:\d+")[0]
        recording, timeline = self.folder / "a.pcap", self.folder / "a.jsonl"
        self.start_proxy("--loss", "10", "--delay", "20", "--jitter", "15", "--seed", "3", "--all",
                         "--compare", "--record", recording, "--timeline", timeline)
        harness.run("simulate", "--server", f"127.0.0.1:{self.port}", "--scenario", "jump")
        self.proxy.stop()
        live = harness.parse_lines(timeline.read_text())[1:]
        self.assertEqual(live, harness.jsonl("replay", recording, "--all", "--compare")[1:])
        self.assertIn("Jump", [line.get("name") for line in live])
        self.assertIn(" 0 bad", self.proxy.said)


class Usage(live_rig.Case):
    def test_a_mistake_names_its_option_and_cause(self):
        for words, complaint in [
            (["--server", "127.0.0.1:70000"], "--server: .* port from 0 to 65535"),
            (["--server", "127.0.0.1:65535"], "from 1 to 65534"),
            (["--server", "[::1"], "--server: .* not an address"),
            (["--listen", "127.0.0.1:x"], "--listen: "),
            (["--allow", "127.0.0.0/33"], "--allow: .* not a network"),
            (["--delay", "-5"], "--delay takes 0 to 60000ms"),
            (["--jitter", "2min"], "--jitter takes"),
            (["--loss", "101"], "--loss takes 0 to 100%"),
            (["--loss", "0,5"], "point for decimals"),
        ]:
            with self.subTest(words):
                done = harness.run("proxy", "--server", self.server.address, "--listen",
                                   "127.0.0.1:0", *words, status=2, timeout=live_rig.PATIENCE)
                self.assertRegex(done.stderr, complaint)
        self.assertIn("--server 127.0.0.1:9000", harness.run("proxy", status=2).stderr)
