"""acscope.exe under Wine, held to the results of the Linux build."""

import os
import re
import shutil
import subprocess
import time
import unittest.mock
import zipfile

import harness
import live_rig
import peers
import play
import play_case
from tmux_rig import Terminal

EXE = harness.BUILD / "windows/acscope.exe"
LINUX = harness.ACSCOPE
WINE = ["wine", str(EXE)]


def setUpModule():
    os.environ.update(WINEPREFIX=str(harness.BUILD / "windows/wine"), WINEDEBUG="-all",
                      WINEDLLOVERRIDES="mscoree=;mshtml=", LC_ALL="C.UTF-8")
    os.makedirs(os.environ["WINEPREFIX"], exist_ok=True)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "timeout": 600}
    # Wine's services would otherwise start with each run, and hold its pipes open.
    subprocess.run(["wineserver", "--persistent=60"], **quiet)
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--kill"], **quiet)
    subprocess.run(["wineboot"], check=True, **quiet)
    harness.ACSCOPE = WINE


def on_linux(*arguments, **options):
    with unittest.mock.patch.object(harness, "ACSCOPE", LINUX):
        return harness.run(*arguments, **options)


class Offline(harness.Case):
    def check_same(self, *arguments, **options):
        expected = on_linux(*arguments, **options).stdout
        self.assertTrue(expected)
        self.assertTrue(harness.run(*arguments, **options).stdout == expected, arguments)

    def check_capture(self, path, *arguments):
        for command in ["replay", "--all", "--format", "jsonl"], ["replay", "-v"], \
                ["compare", "--format", "jsonl"]:
            self.check_same(*command, path.name, *arguments, cwd=path.parent)

    def test_the_samples_give_the_same_results(self):
        for path in harness.PCAPS.glob("*.pcap"):
            self.check_capture(path)

    @harness.needs_shared
    def test_retail_gives_the_same_results(self):
        for name in "retail/*.pcap", "retail/first*", "captures/in-world.pcap", "faults/air*":
            for path in harness.SHARED.glob(name):
                self.check_capture(path)
        self.check_capture(harness.SHARED / "oracle/played/obstacles.pcap", "--dat", "../dat")

    def test_pipes_are_binary(self):
        self.check_same("replay", "-", stdin=(harness.PCAPS / "lossy.pcap").read_bytes())
        copy = ["convert", "lossy.pcap", "-", "--format", "pcap", "--quiet"]
        self.assertEqual(*(subprocess.check_output(program + copy, cwd=harness.PCAPS)
                           for program in (WINE, LINUX)))

    def test_paths_with_spaces_and_accents(self):
        folder = self.folder / "Mes séances 日本"
        folder.mkdir()
        shutil.copy(harness.PCAPS / "jump.pcap", folder / "saut é.pcap")
        harness.run("replay", f"{folder.name}\\saut é.pcap", "--record",
                    f"{folder.name}\\copié ü.pcap.zst", cwd=self.folder)
        summaries = harness.jsonl("info", folder.name, kind="summary", cwd=self.folder)
        self.assertEqual([line["file"][-11:] for line in summaries], [" ü.pcap.zst", "saut é.pcap"])
        self.assertEqual(summaries[0]["messages"], summaries[1]["messages"])

    def test_each_kind_of_archive(self):
        shutil.copy(harness.PCAPS / "jump.pcap", self.folder / "saut é.pcap")
        shutil.copy(harness.PCAPS / "lossy.pcap", self.folder)
        expected = [line["counts"] for name in ("lossy.pcap", "saut é.pcap")
                    for line in harness.jsonl("info", name, cwd=self.folder)]
        names = "a.zip", "a.7z", "a.tar", "a.tar.gz", "a.tar.xz", "a.tar.bz2", "a.tar.lz4", \
            "a.tar.zst"
        for name in names:
            subprocess.run(["bsdtar", "-caf", name, "saut é.pcap", "lossy.pcap"], cwd=self.folder,
                           check=True)
        found = harness.jsonl("info", *names, cwd=self.folder)
        self.assertEqual([line["counts"] for line in found], expected * len(names))
        self.assertEqual([line["file"][-11:] for line in found[1::2]], ["saut é.pcap"] * len(names))
        self.check_same("replay", "a.7z/saut é.pcap", cwd=self.folder)

    def test_force_spares_an_input_under_another_spelling(self):
        shutil.copy(harness.PCAPS / "jump.pcap", self.folder)
        said = harness.run("convert", "jump.pcap", ".\\JUMP.PCAP", "--force", status=2,
                           cwd=self.folder).stderr
        self.assertIn("would overwrite the input", said)

    def test_the_full_screen_view(self):
        shutil.copy(harness.PCAPS / "w-plus-d-undeclared.pcap", self.folder / "play.pcap")
        terminal = Terminal(self, "replay", "play.pcap", "--tui")
        terminal.wait_for(r"^ ENDED (.*\n)+.*FAULT x\d+ undeclared-sidestep(.*\n)+.*q quit")
        terminal.press("f")
        terminal.wait_for(r"─ fields.*\n.*undeclared-sidestep")
        terminal.press("q")
        terminal.wait_for("exit 0, modes kept")

    def test_demo(self):
        self.assertIn("undeclared-sidestep", harness.run("demo", cwd=self.folder).stdout)

    def test_sniff_says_that_it_needs_npcap(self):
        self.assertIn("Npcap", harness.run("sniff", status=2).stderr)

    def test_it_needs_only_windows_own_libraries(self):
        table = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", EXE], text=True)
        self.assertLessEqual(set(re.findall(r"dll name: (\w+)", table.lower())),
                             {"advapi32", "bcrypt", "iphlpapi", "kernel32", "msvcrt", "shell32",
                              "user32", "ws2_32"})
        with zipfile.ZipFile(next(harness.BUILD.glob("acscope-*-windows-x64.zip"))) as archive:
            self.assertEqual(archive.read(archive.namelist()[0] + "acscope.exe"), EXE.read_bytes())

    def test_the_dll_runs_the_example(self):
        shutil.copy(EXE.with_suffix(".dll"), self.folder)
        subprocess.run(["x86_64-w64-mingw32-gcc", "-I", harness.ROOT / "proxy/library",
                        harness.ROOT / "examples/oracle.c", "acscope.dll", "-o", "oracle.exe"],
                       cwd=self.folder, check=True)
        printed = subprocess.check_output(["wine", self.folder / "oracle.exe", "w-plus-d.pcap"],
                                          cwd=harness.PCAPS, text=True)
        self.assertEqual(harness.parse_lines(printed)[0]["name"], "MoveToState")


class Playing(play_case.Case):
    def test_as_the_server(self):
        told = [play_case.told(2 + number, f"line {number}") for number in range(5)]
        port = self.serve(self.record(play_case.entering() + told).name, cwd=self.folder)
        client = self.watch(port, told[-1].data)
        self.assertEqual(client.messages[-5:], [each.data for each in told])
        self.stand_in.stop()

    def test_as_the_client(self):
        path = self.record(play_case.entering() + [play.position(2, play_case.START)])
        server = peers.Server(play_case.alone)
        said = self.perform(path.name, server, "--record", "out.pcap", cwd=self.folder)
        self.assertIn("AutonomousPosition", said)
        self.assertTrue(server.has_left)
        self.assertIn(b"hunter2", server.logins[0])
        self.assertNotIn(b"hunter2", (self.folder / "out.pcap").read_bytes())

    @harness.needs_shared
    def test_as_the_server_it_serves_the_next_client_after_one_has_vanished(self):
        port = self.serve(play_case.RETAIL)
        vanishing = self.kept(peers.Client(port))
        vanishing.run_until(lambda: vanishing.player)
        vanishing.close()
        client = self.kept(peers.Client(port, loss=0.1))
        client.run_until(lambda: len(client.messages) >= 198)
        self.assertEqual(client.messages, play_case.retail_messages(from_client=False))
        self.stand_in.stop()

    @harness.needs_shared
    def test_as_the_client_with_a_rule(self):
        server = peers.Server(play_case.alone)
        said = self.perform(play_case.RETAIL, server, "--rewrite", "name == Jump -> drop")
        self.assertEqual(len(server.messages), 30)
        server.check_order_numbers()
        self.assertIn("FAULT missing-relay", said)  # this server relays nothing


class Proxy(live_rig.Case):
    @harness.needs_shared
    def test_a_real_recording_passes_and_ctrl_c_finishes_the_files(self):
        self.start_proxy("--all", "--record", "a b.pcap.zst", "--timeline", "t.jsonl",
                         cwd=self.folder)
        client, upstream = self.client(), None
        for from_client, offset, data in live_rig.retail_datagrams():
            if from_client:
                upstream = self.send_up(client, data, offset)
            else:
                self.send_down(client, upstream, data, offset)
        self.proxy.stop()
        replayed = on_linux("replay", self.folder / "a b.pcap.zst", "--all", "--format", "jsonl")
        self.assertTrue((self.folder / "t.jsonl").read_bytes() == replayed.stdout.encode())
        self.assertEqual(len(harness.parse_lines(replayed.stdout, "message")), 229)

    def test_port_unreachable_from_either_side_does_not_stop_it(self):
        self.start_proxy()
        dying, living = self.client(), self.client()
        upstream = self.round_trip(dying)
        dying.close()
        self.server.sockets[0].sendto(b"to nobody", upstream)
        self.server.vanish()
        living.sendto(live_rig.login(), ("127.0.0.1", self.port))
        time.sleep(1)
        self.server.come_back()
        self.send_up(self.client(), b"still relaying")
        self.proxy.stop()
