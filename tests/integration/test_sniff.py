"""acscope sniff, in a network of its own."""

import harness
import live_rig
from live_rig import in_private_network, login, position, read_frames


class Sniff(live_rig.Case):
    def start_sniffing(self, *arguments):
        self.recording, self.timeline = self.folder / "a.pcap", self.folder / "a.jsonl"
        self.sniffer = self.kept(live_rig.Program(
            ["sniff", "--all", "--record", self.recording, "--timeline", self.timeline, "--force",
             *arguments]))
        self.sniffer.wait_for("watching")
        self.port = self.server.port

    def send_unrelated(self):
        bystander = self.client()
        for data in (b"private", bytes(20), bytes(range(64))):
            bystander.sendto(data, bystander.getsockname())

    @harness.needs_shared
    @in_private_network
    def test_a_retail_session_is_found_among_other_traffic_on_any_interface(self):
        for arguments in ([], ["-i", "lo"]):
            self.start_sniffing(*arguments)
            client = self.client()
            for from_client, offset, data in live_rig.retail_datagrams():
                if offset == 0:
                    self.send_unrelated()
                if from_client:
                    self.send_up(client, data, offset)
                else:
                    self.send_down(client, client.getsockname(), data, offset)
            self.sniffer.stop()
            self.assertIn("387 datagrams, 229 messages", self.sniffer.said)
            self.assertIn("387 verified", self.sniffer.said)
            self.assertEqual(len(read_frames(self.recording)), 387)
            self.assertEqual(harness.parse_lines(self.timeline.read_text())[1:],
                             harness.jsonl("replay", self.recording, "--all")[1:])

    @in_private_network
    def test_a_damaged_datagram_of_the_games_is_kept_and_a_password_is_not(self):
        for arguments in ([], ["--server-port", self.server.port]):
            self.start_sniffing(*arguments)
            client = self.client()
            self.send_up(client, login("hunter2-secret"))
            self.send_unrelated()
            self.send_up(client, position(1))
            self.send_up(client, position(2)[:30])
            self.sniffer.stop()
            self.assertEqual([frame.payload for frame in read_frames(self.recording)],
                             [login("*" * 14), position(1), position(2)[:30]])

    @in_private_network
    def test_interfaces_are_listed_and_a_wrong_one_is_named(self):
        self.assertIn("lo", [line["name"] for line in harness.jsonl("sniff", "--list")])
        said = harness.run("sniff", "-i", "nosuch0", "--record", self.folder / "a", status=2).stderr
        self.assertIn("there is no interface nosuch0", said)
        self.assertEqual(list(self.folder.iterdir()), [])
