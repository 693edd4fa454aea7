"""No password reaches any output, however the login was written."""

import random
import struct

import captures
import harness
import live_rig
import peers
import play
import play_case
from capture_case import CaptureCase, messages, summary, unpacked
from captures import LOGIN, packet, str16
from tmux_rig import Terminal

NAME, PASSWORD = "wombat", "Qz7Kx9Jv3Wy5Rb"
SECRET = bytes([len(PASSWORD)]) + PASSWORD.encode()
BLOCK = struct.pack("<I", len(SECRET)) + SECRET


def body(*parts, kind=2, flags=0):
    rest = struct.pack("<III", kind, flags, 7) + b"".join(parts)
    return str16("1802") + struct.pack("<I", len(rest)) + rest


GOOD = body(str16(NAME), str16(""), BLOCK)
JOINED = packet(0, LOGIN, body(str16(f"{NAME}:{PASSWORD}"), str16(""), bytes(4), kind=1))
LOGINS = {
    "sound": packet(0, LOGIN, GOOD),
    "in the account": JOINED,
    "in the account, after a space": packet(0, LOGIN, body(str16(f"{NAME} {PASSWORD}"), str16(""),
                                                           kind=1)),
    "in the account, with nothing between": packet(0, LOGIN, body(str16(NAME + PASSWORD))),
    "as a str16": packet(0, LOGIN, body(str16(NAME), str16(PASSWORD))),
    "as a str16, acting as another": packet(0, LOGIN, body(str16(NAME), str16(PASSWORD), flags=2)),
    "as the version": packet(0, LOGIN, str16(PASSWORD) + GOOD[8:]),
    "in UTF-16": packet(0, LOGIN, body(str16(NAME), str16(""), PASSWORD.encode("utf-16-le"))),
    "with too short a count": packet(0, LOGIN, body(str16(NAME), str16(""), b"\2\0\0\0" + SECRET)),
    "under the account's length": packet(0, LOGIN, body(b"\x1E\0" + GOOD[26:], bytes(12))),
    "with no fixed words": packet(0, LOGIN, str16(NAME) + str16(PASSWORD)),
    "with an unknown flag": packet(0, LOGIN | 0x40000000, GOOD),
    "with an ack too": packet(0, LOGIN | captures.ACK, GOOD),
    "with no flag": packet(0, 0, GOOD),
    "with no flag or version": packet(0, 0, GOOD[8:]),
    "with the wrong flag": packet(0, 0x40000, str16(NAME) + str16(PASSWORD)),
    "as a message": packet(1, 0, b"", [captures.fragment(1, GOOD, queue=3)]),
    "with a big-endian header": struct.pack(">IIIHHHH", 0, LOGIN, 1, 0, 0, len(GOOD), 0) + GOOD,
    "with no header": GOOD,
    "as plain text": f"{PASSWORD}:{NAME}\n".encode(),
}


# The rewriter reads what is sent, and its markers quote the values that it replaces.
REWRITES = ["--rewrite", 'name == EnterWorld -> account = "other"',
            "--rewrite", 'name == ServerMessage -> text = "other"']
ECHOES = [(True, struct.pack("<II", 0xF657, 0x50000001) + str16(f"{NAME}:{PASSWORD}")),
          (False, captures.server_text(f"Welcome, {NAME}:{PASSWORD}"))]


def session(login, *later):
    """The login is sent twice, and then play goes on."""
    talk = captures.Conversation()
    talk.send_raw(True, login)
    talk.send_raw(True, login)
    talk.send(True, captures.position_report(1))
    talk.send(False, captures.server_text("welcome"))
    for to_server, message in later:
        talk.send(to_server, message)
    return talk.datagrams


def sent_bytes(*arguments):
    """The datagrams that convert writes."""
    lines = harness.jsonl("convert", *arguments, "-")
    return [bytes.fromhex(line["data"]) for line in lines]


class Secretive:
    def assert_clean(self, output, password=PASSWORD):
        """Not even five letters in a row, nor in lower case, as ACE repeats an account."""
        output = output.encode() if isinstance(output, str) else output
        for piece in (word[at:at + 5] for word in (password, password.lower())
                      for at in range(len(password) - 4)):
            for form in piece.encode(), piece.encode("utf-16-le"), piece.encode().hex().encode():
                self.assertNotIn(form, output)

    def assert_folder_clean(self, *said):
        for file in self.folder.iterdir():
            with self.subTest(file.name):
                if file.name != "in.pcap":
                    self.assert_clean(unpacked(file))
        self.assert_clean("".join(said))


class Offline(CaptureCase, Secretive):
    def assert_all_clean(self, path, password=PASSWORD):
        files = [self.folder / name for name in ("r.pcap", "t.jsonl", "c.pcapng", "s.jsonl")]
        for arguments in (["replay", path, "--all", "-v", "--ignore-checksums",
                           "--record", files[0], "--timeline", files[1]],
                          ["convert", path, files[2], "--annotate"],
                          ["convert", path, files[3], "--scrub"]):
            done = harness.run(*arguments, "--force")
            self.assert_clean(done.stdout + done.stderr, password)
        for file in files:
            self.assert_clean(file.read_bytes(), password)

    def test_every_way_to_write_a_login(self):
        for name, login in LOGINS.items():
            with self.subTest(name):
                self.assert_all_clean(self.write("in.pcap", captures.pcap(session(login))))

    def test_reports_differences_and_rewritten_copies(self):
        datagrams = session(JOINED, *ECHOES) + [
            captures.Datagram(captures.START, (captures.CLIENT, 20000 + number),
                              (captures.SERVER, 9000), login)
            for number, login in enumerate(LOGINS.values())]
        self.write("in.pcap", captures.pcap(datagrams))
        sample, said = harness.PCAPS / "jump.pcap", []
        for arguments in (["compare", "in.pcap", "--all", "-v", "--report", "compare.html"],
                          ["diff", "in.pcap", sample, "--all", "--report", "a.html"],
                          ["diff", sample, "in.pcap", "--all", "--report", "b.html"],
                          ["convert", "in.pcap", "rewritten.pcap", *REWRITES],
                          ["convert", "in.pcap", "scrubbed.pcap", "--scrub", *REWRITES],
                          ["convert", "in.pcap", "annotated.pcapng", "--annotate", *REWRITES]):
            done = harness.run(*arguments, status=None, cwd=self.folder)
            self.assertLess(done.returncode, 2, done.stderr)
            said += done.stdout, done.stderr
        self.assertTrue(NAME.encode() in unpacked(self.folder / "compare.html"))
        self.assertIn(f"account from {NAME}:(hidden) to other",
                      (self.folder / "rewritten.pcap.markers.jsonl").read_text())
        self.assert_folder_clean(*said)

    def test_the_full_screen_view(self):
        self.write("in.pcap", captures.pcap(session(JOINED, *ECHOES)))
        terminal = Terminal(self, "replay", "in.pcap", "--tui", "--all", columns=200, rows=60)
        self.assert_clean(terminal.wait_for(rf"^ ENDED (.*\n)+.*Welcome, {NAME}:"))
        terminal.press("Home", "Enter")
        self.assert_clean(terminal.wait_for(rf"─ fields(.*\n)+.*{NAME}:"))

    def test_a_login_damaged_at_random(self):
        dice, datagrams = random.Random(13), []
        for port in range(20000, 21500):
            login = bytearray(dice.choice([LOGINS["sound"], JOINED]))
            for at in sorted(dice.sample(range(login.index(NAME.encode())), dice.randint(1, 3)),
                             reverse=True):
                login[at:at + dice.choice([0, 1, 1, 2, 4])] = dice.choice(
                    [b"", b"\0", bytes(4), bytes([dice.randrange(64)]), dice.randbytes(2)])
            datagrams += captures.walk(1, client=(captures.CLIENT, port))[:dice.choice([0, 1])]
            datagrams.append(captures.Datagram(captures.START, (captures.CLIENT, port),
                                               (captures.SERVER, 9000), bytes(login)))
            if b"1802" not in login and datagrams[-2:-1] and datagrams[-2].source[1] == port:
                datagrams.pop(-2)  # from a client that is playing, this would be any bad datagram
            datagrams += captures.walk(1, client=(captures.CLIENT, port))
        self.assert_all_clean(self.write("in.pcap", captures.pcap(datagrams)))

    def test_a_sound_login_keeps_its_name_lengths_and_checksum(self):
        stars = "*" * len(PASSWORD)
        joined = body(str16(f"{NAME}:{stars}"), str16(""), bytes(4), kind=1)
        for name, expected in (("sound", captures.login(NAME, stars)),
                               ("in the account", packet(0, LOGIN, joined))):
            path = self.write("in.pcap", captures.pcap(session(LOGINS[name])))
            self.assertEqual(sent_bytes(path)[0], expected)
            self.assertEqual(sent_bytes(path, "--keep-secrets")[0], LOGINS[name])

    def test_what_is_left_does_not_depend_on_the_password_even_in_a_wrong_checksum(self):
        for name, login in LOGINS.items():
            with self.subTest(name):
                login = login if name == "as plain text" else login[:8] + b"\7\0\0\0" + login[12:]
                first, second = (
                    sent_bytes(self.write("in.pcap", captures.pcap(session(each))))
                    for each in (login, login.replace(b"Qz7K", b"abcd").replace(b"Q\0", b"a\0")))
                self.assertEqual(first, second)

    def test_an_account_with_a_password_is_blanked_where_messages_repeat_it(self):
        account = f"{NAME}:{PASSWORD}"
        enter_world = struct.pack("<II", 0xF657, 0x50000001) + str16(account)
        across_fragments = [(False, captures.server_text("." * length + account))
                            for length in range(420, 444, 3)]
        path = self.write("in.pcap", captures.pcap(session(JOINED, (True, enter_world),
                                                           *across_fragments)))
        self.assert_all_clean(path)
        self.assertEqual(messages(self.folder / "r.pcap")[2]["fields"]["account"],
                         NAME + ":" + "*" * len(PASSWORD))
        self.assertEqual([captures.key_of(each) for each in sent_bytes(path)[2:]],
                         [captures.key_of(each) for each in sent_bytes(path, "--keep-secrets")[2:]])

    def test_a_malformed_datagram_in_mid_session_is_kept_as_it_came(self):
        datagrams = session(LOGINS["sound"])
        for payload in b"not a datagram at all, nor a login", packet(5, 4, b"a cut fragment"):
            datagrams.append(datagrams[0]._replace(payload=payload))
        self.assertEqual(sent_bytes(self.write("in.pcap", captures.pcap(datagrams)))[2:],
                         [each.payload for each in datagrams[2:]])

    def test_scrub_finds_thousands_of_accounts_wherever_they_turn_up(self):
        datagrams = []
        for number in range(3000):
            talk = captures.Conversation(client=(captures.CLIENT, 20000 + number))
            talk.send_raw(True, captures.login(f"name{number}z", f"word{number}z"))
            talk.send(False, struct.pack("<Iii", 0xF7E1, 1, 9) + str16(f"NAME{2999 - number}z's"))
            datagrams += talk.datagrams
        out = self.folder / "out.pcap"
        harness.run("convert", self.write("in.pcap", captures.pcap(datagrams)), out, "--scrub")
        self.assertEqual({line["fields"]["name"].lstrip("x") for line in messages(out)}, {"'s"})
        self.assertEqual(summary(out)["messages"], 3000)

    @harness.needs_shared
    def test_third_party_logins(self):
        for path in sorted((harness.SHARED / "cases/logins").glob("*.pcap")):
            with self.subTest(path.name):
                self.assertIn(b"Hunter2", path.read_bytes())
                self.assert_all_clean(path, "Hunter2Zebra")
                self.assert_all_clean(path, "Hunter2Secret")


class Live(live_rig.Case, Secretive):
    def test_every_login_reaches_the_server_whole_and_no_output(self):
        files = [self.folder / name for name in ("r.pcap", "t.jsonl", "screen")]
        with open(files[2], "wb") as screen:
            self.start_proxy("--all", "-v", "--record", files[0], "--timeline", files[1],
                             stdout=screen)
        for login in LOGINS.values():
            client = self.client()
            self.send_down(client, self.send_up(client, login), login)
            self.play(client, [1])
        self.proxy.stop()
        self.assertEqual(len(live_rig.read_frames(files[0])), 3 * len(LOGINS))
        self.assert_clean(b"".join(file.read_bytes() for file in files) + self.proxy.said.encode())
        replayed = harness.run("replay", files[0], "--all", "--format", "jsonl").stdout
        self.assertEqual(replayed, files[1].read_text())

    def test_a_proxy_that_rewrites(self):
        with open(self.folder / "screen", "wb") as screen:
            self.start_proxy("--all", "-v", "--record", "r.pcap", *REWRITES, stdout=screen,
                             cwd=self.folder)
        client, upstream = self.client(), None
        for each in session(JOINED, *ECHOES):
            if each.source[0] == captures.CLIENT:
                client.sendto(each.payload, ("127.0.0.1", self.port))
                upstream = self.server.receive()[1]
            else:
                self.server.sockets[0].sendto(each.payload, upstream)
                client.recv(65535)
        self.proxy.stop()
        self.assertIn("EnterWorld", (self.folder / "r.pcap.markers.jsonl").read_text())
        self.assert_folder_clean(self.proxy.said)


class Playing(play_case.Case, Secretive):
    OUTPUTS = ["--all", "-v", "--record", "r.pcap", "--timeline", "t.jsonl", *REWRITES]

    def test_as_the_server_to_any_login(self):
        path = self.record(play_case.entering(), "in.pcap")
        with open(self.folder / "screen", "wb") as screen:
            port = self.serve(path, *self.OUTPUTS, stdout=screen, cwd=self.folder)
        for login in LOGINS.values():
            client = self.kept(live_rig.udp_socket())
            client.sendto(login, ("127.0.0.1", port))
        self.watch(port, peers.words(peers.DDD_END))
        self.stand_in.stop()
        self.assertIn(NAME, (self.folder / "t.jsonl").read_text())
        self.assert_folder_clean(self.stand_in.said)

    def test_the_recorded_password_is_sent_to_no_viewer(self):
        told = play_case.told(2, f"Welcome, {NAME}:{PASSWORD}")
        last = play_case.told(3, "the end")
        datagrams = play.datagrams_of([*play_case.entering(), told, last])
        path = self.folder / "in.pcap"
        path.write_bytes(captures.pcap([datagrams[0]._replace(
            source=datagrams[1].source, destination=datagrams[1].destination, payload=JOINED),
            *datagrams]))
        received = b"".join(self.watch(self.serve(path), last.data).messages)
        self.assertIn(b"Welcome", received)
        self.assert_clean(received)

    def test_as_the_client(self):
        path = self.record(play_case.entering(), "in.pcap")
        for account, password in (NAME, PASSWORD), (f"{NAME}:{PASSWORD}", "unused"):
            entered = [peers.words(peers.PLAYER_CREATE, play.PLAYER), *play_case.alone(play.PLAYER)]
            server = peers.Server(None, replies={peers.ENTER_WORLD: lambda _: entered})
            said = self.finish(server, ["play", path, "--as", "client", "--account", account,
                                        "--password", password, "--speed", 40, "--force",
                                        *self.OUTPUTS], cwd=self.folder)
            self.assertIn(PASSWORD.encode(), server.logins[0])
            self.assert_folder_clean(said)
