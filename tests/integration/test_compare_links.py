"""compare over bad links: it measures their noise, raises no false fault, and still finds real
ones."""

import random
import re

import captures
import harness
import links
import play
from compare_case import DAT, CompareCase, compare, pick
from running import a_run, echoed

SHARED = harness.SHARED
SEEDS = range(20)
LOGIN = 12  # the simulator's first datagrams: no link delivers an answer before its question


class LinkCase(CompareCase):
    def findings(self, datagrams, link, seeds, *options):
        """For each seed, the findings over that link."""
        paths = [self.folder / f"{seed}.pcap" for seed in seeds]
        for seed, path in zip(seeds, paths):
            path.write_bytes(captures.pcap(link(datagrams, random.Random(seed))))
        lines = harness.jsonl("compare", *paths, "--filter", "type == finding", *options)
        return {seed: pick(lines, "finding", file=str(path)) for seed, path in zip(seeds, paths)}

    def assert_no_fault_over_any_link(self, path, seeds, *options):
        datagrams = captures.read_pcap(path.read_bytes())
        for name, link in links.LINKS.items():
            with self.subTest(path.name, link=name):
                found = self.findings(datagrams, link, seeds, *options)
                self.assert_no_fault([line for lines in found.values() for line in lines])

    def noise(self, source):
        """The seconds and the sign that the verdict gives, or None."""
        remarks = pick(compare(source), "remark", topic="link-noise")
        found = remarks and re.search(r"up to ([\d.]+) s, (.*?)\.", remarks[0]["summary"])
        return (float(found[1]), found[2]) if found else None


@harness.needs_shared
class Retail(LinkCase):
    def test_healthy_play_has_no_fault(self):
        whole = self.folder / "first-login.pcap"
        harness.run("convert", SHARED / "retail/first-login-walk-jump.jsonl", whole)
        for path in [whole, *sorted(SHARED.glob("retail/*.pcap"))]:
            self.assert_no_fault_over_any_link(path, SEEDS)

    def test_nor_among_obstacles(self):
        for path in sorted(SHARED.glob("oracle/played/*.pcap")):
            self.assert_no_fault_over_any_link(path, SEEDS[4:8], "--dat", DAT)

    def test_nor_in_simulated_play_on_hills_and_among_obstacles(self):
        for seed, start in ((1, "0x40400024,96,95"), (14, "0xA9B50024,92,100")):
            capture = self.folder / f"{seed}.pcap"
            harness.run("simulate", "--instant", "--scenario", "wander", "--duration", 1500,
                        "--seed", seed, "--dat", DAT, "--start", start, "--record", capture)
            datagrams = captures.read_pcap(capture.read_bytes())[:6000]
            for link, chance in ((links.stalls, 1), (links.stalls, 3), (links.wifi, 1)):
                late = datagrams[:LOGIN] + link(datagrams[LOGIN:], random.Random(chance))
                self.assert_no_fault(compare(late, "--dat", DAT, "--filter", "type == finding"))

    def test_the_reference_cases(self):
        for path in sorted(SHARED.glob("cases/links/*.pcap*")):
            with self.subTest(path.name):
                self.assert_no_fault(compare(path))
        for name, least, most in (("jitter-150ms", 0.1, 0.2), ("whole-seconds", 1, 1)):
            self.assertTrue(least <= self.noise(SHARED / f"cases/links/{name}.pcap")[0] <= most)

    def test_what_a_snapshot_length_cut_off_counts_as_lost(self):
        lines = compare(SHARED / "cases/links/snaplen-144.pcapng")
        self.assertTrue(pick(lines, "unscored", source="client", reason="lost-packets"))

    def test_the_planted_faults_show_through_60_ms_of_jitter(self):
        for kind in ("undeclared-sidestep", "speed-mismatch", "cadence", "blocked",
                     "airborne-drift"):
            datagrams = captures.read_pcap((SHARED / f"faults/{kind}.pcap").read_bytes())
            for name, link, seeds in (
                    ("in order", links.jitter(0.06, False), SEEDS),
                    ("overtaking", links.jitter(0.06, True), SEEDS),
                    ("either way", links.jitter(0.12, True), SEEDS[:10])):
                for seed, found in self.findings(datagrams, link, seeds).items():
                    with self.subTest(kind, link=name, seed=seed):
                        self.assert_finds(found, kind, 0, 520,
                                          "note" if kind == "blocked" else "fault")


class Noise(LinkCase):
    def delayed(self, delays, seconds=20):
        """A steady run, whose report at each of these times is that much late."""
        messages = a_run(seconds, 1.5)
        for report in play.reports(messages):
            report.t += delays.get(report.t, 0)
        return echoed(messages)

    def test_a_quiet_link_gets_no_remark(self):
        self.assertIsNone(self.noise(self.delayed({8: 0.03, 12: 0.0123})))

    def test_a_late_heartbeat_is_measured_with_a_margin(self):
        self.assertEqual(self.noise(self.delayed({8: 0.16, 12: 0.0123})),
                         (0.2, "by the client's one-second reports"))

    def test_a_stall_counts_once_it_is_made_up(self):
        stalled = self.delayed({8: 0.8, 12: 0.0123})
        self.assertEqual(self.noise(stalled)[0], 1)
        self.assertIsNone(self.noise([each for each in stalled if each.t < 8.9]))
        self.assert_no_finding(compare(stalled))

    def test_a_pause_of_seconds_is_not_the_links_doing(self):
        for late, is_noise in ((1.5, True), (2.5, False)):
            datagrams = self.wander("jump")
            paused = datagrams[:200] + [links.at(each, late) for each in datagrams[200:]]
            self.assertEqual(self.noise(paused) is not None, is_noise)

    def test_coarse_times(self):
        wander = self.wander()
        self.assertEqual(self.noise(links.whole_seconds(wander, random.Random(0)))[0], 1)
        tenths = [each._replace(time=each.time // 10**5 * 10**5) for each in wander]
        self.assertTrue(0.1 <= self.noise(tenths)[0] < 0.2)

    def test_the_clients_clock_shows_noise_while_the_body_stands_still(self):
        late = links.jitter(0.4, False)(self.wander("jump"), random.Random(1))
        seconds, sign = self.noise(late)
        self.assertEqual(sign, "by the client's own clock")
        self.assertTrue(0.2 < seconds < 0.6)

    def test_noise_is_forgotten_when_the_link_has_long_been_quiet(self):
        def faults(quiet):
            messages = self.delayed({8: 0.8, 9: 0.0123}, quiet + 10)
            play.plant(messages, quiet + 9, quiet + 15, lambda travel, *_: travel * 1.15)
            return len(pick(compare(messages), "finding", kind="speed-mismatch"))
        self.assertEqual((faults(20), faults(60)), (0, 1))

    def wander(self, scenario="wander"):
        capture = self.folder / "simulated.pcap"
        harness.run("simulate", "--instant", "--scenario", scenario, "--duration", 300, "--seed", 3,
                    "--record", capture, "--force")
        return captures.read_pcap(capture.read_bytes())

    def test_simulated_play_has_no_fault(self):
        datagrams = self.wander()
        login, rest = datagrams[:LOGIN], datagrams[LOGIN:]
        for name, link in links.LINKS.items():
            with self.subTest(name):
                found = self.findings(rest, lambda *given, link=link: login + link(*given),
                                      SEEDS[:4])
                self.assert_no_fault([line for lines in found.values() for line in lines])
