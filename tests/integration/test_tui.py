"""--tui and the plain log, in a real terminal of 80 by 24."""

import json
import re
import shutil
import signal

import captures
import harness
import live_rig
import peers
import play
import play_case
from play_case import told
from tmux_rig import Terminal


class OnARecording(harness.Case):
    def setUp(self):
        super().setUp()
        shutil.copy(harness.PCAPS / "w-plus-d-undeclared.pcap", self.folder / "play.pcap")

    def open(self, *more, **options):
        terminal = Terminal(self, "replay", "play.pcap", "--tui", *more, **options)
        terminal.wait_for(r"^ ENDED (.*\n)+.*q quit")
        return terminal

    def test_it_pins_the_fault_and_stays_until_q(self):
        terminal = self.open()
        shown = terminal.screen()
        self.assertRegex(shown, r"FAULT x\d+ undeclared-sidestep")
        self.assertRegex(shown, r"position 0xA9B4")
        self.assertRegex(shown, r"link +messages \d+  gaps 0  resent 0  errors 0")
        terminal.press("q")
        shown = terminal.wait_for("exit 0, modes kept")
        self.assertFalse(terminal.is_on_alternate_screen())
        self.assertIn("undeclared-sidestep", shown)

    def test_the_gauges_show_the_moment_of_the_chosen_row(self):
        terminal = self.open()
        terminal.type("/name == UpdateMotion && object.is_player == true")
        terminal.press("Enter")
        terminal.wait_for("─ filter: name == UpdateMotion")
        terminal.press("Home", "Down")
        shown = terminal.wait_for(r"PAUSED (.*\n)+relayed +RunForward x2.38 +- +-")
        self.assertRegex(shown, r"keys +\[W\] X  Z  C  A  D \[run\]")
        self.assertRegex(shown, r"sent +WalkForward +- +-")
        self.assertNotIn("c2s", shown)
        terminal.press("Enter")
        terminal.wait_for(r"─ fields(.*\n)+.*object_id: 0x5")
        terminal.press("End")
        terminal.wait_for("turn_speed")
        terminal.press("Escape")
        terminal.wait_for("─ filter: ")
        terminal.press("Escape")
        terminal.wait_for(r"─ movement(.*\n)+.*c2s")

    def test_a_wrong_filter_gets_its_caret_and_can_be_mended(self):
        terminal = self.open()
        terminal.type("/name == Jumpp")
        terminal.press("Enter")
        terminal.wait_for(r"did you mean Jump\?(.*\n)+ +\^")
        terminal.press("BSpace", "Enter")
        terminal.wait_for("Nothing matches")

    def test_f_opens_a_finding_and_m_marks_it(self):
        terminal = self.open()
        terminal.press("f")
        terminal.wait_for(r"─ fields.*\n.*undeclared-sidestep")
        terminal.type("mhère")
        terminal.press("Enter")
        at = re.search(r"marked ([\d.]+) s", terminal.wait_for("marked "))[1]
        markers = harness.jsonl("replay", self.folder / "play.pcap", kind="marker")
        self.assertEqual([marker["note"] for marker in markers], ["hère"])
        self.assertAlmostEqual(markers[0]["t"], float(at), delta=0.001)

    def test_it_follows_a_resize(self):
        terminal = self.open()
        for columns, rows in (120, 40), (30, 6), (80, 24):
            terminal.tmux("resize-window", "-x", columns, "-y", rows)
            terminal.wait_for(rf"\A ENDED (.*\n){{{rows - 1}}}Space pause")
            terminal.wait_for(rf"^(?=─ movement).{{{columns}}}$")

    def test_the_terminal_is_restored_however_it_ends(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGQUIT, signal.SIGABRT:
            with self.subTest(signal=number.name):
                terminal = self.open()
                terminal.signal(number)
                terminal.wait_for(r"exit \d+, modes kept")
                self.assertFalse(terminal.is_on_alternate_screen())

    def test_keys_work_while_the_capture_comes_on_stdin(self):
        terminal = Terminal(self, "replay", "-", "--tui", stdin=self.folder / "play.pcap")
        terminal.wait_for("ENDED")
        terminal.press("q")
        terminal.wait_for("exit 0, modes kept")

    def test_it_is_refused_without_a_terminal_and_leaves_no_file(self):
        done = harness.run("replay", "play.pcap", "--tui", "--timeline", "t.jsonl", status=2,
                           cwd=self.folder)
        self.assertIn("needs a terminal", done.stderr)
        self.assertFalse((self.folder / "t.jsonl").exists())

    def test_the_plain_log_fits_and_leaves_out_dull_samples(self):
        terminal = Terminal(self, "replay", "play.pcap", "--compare")
        terminal.wait_for("exit 0")
        lines = terminal.screen("-J", "-S", "-").splitlines()
        wide = [line for line in lines if len(line.rstrip()) > 80]
        self.assertEqual(wide, [])
        piped = harness.run("replay", self.folder / "play.pcap", "--compare").stdout.splitlines()

        def count(word, among):
            return sum(f" {word} " in line for line in among)
        self.assertEqual(count("MoveToState", lines), count("MoveToState", piped))
        self.assertTrue(0 < count("sample", lines) < count("sample", piped) / 5)
        self.assertGreater(max(map(len, piped)), 140)


class Live(harness.Case):
    def test_a_proxy_shows_its_address_then_the_client_and_keeps_a_marker(self):
        server = live_rig.Server()
        self.addCleanup(server.close)
        terminal = Terminal(self, "proxy", "--listen", "127.0.0.1:0", "--server", server.address,
                            "--record", "live.pcap", "--tui")
        shown = terminal.wait_for(r"WAITING(.*\n)+start the client with.* -h 127.0.0.1:\d+")
        port = int(re.search(r"-h 127.0.0.1:(\d+)", shown)[1])
        with live_rig.udp_socket() as client:
            for datagram in live_rig.login(), live_rig.position(1), live_rig.position(2):
                client.sendto(datagram, ("127.0.0.1", port))
                server.receive()
        self.assertNotIn("hunter2", terminal.wait_for(r"LIVE (.*\n)+position 0x"))
        terminal.type("mthe stairs")
        terminal.press("Enter")
        terminal.wait_for("marker +the stairs")
        terminal.press("q")
        terminal.wait_for(r"3 datagrams(.*\n)+exit 0, modes kept")
        kept = (self.folder / "live.pcap.markers.jsonl").read_text().splitlines()
        self.assertEqual(json.loads(kept[-1])["note"], "the stairs")


class Playing(play_case.Case):
    def test_space_pauses_the_playing_and_t_skips_to_the_next_teleport(self):
        path = self.record(play_case.entering() + [
            told(40, "soon"), play.news(90000, peers.TELEPORT, peers.words(1)),
            play.action(90001, peers.LOGIN_COMPLETE, b""), told(90002, "the end")])
        terminal = Terminal(self, "play", path, "--as", "server", "--listen", "127.0.0.1:0",
                            "--speed", 40, "--tui")
        port = re.search(r"-h 127.0.0.1:(\d+)", terminal.wait_for(r"-h 127.0.0.1:\d+"))[1]
        terminal.press("Space")
        terminal.wait_for("paused; space goes on")
        client = self.kept(peers.Client(int(port)))
        client.run_until(lambda: client.player)
        client.run_for(1.2)
        self.assertNotIn(captures.server_text("soon"), client.messages)
        terminal.press("Space", "t")
        client.run_until(lambda: captures.server_text("the end") in client.messages)
        terminal.press("q")
        terminal.wait_for("exit 0, modes kept")
