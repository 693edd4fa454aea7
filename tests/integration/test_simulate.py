"""`acscope simulate` and `acscope demo`: the protocol they speak, and the faults they plant."""

import concurrent.futures
import json
import re
import socket
import subprocess

from harness import ACSCOPE, BUILD, PCAPS, SHARED, Case, jsonl, needs_shared, parse_lines, run

TOWN = BUILD / "tests" / "town"
PLAYER, COMPANION = "0x50000001", "0x50000002"
TOUR_LAP = 8.5  # seconds; a planted fault begins with the second lap
FAULTS = ("undeclared-sidestep", "airborne-drift", "blocked", "speed-mismatch", "snap-back",
          "cadence", "sequence", "raw-state", "contact", "wrong-cell", "jump-launch",
          "relay-mismatch", "missing-relay")


def findings(capture, *options):
    return jsonl("compare", capture, *options, kind="finding")


def messages(capture, name=None):
    lines = jsonl("replay", capture, "--all", kind="message")
    return [line for line in lines if name in (None, line["name"])]


class Simulated(Case):
    def record(self, *options, name="made.pcap"):
        capture = self.folder / name
        run("simulate", "--instant", "--force", "--record", capture, *options)
        return capture

    def assert_whole_session(self, capture):
        lines = jsonl("replay", capture, "--all")
        self.assertEqual([line for line in lines if line["type"] == "error"], [])
        said = [line for line in lines if line["type"] == "message"]
        self.assertEqual({line["checksum"] for line in said}, {"ok"})
        self.assertEqual([line for line in said if "rest" in line], [])
        names = [line["name"] for line in said]
        for name in ("CharacterList", "PlayerCreate", "LoginComplete", "CharacterLogOffResponse"):
            self.assertEqual(names.count(name), 1, name)
        return said


class Protocol(Simulated):
    def test_a_session_has_fragments_and_a_second_player(self):
        said = self.assert_whole_session(self.record())
        self.assertGreater(max(line["size"] for line in said), 448)
        for name in ("UpdateMotion", "UpdatePosition", "VectorUpdate"):
            moved = {line["fields"]["object_id"] for line in said if line["name"] == name}
            self.assertEqual(moved, {PLAYER, COMPANION}, name)

    def test_lost_datagrams_are_sent_again(self):
        capture = self.folder / "lossy.pcap"
        [summary] = jsonl("simulate", "--instant", "--record", capture, "--loss", 15,
                          "--jitter", 30, "--delay", 30, "--duration", 60)
        self.assertGreater(summary["resent"], 20)
        self.assertEqual(summary["rejected"], 0)
        said = self.assert_whole_session(capture)
        self.assertEqual(len(said), summary["messages"])

    def test_positions_come_a_second_after_the_last_report_or_in_a_new_cell(self):
        said = [line for line in messages(self.record("--scenario", "w-plus-d"))
                if line["name"] in ("MoveToState", "AutonomousPosition")]
        timed = 0
        for before, report in zip(said, said[1:]):
            cells = {line["fields"]["position"]["cell"] for line in (before, report)}
            if report["name"] == "AutonomousPosition" and len(cells) == 1:
                self.assertAlmostEqual(report["t"] - before["t"], 1.0, delta=0.04)
                timed += 1
        self.assertGreater(timed, 4)

    def test_a_script_moves_the_player_as_predict_says(self):
        script = self.folder / "script.jsonl"
        script.write_text("".join(json.dumps(line) + "\n" for line in (
            {"run_skill": 100, "start": {"cell": "0x20200025", "x": 100, "y": 100, "heading": 45}},
            {"t": 0.5, "raw": {"hold": "Run", "forward": "WalkForward"}},
            {"t": 2.5, "raw": {"hold": "Run"}},
        )))
        wanted = parse_lines(run("predict", script).stdout)[-1]
        last = messages(self.record("--script", script), "AutonomousPosition")[-1]
        for axis in "xy":
            self.assertAlmostEqual(last["fields"]["position"][axis], wanted[axis], delta=0.3)

    def test_a_seed_gives_the_same_bytes_and_another_does_not(self):
        made = [self.record("--scenario", "wander", "--seed", n).read_bytes() for n in (4, 4, 5)]
        self.assertEqual(made[0], made[1])
        self.assertNotEqual(made[0], made[2])

    def test_a_repeated_login_that_arrives_late_does_not_end_the_session(self):
        for seed in range(1, 9):
            with self.subTest(seed):
                capture = self.record("--delay", 900, "--jitter", 900, "--seed", seed)
                self.assertEqual(len(messages(capture, "LoginComplete")), 1)

    def test_an_account_is_sent_in_the_games_alphabet(self):
        capture = self.record("--account", "Zoë€")
        for name in ("CharacterList", "EnterWorld"):
            self.assertEqual(messages(capture, name)[0]["fields"]["account"], "Zoë€")
        done = run("simulate", "--instant", "--record", "-", "--account", "aЖ", status=2)
        self.assertIn("character 2 of --account", done.stderr)

    def test_a_mistyped_key_in_a_script_is_pointed_out(self):
        script = self.folder / "script.jsonl"
        script.write_text('{"runskill":200}')
        done = run("simulate", "--instant", "--record", self.folder / "s.pcap", "--script", script)
        self.assertIn('did you mean "run_skill"?', done.stderr)

    def test_the_password_is_not_recorded(self):
        self.assertNotIn(b"hunter2", self.record("--password", "hunter2").read_bytes())

    def test_the_sample_recordings_are_what_their_script_makes(self):
        recipes = re.findall(r"^record (\S+) (.*)$", (PCAPS / "make.sh").read_text(), re.MULTILINE)
        self.assertEqual(set(dict(recipes)), {path.stem for path in PCAPS.glob("*.pcap")})
        for name, options in recipes:
            with self.subTest(name):
                kept = (PCAPS / f"{name}.pcap").read_bytes()
                self.assertTrue(self.record(*options.split()).read_bytes() == kept,
                                "it is out of date: run pcaps/make.sh")

    def test_mistakes_are_refused_and_leave_no_file(self):
        capture = self.folder / "never.pcap"
        for options, named in (
            (["--fault", "lag"], "undeclared-sidestep"),
            (["--instant", "--server", "127.0.0.1:9"], "cannot be used together"),
            (["--listen", "127.0.0.1:0"], "only the server"),
            (["--start", "0xA9B40019,84"], "CELL,X,Y"),
            (["--start", "0xA9B40050,84,7"], "not a cell"),
            (["--dat", TOWN], "0xA9B40019"),
            (["--duration", "0"], "--duration"),
        ):
            with self.subTest(named):
                done = run("simulate", "--record", capture, *options, status=2)
                self.assertIn(named, done.stderr)
                self.assertFalse(capture.exists())
        self.assertIn("--record", run("simulate", "--instant", status=2).stderr)

    def test_a_dead_link_is_reported(self):
        capture = self.folder / "dead.pcap"
        done = run("simulate", "--instant", "--loss", 100, "--record", capture, status=2)
        self.assertIn("does not answer", done.stderr)


class Faults(Simulated):
    def test_clean_runs_are_clean(self):
        for scenario in ("tour", "w-plus-d", "jump"):
            with self.subTest(scenario):
                self.assertEqual(findings(self.record("--scenario", scenario)), [])

    def assert_wanders_without_fault(self, *options, dat=()):
        capture = self.record("--scenario", "wander", "--duration", 600, *dat, *options)
        self.assertEqual([f for f in findings(capture, *dat) if f["severity"] == "fault"], [])

    def test_a_long_wander_has_no_fault(self):
        self.assert_wanders_without_fault()
        self.assert_wanders_without_fault("--loss", 5, "--delay", 40, "--jitter", 10)
        self.assert_wanders_without_fault("--start", "0x50500001,70,70", dat=("--dat", TOWN))

    @needs_shared
    def test_nor_has_one_over_hills_among_obstacles_or_indoors(self):
        for start in ("0x40400024,96,95", "0xA9B50025,100,100", "0x01100100,44,50,6.005"):
            with self.subTest(start):
                dat = ("--dat", SHARED / "oracle" / "dat")
                self.assert_wanders_without_fault("--start", start, dat=dat)

    def test_each_planted_fault_is_caught_after_it_begins_and_as_nothing_else(self):
        for kind in FAULTS:
            with self.subTest(kind):
                found = findings(self.record("--fault", kind))
                self.assertIn(kind, [line["kind"] for line in found])
                self.assertGreater(min(line["t"] for line in found), TOUR_LAP)
                self.assertLessEqual({f["kind"] for f in found if f["severity"] == "fault"}, {kind})

    def test_with_game_files_a_body_that_nothing_blocks_is_at_fault(self):
        capture = self.record("--fault", "blocked", "--dat", TOWN, "--start", "0x50500001,10,10")
        found = findings(capture, "--dat", TOWN)
        self.assertIn(("blocked", "fault"), [(line["kind"], line["severity"]) for line in found])

    def test_the_samples_hold_what_their_readme_says(self):
        rows = re.findall(r"^\| `(\S+pcap)` \|.*\| (.+) \|$", (PCAPS / "README.md").read_text(),
                          re.MULTILINE)
        self.assertEqual(len(rows), len(list(PCAPS.glob("*.pcap"))))
        for name, promised in rows:
            with self.subTest(name):
                kinds = {f["kind"] for f in findings(PCAPS / name) if f["severity"] == "fault"}
                self.assertEqual(kinds, set(re.findall(r"`(.+)`", promised)))


class Sockets(Simulated):
    def start_server(self):
        words = ACSCOPE + ["simulate", "--listen", "127.0.0.1:0", "--duration", "120"]
        server = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        return int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])

    def test_both_sides_in_one_process(self):
        capture = self.folder / "both.pcap"
        run("simulate", "--duration", 1, "--record", capture)
        self.assert_whole_session(capture)

    def test_a_server_alone_serves_two_clients_and_shrugs_off_junk(self):
        port = self.start_server()
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as stranger:
            for junk in (b"", b"hello", bytes(20), bytes(range(256))):
                stranger.sendto(junk, ("127.0.0.1", port))
                stranger.sendto(junk, ("127.0.0.1", port + 1))

        def visit(name):
            capture = self.folder / f"{name}.pcap"
            run("simulate", "--server", f"127.0.0.1:{port}", "--account", name, "--duration", 1,
                "--record", capture)
            return capture

        with concurrent.futures.ThreadPoolExecutor() as pool:
            for name, capture in zip(("one", "two"), pool.map(visit, ("one", "two"))):
                self.assertEqual(self.assert_whole_session(capture)[0]["fields"]["account"], name)


class Demo(Simulated):
    def test_it_runs_where_it_has_run_before_and_catches_its_fault(self):
        earlier = self.folder / "acscope-demo.pcap"
        earlier.write_bytes(b"an earlier run")
        done = run("demo", "--format", "jsonl", cwd=self.folder)
        self.assertEqual(earlier.read_bytes(), b"an earlier run")
        self.assertIn("caught: undeclared-sidestep", done.stderr)

        # The live view, the replay and the two comparisons each begin with a header.
        steps = re.split(r'.*"type":"header".*', done.stdout)[1:]
        live, replayed, clean, faulty = map(parse_lines, steps)
        self.assertEqual(replayed, [line for line in live if line.get("name") == "MoveToState"])
        self.assertGreater(len(replayed), 10)
        self.assertGreater(sum(line["type"] == "sample" for line in clean), 10)
        self.assertIn("undeclared-sidestep", [line.get("kind") for line in faulty])
        self.assert_whole_session(self.folder / "acscope-demo-2.pcap")
