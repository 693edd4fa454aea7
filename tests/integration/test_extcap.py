"""acscope as one of Wireshark's capture interfaces."""

import os
import pathlib
import shutil
import subprocess
import unittest

import harness
import live_rig
from live_rig import in_private_network, is_listening, login, position


@unittest.skipUnless(shutil.which("tshark") and not live_rig.UNDER_WINE, "needs tshark")
class UnderTshark(live_rig.Case):
    def setUp(self):
        super().setUp()
        extcap = self.folder / "wireshark/extcap"
        extcap.mkdir(parents=True)
        (extcap / "acscope").symlink_to(pathlib.Path(harness.ACSCOPE[-1]).resolve())
        self.environment = {**os.environ, "WIRESHARK_CONFIG_DIR": str(extcap.parent),
                            "WIRESHARK_EXTCAP_DIR": str(extcap)}

    def tshark(self, *arguments):
        process = subprocess.Popen(["tshark", "-n", *arguments], env=self.environment, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    @in_private_network
    def test_it_is_listed(self):
        listing, _ = self.tshark("-D").communicate(timeout=live_rig.PATIENCE)
        self.assertIn("acscope (Asheron's Call through the acscope proxy)", listing)

    @in_private_network
    def test_a_capture_runs_the_proxy_and_ends_it(self):
        tshark = self.tshark("-i", "acscope", "-o", f"extcap.acscope.server:{self.server.address}",
                             "-c", "3", "-T", "fields", "-e", "udp.dstport", "-e", "udp.payload")
        self.port = 9100
        live_rig.wait_until(lambda: is_listening(self.port + 1), "the proxy")
        client = self.client()
        self.send_up(client, login("hunter2"))
        self.send_up(client, position(1), offset=1)
        self.send_up(client, position(2))
        shown, complaints = tshark.communicate(timeout=live_rig.PATIENCE)
        self.assertEqual(shown.splitlines(), [f"{self.server.port}\t{login('*******').hex()}",
                                              f"{self.server.port + 1}\t{position(1).hex()}",
                                              f"{self.server.port}\t{position(2).hex()}"])
        self.assertEqual(tshark.returncode, 0, complaints)
        self.assertNotIn("acscope:", complaints)
        live_rig.wait_until(lambda: not is_listening(self.port), "the proxy to end")

    @in_private_network
    def test_comments_have_the_messages_and_findings_as_they_happen(self):
        played = live_rig.read_frames(harness.PCAPS / "w-plus-d-undeclared.pcap")
        tshark = self.tshark("-i", "acscope", "-o", f"extcap.acscope.server:{self.server.address}",
                             "-c", str(len(played) + 1), "-T", "fields", "-e", "frame.comment")
        self.port = 9100
        live_rig.wait_until(lambda: is_listening(self.port + 1), "the proxy")
        client, upstream = self.client(), None
        for each in played:
            if each.source == played[0].source:
                upstream = self.send_up(client, each.payload)  # all to the first port
            else:
                self.send_down(client, upstream, each.payload)
        self.send_up(client, b"the end")
        shown, _ = tshark.communicate(timeout=live_rig.PATIENCE)
        self.assertIn("c2s MoveToState  Sim Player  fwd*WalkForward", shown)
        self.assertIn("handshake  The client sends its ConnectResponse to the wrong", shown)

    @in_private_network
    def test_a_wrong_setting_is_shown_by_tshark(self):
        tshark = self.tshark("-i", "acscope", "-o", "extcap.acscope.server:127.0.0.1:9100")
        self.assertIn("point at itself", tshark.communicate(timeout=live_rig.PATIENCE)[1])


class Protocol(harness.Case):
    def ask(self, *words, **options):
        return harness.run("--extcap-interface", "acscope", *words, **options)

    def test_it_describes_its_link_type_and_settings(self):
        self.assertIn("dlt {number=1}", self.ask("--extcap-dlts").stdout)
        self.assertIn("{call=--server}", self.ask("--extcap-config").stdout)

    def test_only_an_empty_capture_filter_is_valid(self):
        self.assertEqual(self.ask("--extcap-capture-filter", "").stdout, "")
        self.assertIn("display filter", self.ask("--extcap-capture-filter", "udp").stdout)

    def test_a_capture_needs_a_pipe(self):
        self.assertIn("--fifo", self.ask("--capture", status=2).stderr)
