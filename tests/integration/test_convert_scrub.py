"""convert --scrub leaves nothing private, and movement as it was."""

import ipaddress
import struct

import captures
import harness
from capture_case import CaptureCase, messages, summary
from captures import str16

ACCOUNT, PASSWORD, CHAT = "Marigold77", "opensesame", "meet me behind the forge. "
WORDS = [ACCOUNT, PASSWORD, "meet", "behind", "forge"]
PUBLIC_TEXT = {"VictimNotification", "KillerNotification", "PlayerKilled", "ConfirmationRequest"}


def room_chat(text):
    body = struct.pack("<I", 2) + b"\1" + "A".encode("utf-16-le")
    body += bytes([len(text)]) + text.encode("utf-16-le") + struct.pack("<4I", 12, 1, 0, 2)
    return struct.pack("<10I", 0xF7DE, 0, 1, 1, 1, 0, 1, 0, 0, len(body)) + body


def character_list(name, account):
    return (struct.pack("<4I", 0xF658, 0, 1, 0x50000001) + str16(name)
            + struct.pack("<3I", 0, 0, 11) + str16(account) + struct.pack("<2I", 1, 1))


def private_text(lines):
    """What the decoder finds in the fields that hold chat and accounts."""
    return {line["fields"][key] for line in lines for key in ("text", "account", "reason")
            if key in line["fields"] and line["name"] not in PUBLIC_TEXT}


class Scrub(CaptureCase):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out.pcap"
        self.talk = captures.Conversation()
        self.talk.send(True, captures.position_report(1))

    def scrub_file(self, path, words, *options):
        harness.run("convert", path, self.out, "--scrub", "--force", *options)
        content = self.out.read_bytes().lower()
        for word in words:
            for encoding in "cp1252", "utf-16-le":
                self.assertNotIn(word.lower().encode(encoding), content)
        if not options:
            before, after = (harness.jsonl("replay", each, kind="message")
                             for each in (path, self.out))
            self.assertEqual(after, before)
        return captures.read_pcap(self.out.read_bytes())

    def scrub(self, *options):
        self.talk.send(True, captures.position_report(2))
        return self.scrub_file(self.write("in.pcap", captures.pcap(self.talk.datagrams)), WORDS,
                               *options)

    def test_login_account_and_chat_are_replaced(self):
        self.talk = captures.Conversation()
        self.talk.send_raw(True, captures.login(ACCOUNT, PASSWORD))
        self.talk.send(False, character_list("Sir Walker", ACCOUNT))
        self.talk.send(True, struct.pack("<II", 0xF657, 0x50000001) + str16(ACCOUNT))
        self.talk.send(True, captures.action(0x15, str16(CHAT)))
        self.talk.send(False, room_chat(CHAT))
        self.scrub()
        found = messages(self.out)
        self.assertEqual(private_text(found), {"x" * len(ACCOUNT), "x" * len(CHAT)})
        self.assertEqual(found[0]["fields"]["characters"][0]["name"], "Sir Walker")
        totals = summary(self.out)
        self.assertEqual((totals["decoded"], totals["errors"]), (5, 0))

    def test_an_account_is_found_in_other_text_even_before_it_is_known(self):
        self.talk.send(True, captures.action(0x18, str16(f"Lady {ACCOUNT.upper()}")))
        self.talk.send(False, character_list("Walker", ACCOUNT))
        self.scrub("--to", 0.1)
        self.assertEqual(messages(self.out)[-1]["fields"]["name"], "Lady " + "x" * len(ACCOUNT))

    def test_a_very_short_account_is_replaced_only_as_a_word(self):
        self.talk.send(False, character_list("Al the Walker", "al"))
        self.scrub()
        fields = messages(self.out)[1]["fields"]
        self.assertEqual((fields["account"], fields["characters"][0]["name"]),
                         ("xx", "xx the Walker"))

    def test_pieces_out_of_order_and_resent_keep_their_keys(self):
        first, second, last = self.talk.split(False, captures.server_text(CHAT * 40))
        self.talk.send_piece(False, last)
        resent = self.talk.send_piece(False, first)
        self.talk.send(True, captures.position_report(5))
        self.talk.send_piece(False, second)
        self.talk.send_raw(False, resent)
        scrubbed = self.scrub()
        self.assertEqual(private_text(messages(self.out)), {"x" * len(CHAT) * 40})
        self.assertEqual(scrubbed[2].payload[20:], scrubbed[5].payload[20:])
        self.assertEqual([(each.time, captures.key_of(each.payload)) for each in scrubbed],
                         [(each.time, captures.key_of(each.payload))
                          for each in self.talk.datagrams])

    def test_what_cannot_be_read_is_zeroed(self):
        words = CHAT.encode()
        self.talk.send(False, b"\xEE\xEE\0\0" + words)
        self.talk.send(False, struct.pack("<IH", 0xF7E0, 999) + words)
        self.talk.send(False, captures.server_text("") + words)
        self.talk.send(True, captures.action(0xEEEE, words))
        for piece in self.talk.split(False, captures.server_text(CHAT * 40))[::2]:
            self.talk.send_piece(False, piece)
        whole = captures.packet(99, 0, b"", [captures.fragment(99, captures.server_text(CHAT))])
        self.talk.send_raw(False, whole[:-3])
        self.talk.send_raw(False, b"\xFF" * 20 + words)
        self.talk.send_raw(False, b"meet")
        self.talk.send_raw(True, captures.login(ACCOUNT, PASSWORD)[:-2])
        scrubbed = self.scrub()
        self.assertEqual([len(each.payload) for each in scrubbed],
                         [len(each.payload) for each in self.talk.datagrams])

    def test_a_wrong_checksum_stays_wrong_and_hides_nothing(self):
        damaged = bytearray(captures.packet(2, pieces=[
            captures.fragment(1, captures.server_text(CHAT))]))
        damaged[8] ^= 1
        self.talk.send_raw(False, bytes(damaged))
        self.scrub()
        self.assertEqual(summary(self.out)["checksums"]["bad"], 1)

    def test_addresses_are_replaced_in_headers_and_referrals(self):
        world = ipaddress.ip_address("192.0.2.201").packed
        referral = struct.pack("<QH", 1, 2) + struct.pack(">H", 9004) + world + bytes(16)
        self.talk.send_raw(False, captures.packet(2, captures.REFERRAL, referral))
        scrubbed = self.scrub()
        for address in captures.CLIENT, captures.SERVER, "192.0.2.201":
            self.assertNotIn(ipaddress.ip_address(address).packed, self.out.read_bytes())
        self.assertEqual(scrubbed[0][1:3], (("198.18.0.1", 51000), ("198.18.0.2", 9000)))
        self.assertEqual(captures.key_of(scrubbed[1].payload, len(referral)), 0)

    def test_a_stand_in_is_never_a_real_address(self):
        self.talk = captures.Conversation(("198.18.0.2", 51000), ("198.18.0.1", 9000))
        self.assertEqual(self.scrub()[0][1:3], (("198.18.0.3", 51000), ("198.18.0.4", 9000)))

    def test_ipv6_addresses_are_replaced(self):
        self.talk = captures.Conversation(("2001:db8::7", 51000), ("2001:db8::1", 9000))
        self.assertEqual(self.scrub()[0].source, ("198.18.0.1", 51000))

    def test_a_capture_longer_than_the_window(self):
        for _ in range(700):
            self.talk.send(False, captures.server_text(CHAT * 500))
        self.scrub()
        totals = summary(self.out)
        self.assertEqual((totals["counts"]["ServerMessage"], totals["decoded"]), (700, 702))

    @harness.needs_shared
    def test_real_captures(self):
        paths = [*(harness.SHARED / "captures").glob("*.pcap"),
                 *(harness.SHARED / "retail").glob("*.jsonl")]
        self.assertEqual(len(paths), 6)
        for path in paths:
            with self.subTest(path.name):
                words = {text for text in private_text(messages(path)) if len(text) > 3}
                self.scrub_file(path, words | {"ac01", "passwo"})
                before, after = summary(path), summary(self.out)
                for key in "datagrams", "decoded", "errors", "checksums", "transport", "counts":
                    self.assertEqual(after[key], before[key])
                for end in "client", "server":
                    address = ipaddress.ip_address(before["sessions"][0][end].split(":")[0])
                    for each in captures.read_pcap(self.out.read_bytes()):
                        self.assertNotIn(str(address), (each.source[0], each.destination[0]))
