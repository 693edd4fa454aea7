"""What the tests of `play` and of our client share: running it against the peers."""

import subprocess

import captures
import harness
import live_rig
import peers
import play
from peers import words

RETAIL = harness.SHARED / "retail/first-login-walk-jump.jsonl"
START = play.Pose(0xA9B40019, 84.0, 7.0, 94.0)
HUMAN = 0x02000001


def retail_messages(from_client):
    return peers.recorded_messages(
        data for is_client, _, data in live_rig.retail_datagrams() if is_client == from_client)


def body(identity, pose=START, t=0):
    return play.create_object(t, identity, HUMAN, pose)


def alone(character):
    """A world for peers.Server."""
    return [body(character).data]


def plain(t, to_server, data):
    return play.Message(t, to_server, bytearray(data))


def event(t, order, kind, fields):
    return plain(t, False, words(peers.EVENT, play.PLAYER, order, kind) + fields)


def entering(t=0.0):
    """A login, up to the LoginComplete a second after `t`."""
    return [plain(0, False, words(peers.INTERROGATION, 1, 1, 1, 0)),
            plain(0, True, words(peers.INTERROGATION_RESPONSE, 1, 0)),
            plain(0, False, words(peers.DDD_END)),
            plain(0, False, peers.character_list("old", {play.PLAYER: "Thing"})),
            plain(t, True, words(peers.ENTER_REQUEST)),
            plain(t, False, words(peers.SERVER_READY)),
            plain(t, True, words(peers.ENTER_WORLD, play.PLAYER) + captures.str16("old")),
            play.entering(t), body(play.PLAYER, t=t), play.action(t + 1, peers.LOGIN_COMPLETE, b"")]


def told(t, text):
    return plain(t, False, captures.server_text(text))


class Case(harness.Case):
    def kept(self, thing):
        self.addCleanup(thing.close)
        return thing

    def record(self, messages, name="recorded.pcap"):
        path = self.folder / name
        path.write_bytes(captures.pcap(play.datagrams_of(messages)))
        return path

    def serve(self, path, *arguments, speed=40, **options):
        """Starts `play --as server` as self.stand_in, and returns its port."""
        self.stand_in = self.kept(live_rig.Program(
            ["play", path, "--as", "server", "--listen", "127.0.0.1:0", "--speed", speed,
             *arguments], **options))
        return int(self.stand_in.wait_for(r"acclient\.exe .* -h \S+:(\d+)")[1])

    def watch(self, port, last, **options):
        """A client that has run until that message came."""
        client = self.kept(peers.Client(port, **options))
        client.run_until(lambda: last in client.messages[-50:])
        return client

    def finish(self, server, arguments, status=0, **options):
        """Runs one of our clients against the server. Returns what it printed on both streams."""
        self.kept(server)
        with open(self.folder / "stdout", "w+") as stdout:
            client = self.kept(live_rig.Program([*arguments, "--server", server.address],
                                                stdout=stdout, stdin=subprocess.DEVNULL, **options))
            server.run_until(lambda: client.process.poll() is not None)
            server.run_for(0.05)
            client.stop(status)
            stdout.seek(0)
            return stdout.read() + client.said

    def perform(self, path, server, *arguments, speed=40, **options):
        return self.finish(server, ["play", path, "--as", "client", "--account", "Tester",
                                    "--password", "hunter2", "--speed", speed, *arguments],
                           **options)
