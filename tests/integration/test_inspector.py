"""The inspector's server, asked as a browser would ask it. tests/browser has the page itself."""

import json
import socket
import struct
import time

import captures
import harness
import live_rig
import page_rig


class Served(harness.Case):
    def setUp(self):
        super().setUp()
        self.capture = page_rig.Scene().write(self.folder / "scene.pcap")
        self.marker_file = self.folder / "scene.pcap.markers.jsonl"

    def serve(self, *arguments):
        page = page_rig.serve(self, "replay", self.capture, *arguments).wait_until_finished()
        self.addCleanup(page.program.stop)
        return page


class Rows(Served):
    def test_every_row_is_its_timeline_line(self):
        page = self.serve()
        lines = harness.jsonl("replay", self.capture, "--compare", "--filter", "type")[1:]
        kept = [page.json("detail", id=each)["event"] for each in page.match(filter="type")]
        self.assertLessEqual({"message", "sample", "finding"}, {line["type"] for line in lines})
        self.assertEqual(kept, lines)

    def test_a_long_capture_is_read_ahead_and_loses_nothing_by_it(self):
        scene = page_rig.Scene()
        scene.at(25, False, struct.pack("<IH", 0xF748, 1))
        for line in range(2500):
            scene.at(26 + line, False, page_rig.chat(b"long " * 80))
        scene.write(self.capture)
        self.marker_file.write_text('{"t": 3}')
        page = self.serve()
        wanted = "!(name == ServerMessage)"
        lines = harness.jsonl("replay", self.capture, "--compare", "--filter", wanted)[1:]
        kept = [page.json("detail", id=each)["event"] for each in page.match(filter=wanted)]
        late = ["sample", "unscored", "finding"]
        self.assertEqual(kept, sorted(lines, key=lambda line: line["type"] in late))

        finding = page.json("findings")[-1]
        about, said = (page.json("detail", id=finding[key])["event"]
                       for key in ("message_row", "row"))
        self.assertEqual((about["type"], about["packet"]), ("message", said["packet"]))
        (located,) = page.json("rows", ids=page.json("locate", microseconds=12_100_000))
        self.assertEqual(located["name"], "Jump")

    def test_a_span_points_at_its_fields_bytes(self):
        page = self.serve()
        (row,) = page.match(filter="motion.sidestep_command")
        detail = page.json("detail", id=row)
        offset, size = detail["spans"]["motion.sidestep_command"]
        self.assertEqual(bytes.fromhex(detail["hex"])[offset:offset + size],
                         struct.pack("<I", page_rig.SIDESTEP_RIGHT))

    def test_a_wrong_filter_gets_the_command_lines_message(self):
        refused = self.serve().ask("/api/match", filter="nmae == Jump")
        self.assertEqual(refused.status, 400)
        said = harness.run("replay", self.capture, "--filter", "nmae == Jump", status=2).stderr
        self.assertIn(refused.data.decode(), said)

    def test_several_captures_lie_end_to_end(self):
        second = page_rig.Scene().write(self.folder / "second.pcap")
        page = self.serve(second)
        self.assertEqual(page.json("catalog")["sessions"], [1, 2])
        jumps = page.json("rows", ids=",".join(map(str, page.match(filter="name == Jump"))))
        self.assertEqual([row["t"] for row in jumps], [12, 37])
        self.assertEqual(page.mark(t=37, note="again").status, 200)
        kept = json.loads((self.folder / "second.pcap.markers.jsonl").read_text())
        self.assertEqual(kept["t"], 12)

    def test_a_landblocks_floors_and_walls_come_from_the_game_files(self):
        page = self.serve("--dat", harness.BUILD / "tests/town")
        shapes = page.json("geometry", landblock=page_rig.TOWN >> 16)
        self.assertGreaterEqual(len(shapes["floors"]), 128)
        self.assertTrue(shapes["walls"])
        self.assertFalse(any(page.json("geometry", landblock=0xFFFF).values()))

    def test_bad_requests_are_refused_and_the_server_lives(self):
        page = self.serve()
        for path, status in [
            ("/nothing", 404), ("/../Makefile", 404), ("/api/detail?id=-1", 400),
            ("/api/detail?id=1e99", 400), ("/api/detail?id", 400), ("/api/rows?ids=1,x", 400),
            ("/api/rows?ids=" + "1," * 1001, 400), ("/api/rows?ids=" + "9" * 30, 400),
            ("/api/locate?microseconds=NaN", 400), ("/api/geometry?landblock=65536", 400),
            ("/api/match?filter=" + "(" * 20000, 400), ("/api/detail?id=4294967295", 200),
            ("/api/track?id=99&from=4294967295", 200), ("/api/findings?from=4294967295", 200),
        ]:
            with self.subTest(path=path[:40]):
                self.assertEqual(page.ask(path).status, status)
        self.assertEqual(page.ask("/", method="HEAD").data, b"")


class Markers(Served):
    def test_a_marker_is_kept_beside_the_recording_and_comes_back(self):
        self.assertEqual(self.serve().mark(t=6.5, note="stairs, second try").status, 200)
        self.assertEqual(json.loads(self.marker_file.read_text()), {
            "type": "marker", "time": captures.START / 10**6 + 6.5, "t": 6.5,
            "note": "stairs, second try"})
        self.assertEqual(self.serve().json("markers"), [{"t": 6.5, "note": "stairs, second try"}])

    def test_a_hand_written_file_is_read_and_added_to(self):
        self.marker_file.write_bytes(b'\xef\xbb\xbf{"t": 2, "note": "a"}\r\n\r\nnope\r\n{"t": 3}')
        page = self.serve()
        page.program.wait_for(r"markers\.jsonl:3: ")
        page.mark(t=4, note="b")
        self.assertEqual([each["t"] for each in self.serve().json("markers")], [2, 3, 4])

    def test_a_marker_that_cannot_be_kept_says_why_and_is_not_shown(self):
        page = self.serve()
        for marker in [{}, {"t": "soon"}, {"t": -1}, {"t": 1e300}, {"t": 1, "note": 5},
                       {"t": 1, "note": "x" * 4097}, {"t": 1, "type": "Marker"}]:
            self.assertEqual(page.mark(**marker).status, 400, marker)
        self.assertFalse(self.marker_file.exists())
        self.marker_file.mkdir()
        self.assertIn(b"cannot write", page.mark(t=1).data)
        self.assertEqual(page.json("markers"), [])


class Guards(Served):
    def test_another_sites_name_is_not_answered(self):
        page = self.serve()
        port = page.parts.port
        for host, status in [
            (f"localhost:{port}", 200), ("LOCALHOST", 200), (f"[::1]:{port}", 200),
            ("127.0.0.1:8000", 200), (f"rebound.example:{port}", 403), ("", 403),
            ("localhost.example", 403), ("127.0.0.1.example", 403), ("192.0.2.1", 403),
            ("localhost:1@rebound.example", 403), ("[::1", 403), ("x" * 999, 403),
        ]:
            for path in ["/", "/api/catalog"]:
                self.assertEqual(page.ask(path, headers={"Host": host}).status, status, host)

    def test_another_site_can_neither_read_nor_write(self):
        page = self.serve()
        own = f"http://{page.parts.netloc}"
        self.assertEqual(page.ask("/api/catalog", headers={"Origin": own}).status, 200)
        for headers in [{"Origin": "http://elsewhere.example"}, {"Origin": "null"},
                        {"Origin": "http://127.0.0.1:1"}, {"Origin": own + ".example"},
                        {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}]:
            self.assertEqual(page.ask("/api/events", headers=headers).status, 403, headers)
            posted = page.ask("/api/markers", '{"t":1}',
                              {"Content-Type": "application/json", **headers})
            self.assertEqual(posted.status, 403, headers)
        as_form = page.ask("/api/markers", '{"t":1}', {"Content-Type": "text/plain"})
        self.assertEqual(as_form.status, 415)
        self.assertFalse(self.marker_file.exists())

    def started(self, *address):
        program = live_rig.Program(["replay", self.capture, "--quiet", "--ui", *address])
        self.addCleanup(program.close)
        return page_rig.Inspector(program)

    def test_the_default_is_loopback_on_a_port_that_is_free(self):
        pages = [self.started(), self.started(), self.started("0")]
        self.assertEqual({page.parts.hostname for page in pages}, {"127.0.0.1"})
        self.assertEqual(len({page.parts.port for page in pages}), 3)
        self.assertEqual([page.ask("/").status for page in pages], [200] * 3)

    def test_beyond_loopback_every_request_needs_the_token(self):
        page, other = self.started("0.0.0.0:0"), self.started("0.0.0.0:0")
        token, wrong = (each.parts.query.removeprefix("token=") for each in (page, other))
        self.assertRegex(token, "^[0-9a-f]{32}$")
        for path in ["/", "/api/events", "/api/detail", "/nothing"]:
            for query in [{}, {"token": ""}, {"token": wrong}, {"token": token[:-1]}]:
                self.assertEqual(page.ask(path, **query).status, 401, (path, query))
        self.assertEqual(page.mark(t=1).status, 401)
        self.assertEqual(page.ask("/", token=token).status, 200)
        self.assertEqual(page.ask("/", headers={"Authorization": f"Bearer {token}"}).status, 200)
        self.assertEqual(page.ask("/", token=token, headers={"Host": "x.example"}).status, 403)

    def test_a_port_that_was_asked_for_and_is_taken_is_an_error(self):
        taken = self.serve().parts.netloc
        said = harness.run("replay", self.capture, "--ui", taken, status=2).stderr
        self.assertIn(f"cannot listen on {taken}", said)


class StalledBrowser(live_rig.Case):
    def stall(self, page, request):
        """Asks, and never reads the answer."""
        stalled = self.kept(socket.socket())
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect((page.parts.hostname, page.parts.port))
        stalled.sendall(request)
        return stalled

    def test_it_holds_up_neither_the_relay_nor_the_decoder_nor_another_page(self):
        self.start_proxy("--quiet", "--ui", "127.0.0.1:0")
        page, client = page_rig.Inspector(self.proxy), self.client()
        get = b"GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n"
        self.stall(page, get % b"/api/events")
        self.stall(page, get % b"/" * 200)
        self.stall(page, b"GET / HTTP/1.1\r\nHo")
        for _ in range(5):
            self.stall(page, get % b"/api/events").close()
        for number in range(1, 2001):
            self.send_up(client, live_rig.position(number))
        live_rig.wait_until(lambda: len(page.match(filter="name == AutonomousPosition")) == 2000,
                            "every message to be a row")
        self.proxy.stop()

    def test_a_crowd_of_connections_waits_and_is_then_served(self):
        self.start_proxy("--quiet", "--ui", "127.0.0.1:0")
        page = page_rig.Inspector(self.proxy)
        crowd = [self.stall(page, b"GET") for _ in range(300)]
        time.sleep(0.2)
        self.send_up(self.client(), live_rig.position(1))
        for each in crowd:
            each.close()
        self.assertEqual(page.ask("/").status, 200)
        self.proxy.stop()
