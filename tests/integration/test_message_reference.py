"""The checks of messages on the reference recordings: healthy, mistaken and re-timed."""

import random

import captures
import harness
import links
import mistakes
from compare_case import DAT, CompareCase, compare, pick
from errand import MESSAGE_KINDS, second_client
from harness import SHARED

# The finding that each must give, as mistakes.described reads it.
MISTAKES = {
    "mistakes/raw-run-forward": "raw-state motion.forward_command",
    "mistakes/defaults-sent": "raw-state? motion.flags",
    "mistakes/stance-not-sent": "raw-state motion.current_style",
    "mistakes/stamps-never-updated": "stale-stamp teleport_sequence",
    "mistakes/order-always-zero": "sequence order_sequence",
    "mistakes/contact-cleared": "contact contact",
    "mistakes/cell-never-updated": "wrong-cell position.cell",
    "mistakes/jump-in-world-axes": "jump-launch velocity",
    "mistakes/jump-without-position": "jump-form? position",
    "mistakes/walk-to-cancelled": "cancelled-move",
    "mistakes/backstep-relayed-as-run": "relay-mismatch movement.state.forward_command",
    "mistakes/sidestep-not-clamped": "relay-mismatch movement.state.sidestep_speed",
    "mistakes/autonomous-flag-reversed": "relay-mismatch autonomous",
    "mistakes/jump-relayed-in-body-axes": "relay-mismatch velocity",
    "mistakes/grounded-flag-missing": "relay-mismatch contact",
    "mistakes/motion-sequence-stuck": "sequence movement_sequence",
    "mistakes/jump-not-relayed": "missing-relay? name",
    "mistakes/echoes-stop": "missing-relay? name",
    "cases/clients/state-as-heartbeat": "cadence state-as-heartbeat",
    "faults/cadence": "cadence silence",
}
JUMPER = 0x5000001E
NEED_DAT = ("jump-in-world-axes", "sidestep-not-clamped", "jump-relayed-in-body-axes")
RELEASED_KINDS = {"undeclared-sidestep", "airborne-drift", "blocked", "speed-mismatch", "snap-back",
                  "cadence", "sequence"}


def findings(source, *options):
    return pick(compare(source, "--filter", "type == finding", *options), "finding")


def faults(lines):
    return {line["kind"] for line in lines if line["severity"] == "fault"}


def recordings(*folders):
    return sorted(path for folder in folders for path in (SHARED / folder).rglob("*")
                  if path.suffix in (".pcap", ".pcapng", ".jsonl"))


def datagrams(name):
    return captures.read_pcap((SHARED / name).read_bytes())


@harness.needs_shared
class Reference(CompareCase):
    def test_each_mistake_gives_its_kind_and_no_fault_of_another(self):
        for name, finding in MISTAKES.items():
            with self.subTest(name):
                mistake = mistakes.described(finding)
                found = findings(SHARED / f"{name}.pcap",
                                 *(("--dat", DAT) if name.endswith(NEED_DAT) else ()))
                self.assertTrue(any(map(mistake.is_named_by, found)), found)
                self.assertEqual(faults(found),
                                 {mistake.kind} if mistake.severity == "fault" else set())

    def test_a_mistake_in_the_path_puts_no_message_at_fault(self):
        for path in recordings("mistakes", "faults", "cases/clients", "cases/links"):
            if str(path.relative_to(SHARED).with_suffix("")) not in MISTAKES:
                with self.subTest(path.name):
                    self.assertEqual(faults(findings(path)) & MESSAGE_KINDS, set())

    def test_healthy_play_has_no_fault(self):
        for path in [*recordings("retail", "captures", "cases/retail"),
                     SHARED / "cases/transport/ace-clean.pcap"]:
            with self.subTest(path.name):
                self.assert_no_fault(findings(path))
        for path in recordings("oracle/played"):
            with self.subTest(path.name):
                self.assert_no_fault(findings(path, "--dat", DAT))

    def test_whole_recordings_have_no_new_note_but_for_the_form_of_a_jump(self):
        for path in [SHARED / "retail/first-login-walk-jump.jsonl", *recordings("sweep")]:
            with self.subTest(path.name):
                found = findings(path)
                self.assert_no_fault(found)
                self.assertLessEqual({line["kind"] for line in found} - RELEASED_KINDS,
                                     {"jump-form"} if path.suffix == ".pcap" else set())

    def test_turbines_server_is_right_but_for_what_it_forces(self):
        found = findings(SHARED / "turbine/academy.pcap")
        self.assertLessEqual(len(found), 10)
        self.assertEqual([(line["kind"], line["evidence"].get("forced")) for line in found
                          if line["severity"] == "fault" or line["blame"] == "server"],
                         [("snap-back", True)])

    def test_no_note_of_a_late_cell_for_a_body_that_coasts_into_it(self):
        for name in ("turbine/academy.pcap", "cases/links/snaplen-144.pcapng"):
            with self.subTest(name):
                self.assertEqual(pick(findings(SHARED / name), "finding", kind="cadence"), [])

    def test_two_relays_that_an_excerpt_lacks_are_no_finding(self):
        self.assertEqual(findings(SHARED / "faults/declared-sidestep.pcap"), [])

    def test_a_cause_is_named_once_across_referrals(self):
        change = mistakes.MISTAKES["raw-run-forward"].change
        lines = compare(mistakes.planted(datagrams("turbine/academy.pcap"), change),
                        "--filter", "kind == raw-state")
        self.assertEqual(len(pick(lines, "finding")), 1)

    def test_the_listed_mistakes_in_other_play(self):
        for source, names in {
            "retail/stairs-and-teleports.pcap": ("raw-run-forward", "contact-cleared",
                                                 "order-always-zero", "motion-sequence-stuck"),
            "retail/observer.pcap": ("defaults-sent", "contact-cleared", "grounded-flag-missing",
                                     "autonomous-flag-reversed", "no-echoes"),
            "sweep/jump/jump-WC.pcap": ("jump-axes-swapped", "jump-relayed-too-high",
                                        "jump-not-relayed", "sidestep-too-fast"),
            "turbine/academy.pcap": ("stance-not-sent", "stamps-never-updated",
                                     "cell-never-updated", "backstep-relayed-as-run",
                                     "echo-far-too-high", "autonomous-flag-reversed"),
            "retail/outdoors.pcap": ("run-relayed-at-rate-1", "relays-raise-control",
                                     "every-echo-forced"),
        }.items():
            healthy = datagrams(source)
            for name in names:
                with self.subTest(name, source=source):
                    mistake = mistakes.MISTAKES[name]
                    found = findings(mistakes.planted(healthy, mistake.change))
                    self.assertTrue(any(map(mistake.is_named_by, found)), found)
                    self.assertLessEqual(faults(found) - {"snap-back"}, {mistake.kind})

    def test_what_one_real_client_was_told_of_another(self):
        """The two were recorded side by side, and their clocks are set by the first jump."""
        def together(told):
            return findings(links.by_time(datagrams("retail/jumper.pcap") + [
                second_client(links.at(each, 119.0622)) for each in told]))

        told = datagrams("retail/observer.pcap")
        self.assertEqual(together(told), [])
        for name in ("turn-mirrored", "turn-not-scaled", "stance-not-relayed", "echo-too-high",
                     "jump-relayed-too-high", "velocity-as-omega", "echo-of-no-instance",
                     "jump-not-relayed"):
            with self.subTest(name):
                mistake = mistakes.MISTAKES[name]
                found = together(mistakes.planted(told, mistake.change, JUMPER))
                self.assertIn(2, [line["evidence"].get("told_session")
                                  for line in filter(mistake.is_named_by, found)])

    def test_no_link_puts_a_message_of_retails_at_fault(self):
        for path in (SHARED / "retail").glob("*.pcap"):
            healthy = captures.read_pcap(path.read_bytes())
            for name, link in links.LINKS.items():
                for seed in range(2):
                    with self.subTest(name, path=path.name, seed=seed):
                        found = findings(link(healthy, random.Random(seed)))
                        self.assertEqual(faults(found) & MESSAGE_KINDS, set())
