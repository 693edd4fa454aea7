"""replay and info on folders and archives."""

import gzip
import io
import os
import random
import shutil
import struct
import subprocess
import tarfile
import unittest
import zipfile
import zlib

import captures
import harness
from capture_case import CaptureCase, messages, summary, without, zstd

SHORT = captures.pcap(captures.walk(3))


def zipped(members, method=zipfile.ZIP_DEFLATED, **options):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        archive.comment = b"a comment"
        for name, content in members.items():
            with archive.open(name, "w", **options) as member:
                member.write(content)
    return packed.getvalue()


def tarred(members, compression=""):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:" + compression) as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def rarred(members):
    """RAR 4, with nothing compressed."""
    def block(kind, flags, body):
        rest = struct.pack("<BHH", kind, flags, 7 + len(body)) + body
        return struct.pack("<H", zlib.crc32(rest) & 0xFFFF) + rest

    files = (block(0x74, 0x8000, struct.pack("<IIBIIBBHI", len(data), len(data), 3,
                                             zlib.crc32(data), 0, 20, 0x30, len(name), 0o100644)
                   + name.encode()) + data for name, data in members.items())
    return b"Rar!\x1A\x07\0" + block(0x73, 0, bytes(6)) + b"".join(files) + block(0x7B, 0, b"")


class Folders(CaptureCase):
    def names(self, lines):
        return [line["file"].replace("\\", "/").split(self.folder.name + "/")[1] for line in lines]

    def test_a_member_opens_by_the_name_that_a_search_prints(self):
        plain = harness.PCAPS / "w-plus-d.pcap"
        archive = self.write("c.zip", zipped({"d/a.pcap": plain.read_bytes(), "d/a.pcap~": b"x"}))
        member = f"{archive}/d/a.pcap"
        for command in "replay", "compare":
            self.assertEqual(harness.jsonl(command, member, "--force"),
                             harness.jsonl(command, plain))
        self.assertIn("No difference", harness.run("diff", plain, member).stderr)
        harness.run("convert", member, self.folder / "out.pcap")
        self.assertEqual(messages(self.folder / "out.pcap"), messages(plain))
        self.assertIn("the archive has no file of that name",
                      harness.run("replay", f"{archive}/d/b.pcap", status=2).stderr)
        self.assertIn("would overwrite the input",
                      harness.run("compare", member, "--report", archive, "--force",
                                  status=2).stderr)

    def test_folders_and_zips_are_read_in_order_of_name(self):
        self.write("b/2.pcap.zst", zstd(SHORT))
        self.write("b/10.jsonl", captures.recording(captures.walk(3)))
        self.write("a-no-extension", SHORT)
        self.write("c.zip", zipped({"z.pcap": SHORT, "d/é.pcap.gz": gzip.compress(SHORT),
                                    "__MACOSX/._z.pcap": b"junk", "d/": b""}))
        self.write("notes.txt", "not a capture")
        self.write("old.jsonl", harness.run("replay", "-", "--format", "jsonl", stdin=SHORT).stdout)
        self.write("a-no-extension.markers.jsonl", "")
        order = ["a-no-extension", "b/10.jsonl", "b/2.pcap.zst", "c.zip/d/é.pcap.gz",
                 "c.zip/z.pcap"]
        done = harness.run("info", self.folder, "--format", "jsonl")
        self.assertEqual(self.names(harness.parse_lines(done.stdout)), order)
        self.assertRegex(done.stderr, r"^.*over .*_z.pcap.*\n.*notes.txt.*\n.*old.jsonl.*\n$")

        lines = harness.jsonl("replay", self.folder, "--all")
        self.assertEqual([line["type"] for line in lines].count("header"), 1)
        found = [line for line in lines if line["type"] == "message"]
        self.assertEqual(self.names(found), [name for name in order for _ in range(6)])
        self.assertEqual(without(found[-6:], "file"), messages("-", stdin=SHORT))

    def test_every_line_of_text_and_csv_has_its_file(self):
        paths = [self.write(name, SHORT) for name in ("one.pcap", "two.pcap")]
        for arguments, heading in ((["replay"], 0), (["info"], 1),
                                   (["replay", "--format", "csv", "--fields", "t,name"], 1)):
            lines = harness.run(*arguments, *paths).stdout.splitlines()[heading:]
            half = len(lines) // 2
            self.assertTrue(lines and all("one.pcap" in line for line in lines[:half]), lines)
            self.assertTrue(all("two.pcap" in line for line in lines[half:]), lines)

    def test_one_file_is_named_only_on_request(self):
        path = self.write("one.pcap", SHORT)
        self.assertNotIn("file", messages(path)[0])
        self.assertEqual(self.names(messages(path, "-H")), ["one.pcap"] * 6)

    def test_the_output_does_not_depend_on_the_number_of_jobs(self):
        """The long files overflow into temporary files, and the many short ones fill the window."""
        long = captures.pcap(captures.walk(1500))
        for number in range(90):
            self.write(f"in/{number:02}.pcap", long if number in (0, 1, 2, 70) else SHORT[:-number])
        no_room = dict(os.environ, TMPDIR=str(self.folder / "missing"))
        results = []
        for jobs, environment in (1, None), (2, None), (7, None), (7, no_room):
            timeline = self.folder / "timeline.jsonl"
            done = harness.run("replay", self.folder / "in", "--all", "--jobs", jobs, "--timeline",
                               timeline, "--force", env=environment)
            results.append((done.stdout, done.stderr, timeline.read_text()))
        self.assertGreater(results[0][0].count("\n"), 12000)
        self.assertEqual(results[0][1].count("cut short"), 86)
        for result in results[1:]:
            self.assertTrue(result == results[0])

    def test_bad_files_are_reported_and_the_rest_go_on(self):
        self.write("1.pcap", SHORT)
        self.write("2.jsonl", "garbage")
        self.write("3.pcap", SHORT + b"\xFF" * 16)
        self.write("4.zip", zipped({"x.pcap": SHORT})[:20])
        self.write("5.pcap", SHORT)
        done = harness.run("info", self.folder, self.folder / "6.pcap", "--format", "jsonl",
                           status=2)
        lines = harness.parse_lines(done.stdout)
        self.assertEqual(self.names(lines), ["1.pcap", "3.pcap", "5.pcap"])
        self.assertEqual([(line["messages"], "problem" in line) for line in lines],
                         [(6, False), (6, True), (6, False)])
        complaints = done.stderr.splitlines()
        for complaint, name in zip(complaints, ("2.jsonl", "3.pcap", "4.zip", "6.pcap", "4 of 6")):
            self.assertIn(name, complaint)
        self.assertEqual(len(complaints), 5)

    def test_wildcards_that_no_shell_expanded(self):
        for name in "a1.pcap", "A22.PCAP", "b1.pcap", "a1.pcap.txt":
            self.write(name, SHORT)
        for pattern, names in ("a*.pcap", ["A22.PCAP", "a1.pcap"]), ("b?.*", ["b1.pcap"]):
            self.assertEqual(self.names(harness.jsonl("info", self.folder / pattern)), names)
        self.assertIn("matches", harness.run("info", self.folder / "c*", status=2).stderr)

    def test_a_folder_without_captures_is_an_error(self):
        self.assertIn("no capture", harness.run("replay", self.folder, status=2).stderr)

    def test_links_that_lead_back_and_pipes_are_left_alone(self):
        self.write("a/one.pcap", SHORT)
        (self.folder / "a/again").symlink_to(self.folder)
        os.mkfifo(self.folder / "pipe.pcap")
        self.assertEqual(self.names(harness.jsonl("info", self.folder)), ["a/one.pcap"])

    def test_an_input_is_never_overwritten(self):
        path = self.write("one.pcap", SHORT)
        harness.run("replay", self.folder, "--record", path, "--force", status=2)
        self.assertEqual(path.read_bytes(), SHORT)

    @unittest.skipIf(len(harness.ACSCOPE) > 1, "needs a native terminal")
    def test_a_progress_bar_appears_on_a_terminal_only(self):
        self.write("one.pcap", SHORT)
        self.write("two.pcap", SHORT)

        def on_terminal(*options):
            ours, theirs = os.openpty()
            subprocess.run(harness.ACSCOPE + ["info", self.folder, *options], stderr=theirs,
                           stdout=subprocess.DEVNULL, check=True, timeout=60)
            os.write(theirs, b"end\n")
            shown = b""
            while b"end" not in shown:
                shown += os.read(ours, 65536)
            os.close(ours)
            os.close(theirs)
            return shown.decode()

        self.assertRegex(on_terminal(), r"(?s)\[[#.]+\] +\d+% +\d/2 files.* \rend")
        self.assertEqual(on_terminal("--no-progress").strip(), "end")
        self.assertEqual(harness.run("info", self.folder).stderr, "")


class Zips(CaptureCase):
    def test_every_method_and_zip64_members(self):
        for method, wide in ((zipfile.ZIP_STORED, False), (zipfile.ZIP_DEFLATED, True),
                             (zipfile.ZIP_BZIP2, False), (zipfile.ZIP_LZMA, False)):
            path = self.write("a.zip", zipped({"x.pcap": SHORT}, method, force_zip64=wide))
            self.assertEqual(summary(path)["messages"], 6)

    def test_a_zstd_member(self):
        """zipfile cannot write one, so a stored member is relabelled."""
        packed = bytearray(zipped({"x.pcap": zstd(SHORT)}, zipfile.ZIP_STORED))
        for method_at in 8, packed.index(b"PK\1\2") + 10:
            struct.pack_into("<H", packed, method_at, 93)
            struct.pack_into("<I", packed, method_at + 6, zlib.crc32(SHORT))
            struct.pack_into("<I", packed, method_at + 14, len(SHORT))
        self.assertEqual(summary(self.write("a.zip", packed))["messages"], 6)

    def test_a_zip64_directory(self):
        limit, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 10
        self.addCleanup(setattr, zipfile, "ZIP64_LIMIT", limit)
        path = self.write("a.zip", zipped({"x.pcap": SHORT, "y.pcap": SHORT}, force_zip64=True))
        self.assertIn(b"PK\6\6", path.read_bytes())
        self.assertEqual([line["messages"] for line in harness.jsonl("info", path)], [6, 6])

    def test_members_that_cannot_be_read_say_why(self):
        stored = zipped({"x.pcap": SHORT}, zipfile.ZIP_STORED)
        for content, cause in (
            (stored.replace(b"step 1", b"step 7"), "CRC"),
            (stored[:6] + b"\1" + stored[7:], "encrypted"),
            (zipped({"x.pcap": stored}), "zip archive"),
        ):
            complaint = harness.run("info", self.write("a.zip", content), status=2).stderr
            self.assertIn("a.zip/x.pcap", complaint)
            self.assertIn(cause, complaint)


class OtherArchives(CaptureCase):
    MEMBERS = {"z.pcap": captures.pcap(captures.walk(1)), "notes.txt": b"no capture",
               "d/b.pcap.gz": gzip.compress(captures.pcap(captures.walk(2))), "d/a.pcap": SHORT}

    def check(self, path):
        for jobs in 1, 3:
            self.assertEqual([(line["file"], line["messages"])
                              for line in harness.jsonl("info", path, "--jobs", jobs)],
                             [(f"{path}/d/a.pcap", 6), (f"{path}/d/b.pcap.gz", 4),
                              (f"{path}/z.pcap", 2)])
        self.assertEqual(summary(f"{path}/d/b.pcap.gz")["messages"], 4)

    def test_tar_in_every_compression_and_rar(self):
        tars = [tarred(self.MEMBERS, compression) for compression in ("", "gz", "xz", "bz2")]
        for content in *tars, zstd(tars[0]), rarred(self.MEMBERS):
            with self.subTest(content[:6]):
                self.check(self.write("no-extension", content))

    @unittest.skipUnless(shutil.which("bsdtar"), "needs bsdtar")
    def test_7z(self):
        path = self.folder / "a.7z"
        subprocess.run(["bsdtar", "-acf", path, "@-"], input=tarred(self.MEMBERS), check=True)
        self.check(path)

    def test_an_archive_that_is_cut_short_gives_what_came_before_and_fails(self):
        members = {"a.pcap": SHORT, "b.pcap": random.Random(1).randbytes(300_000)}
        for content in tarred(members), tarred(members, "xz"), zipped(members), rarred(members):
            done = harness.run("info", self.write("a", content[:-100_000]), "--format", "jsonl",
                               status=2)
            self.assertEqual(harness.parse_lines(done.stdout)[0]["messages"], 6)

    def test_a_solid_archive_in_the_worst_order_with_and_without_a_temporary_file(self):
        members = {f"{n:03}.pcap": captures.pcap(captures.walk(1 + n % 5, start=(n + 1) * 10**7))
                   for n in reversed(range(300))}
        path = self.write("a.tar.gz", tarred(members, "gz"))
        for environment in None, dict(os.environ, TMPDIR=str(self.folder / "missing")):
            self.assertEqual([line["messages"]
                              for line in harness.jsonl("info", path, env=environment)],
                             [2, 4, 6, 8, 10] * 60)
        harness.run("convert", path, self.folder / "all.pcap")
        self.assertEqual(summary(self.folder / "all.pcap")["datagrams"], 1800)

    def test_an_archive_on_a_pipe_is_refused_by_name(self):
        said = harness.run("info", "-", stdin=tarred(self.MEMBERS, "xz"), status=2).stderr
        self.assertIn("stdin is a tar archive", said)
