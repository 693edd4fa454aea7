"""Every container, compression and link type gives the same timeline, and damage is named."""

import bz2
import gzip
import itertools
import lzma
import struct

import captures
import harness
from capture_case import CaptureCase, messages, summary, without, zstd

WALK = captures.walk()
WALK_V6 = captures.walk(client=("2001:db8::7", 51000), server=("2001:db8::1", 9000))
PLAIN = captures.pcap(WALK)
LINKS = (captures.ETHERNET, captures.LOOPBACK, captures.OPENBSD_LOOPBACK, captures.RAW,
         captures.COOKED, captures.COOKED_2, captures.PPP, captures.WIFI, captures.RADIOTAP)


class Formats(CaptureCase):
    def setUp(self):
        super().setUp()
        self.expected = messages("-", stdin=PLAIN)

    def assert_same(self, content, *ignored):
        """The name says nothing, so only the content can."""
        done = harness.run("replay", "--all", "--format", "jsonl", self.write("capture", content))
        self.assertEqual(done.stderr, "")
        lines = harness.parse_lines(done.stdout, "message")
        self.assertEqual(without(lines, *ignored), without(self.expected, *ignored))

    def test_the_plain_case_has_the_values_that_were_written(self):
        reports = self.expected[::2]
        self.assertEqual([line["fields"]["position"]["x"] for line in reports], list(range(10)))
        self.assertEqual([line["packet"] for line in self.expected], list(range(1, 21)))
        self.assertEqual((reports[1]["time"], reports[1]["t"]), (1700000000.2, 0.2))

    def test_byte_orders_and_resolutions(self):
        for order, nanoseconds in itertools.product("<>", (False, True)):
            with self.subTest(order=order, nanoseconds=nanoseconds):
                self.assert_same(captures.pcap(WALK, order=order, nanoseconds=nanoseconds))

    def test_link_types_with_both_ip_versions(self):
        for link, walk in itertools.product(LINKS, (WALK, WALK_V6)):
            with self.subTest(link=link, server=walk[0].destination):
                self.assert_same(captures.pcap(walk, link))

    def assert_same_behind(self, link, header):
        self.assert_same(captures.pcap_header(link) + b"".join(
            captures.pcap_record(each.time, header + captures.ip_packet(each)) for each in WALK))

    def test_every_length_of_an_802_11_header_also_under_the_ethernet_link_type(self):
        plain, qos, four_addresses, ht_control, decrypted = (
            b"\x08\x02" + bytes(22), b"\x88\x01" + bytes(24), b"\x08\x03" + bytes(28),
            b"\x88\x81" + bytes(28), b"\x88\x41" + bytes(32))
        like_ethernet = plain[:12] + b"\x08\x00\x45" + plain[15:]
        for header in plain, qos, four_addresses, ht_control, decrypted, like_ethernet:
            for link in captures.WIFI, captures.ETHERNET:
                with self.subTest(header=header[:2], link=link):
                    self.assert_same_behind(link, header + b"\xAA\xAA\x03\0\0\0\x08\x00")

    def test_every_form_of_a_ppp_header(self):
        for link, header in ((9, b"\0\x21"), (9, b"\x21"), (50, b"\xFF\x03\0\x21"),
                             (51, b"\x11" + bytes(6) + b"\x21"), (204, b"\1\xFF\x03\0\x21")):
            with self.subTest(link=link, header=header):
                self.assert_same_behind(link, header)

    def test_xz_and_bzip2_in_a_file_or_a_pipe(self):
        for packed in lzma.compress(PLAIN), bz2.compress(PLAIN), zstd(lzma.compress(PLAIN)):
            self.assert_same(packed)
            self.assertEqual(messages("-", stdin=packed), self.expected)

    def test_a_magic_number_counts_before_a_brace(self):
        path = self.write("capture", captures.pcap(captures.walk(start=0x6000007B * 10**6)))
        said = harness.run("diff", path, path, status=None).stderr
        self.assertIn("is the player in session 1", said)

    def test_a_datagram_that_was_cut_stays_cut_through_every_format(self):
        cut = captures.pcap_record(WALK[-1].time, captures.frame(WALK[-1])[:70])
        path = self.write("cut.pcap", captures.pcap(WALK[:-1]) + cut)
        for name in "a.pcapng", "b.jsonl", "c.pcap", "d.jsonl":
            said = harness.run("convert", path, self.folder / name).stderr
            self.assertIn("snapshot length", said)
            path = self.folder / name
        last = harness.parse_lines(path.read_text())[-1]
        self.assertEqual((last["len"], last["missing"]), (28, len(WALK[-1].payload) - 28))

    @harness.needs_shared
    def test_ordinary_windows_captures(self):
        for name in "brace-in-timestamp", "ppp", "wifi", "wifi-as-ethernet":
            path = harness.SHARED / f"cases/captures/{name}.pcap"
            self.assertEqual(len(messages(path)), 40, name)
            self.assertNotIn("JSON", harness.run("diff", path, path, status=None).stderr)

    @harness.needs_shared
    def test_dat_files_that_dat_reader_writer_has_edited(self):
        checked = harness.run("world", "check", "--dat", harness.SHARED / "cases/edited-dat")
        self.assertIn("30 of 30 records", checked.stdout)

    def test_vlan_tags(self):
        for link in captures.ETHERNET, captures.COOKED, captures.COOKED_2:
            for tags in [0x8100], [0x88A8, 0x8100]:
                with self.subTest(link=link, tags=tags):
                    self.assert_same(captures.pcap(WALK, link, tags=tags))

    def test_ip_options_and_extension_headers(self):
        self.assert_same(captures.pcap(WALK, options=bytes(8)))
        self.assert_same(captures.pcap(WALK_V6, options=bytes(14)))

    def test_the_in_game_loggers_lengths(self):
        self.assert_same(captures.pcap(WALK, zero_length=True, original=0x1000A))
        self.assert_same(captures.pcap(WALK, zero_length=True, original=1))

    def test_bytes_after_the_datagram_are_not_part_of_it(self):
        self.assert_same(captures.pcap_header() + b"".join(
            captures.pcap_record(each.time, captures.frame(each) + b"\xAA" * 4) for each in WALK))

    def test_pcapng_with_interfaces_that_differ(self):
        interfaces = ((captures.ETHERNET, 6, 0), (captures.COOKED_2, 9, 0),
                      (captures.RAW, 3, 1_600_000_000), (captures.LOOPBACK, 0x80 + 30, 0))
        for order in "<>":
            self.assert_same(captures.pcapng(WALK, interfaces, order))

    def test_pcapng_sections_and_other_blocks(self):
        secrets = captures.block(10, bytes(3 << 20))
        self.assert_same(captures.pcapng(WALK[:7]) + secrets
                         + captures.pcapng(WALK[7:], [(captures.RAW, 9, 0)], ">"))

    def test_pcapng_simple_and_old_packet_blocks(self):
        frames = [captures.frame(each) for each in WALK]
        head = captures.section() + captures.interface()
        self.assert_same(head + b"".join(
            captures.block(3, struct.pack("<I", len(data)) + data) for data in frames), "time", "t")
        self.assert_same(head + b"".join(
            captures.block(2, struct.pack("<HH4I", 0, 9, each.time >> 32, each.time % 2**32,
                                          len(data), len(data)) + data)
            for each, data in zip(WALK, frames)))

    def test_compression_whole_and_in_pieces(self):
        skippable = struct.pack("<II", 0x184D2A50, 3) + b"abc"
        for name, content in {
            "zstd": zstd(PLAIN),
            "zstd frames": skippable + zstd(PLAIN[:501]) + zstd(PLAIN[501:]),
            "zstd --long": zstd(PLAIN, "--long=27"),
            "gzip": gzip.compress(captures.pcapng(WALK)),
            "gzip members": gzip.compress(PLAIN[:9]) + gzip.compress(PLAIN[9:]) + bytes(100),
            "both": gzip.compress(zstd(PLAIN)),
        }.items():
            with self.subTest(name):
                self.assert_same(content)
                self.assertEqual(messages("-", stdin=content), self.expected)

    def test_pcaps_joined_end_to_end(self):
        self.assert_same(captures.pcap(WALK[:5]) + captures.pcap(WALK[5:], captures.RAW, ">", True))

    def test_recordings_as_windows_saves_them(self):
        text = captures.recording(WALK)
        windows = text.replace("\n", "\r\n")
        for name, content in {
            "plain": text,
            "no last line break": text.rstrip(),
            "BOM and CRLF": windows.encode("utf-8-sig"),
            "UTF-16": windows.encode("utf-16"),
            "UTF-16, big-endian": ("\ufeff" + windows).encode("utf-16-be"),
            "blank lines": "\r\n \r\n" + text.replace("\n", "\n\n"),
            "zstd": zstd(windows.encode("utf-16")),
        }.items():
            with self.subTest(name):
                self.assert_same(content, "time")

    def test_other_traffic_is_passed_over_but_keeps_its_frame_numbers(self):
        lookup = captures.Datagram(0, (captures.CLIENT, 40000), ("192.0.2.53", 53), b"\x12" * 40)
        tcp = bytearray(captures.frame(WALK[0]))
        tcp[23] = 6
        later_piece = bytearray(captures.frame(WALK[0]))
        later_piece[21] = 1
        arp = bytes(12) + b"\x08\x06" + bytes(28)
        others = [captures.frame(lookup), arp, tcp, later_piece, b""]
        path = self.write("mixed", captures.pcap_header() + b"".join(
            captures.pcap_record(each.time, bytes(data))
            for each in WALK for data in others + [captures.frame(each)]))
        self.assertEqual(without(messages(path), "packet"), without(self.expected, "packet"))
        self.assertEqual([line["packet"] for line in messages(path)], list(range(6, 121, 6)))
        self.assertEqual((summary(path)["datagrams"], summary(path)["unrelated"]), (20, 20))

    def test_a_server_on_any_port(self):
        self.assert_same(captures.pcap(captures.walk(server=(captures.SERVER, 61234))))


class Damage(CaptureCase):
    def check(self, content, status, count, *phrases):
        path = self.write("bad", content)
        done = harness.run("replay", "--all", "--format", "jsonl", path, status=status)
        for phrase in (path.name,) + phrases:
            self.assertIn(phrase, done.stderr)
        self.assertEqual(len(harness.parse_lines(done.stdout, "message")), count)

    def test_a_cut_file_is_read_up_to_the_cut(self):
        for content in PLAIN, captures.pcapng(WALK), captures.recording(WALK):
            self.check(content[:-9], 0, 19, "cut short after packet 19")
        self.check(PLAIN[:10], 0, 0, "cut short")

    def test_cut_compression_is_noticed_even_between_packets(self):
        self.check(zstd(PLAIN)[:-2], 0, 20, "cut short")
        self.check(gzip.compress(PLAIN)[:-2], 0, 20, "cut short")

    def test_damaged_compression(self):
        self.check(gzip.compress(PLAIN)[:-8] + bytes(8), 2, 20, "gzip data is damaged")
        self.check(zstd(PLAIN) + b"not a frame", 2, 20, "zstd data is damaged")

    def test_lengths_that_lie(self):
        good = captures.pcap(WALK[:4])
        self.check(good + struct.pack("<4I", 0, 0, 2**31, 0), 2, 4, f"byte {len(good)}", "limit")
        good = captures.pcapng(WALK[:4])
        for block, cause in (
            (struct.pack("<3I", 6, 0, 0), "impossible size"),
            (struct.pack("<3I", 6, 2**30, 0), "limit"),
            (captures.packet_block(0, 0, b"abcd")[:-4] + bytes(4), "two ends"),
            (captures.packet_block(5, 0, b"abcd"), "interface 5"),
            (captures.block(6, struct.pack("<5I", 0, 0, 0, 999, 0)), "longer than its block"),
            (captures.interface(resolution=99), "resolution"),
        ):
            self.check(good + block, 2, 4, f"byte {len(good)}", "after packet 4", cause)

    def test_unknown_link_types(self):
        self.check(captures.pcap(WALK, 187), 2, 0, "link type 187")
        self.check(captures.pcapng(WALK, [(captures.ETHERNET, 6, 0), (187, 6, 0)]), 0, 10,
                   "10 of its 20 frames")

    def test_a_short_snapshot_length(self):
        short = captures.pcap_record(WALK[-1].time, captures.frame(WALK[-1])[:70])
        self.check(captures.pcap(WALK[:-1]) + short, 0, 19, "snapshot length")

    def test_a_datagram_in_ip_fragments_does_not_vanish_unnoticed(self):
        first_piece = bytearray(captures.frame(WALK[-1])[:74])
        first_piece[20] = 0x20
        split = captures.pcap_record(WALK[-1].time, bytes(first_piece))
        self.check(captures.pcap(WALK[:-1]) + split, 0, 19, "IP fragments")

    def test_a_bad_line_costs_only_itself(self):
        lines = captures.recording(WALK).splitlines(keepends=True)
        for old, new, cause in (
            ('"t": 0.3', '"t": 0,3', "not a whole JSON object"),
            ('"t": 0.3', '"t": "0,3"', '"t" is not a number'),
            ('"s2c"', '"down"', '"dir"'),
            ('"pair": 1', '"pair": 2', '"pair"'),
            ('"len": ', '"len": 1', '"len" is 1'),
            ('"data": "0', '"data": "g', "hex digits"),
        ):
            changed = lines[:3] + [lines[3].replace(old, new)] + lines[4:]
            self.check("".join(changed), 2, 19, "line 4", cause)

    def test_limits_refuse_clearly(self):
        self.check(zstd(PLAIN, "--long=30"), 2, 0, "limit of 128 MiB", "zstd -dc")
        self.check(captures.recording(WALK) + " {" * 2**20, 2, 20, "line 21")
        self.check(zstd(zstd(zstd(zstd(PLAIN)))), 2, 0, "3 times")

    def test_other_kinds_of_file_are_named(self):
        timeline = harness.run("replay", "-", "--format", "jsonl", stdin=PLAIN).stdout
        for content, cause in (
            (b"", "is empty"), (b"hello\n", "not a capture"), (b'{"a": 1}\n', "not a recording"),
            (timeline, "timeline"), (b"7z\xBC\xAF\x27\x1C..", "7-Zip"),
            (b"\xFD7zXZ\0", "cut short"),
        ):
            self.check(content, 2, 0, cause)

    def test_a_capture_without_the_game_says_so(self):
        self.check(captures.pcap_header(), 0, 0, "none of the game's traffic")
