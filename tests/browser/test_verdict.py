"""What the page makes of a verdict: its causes, a diff's two sides, and the place in 3D."""

import json

import harness
import page_rig
from page_case import SELECTED_ROW, TOWN_FILES, PageCase


class Causes(PageCase):
    def test_a_cause_has_its_count_its_blame_and_what_was_sent_and_expected(self):
        scene = page_rig.Scene()
        for t in (30, 32, 34):
            scene.keys(t, forward=page_rig.RUN_FORWARD)
            scene.keys(t + 0.05)
        scene.write(self.capture)
        self.open_report()
        browser, card = self.browser, '.finding[aria-selected="true"]'
        browser.click(".finding b", "raw-state")
        browser.wait_for(f"{card} .times", "^×3$")
        browser.wait_for(f"{card} .blame", "client")
        self.assertEqual(browser.texts(f"{card} .mismatch > *"),
                         ["motion.forward_command", "sent\tRunForward", "expected\tWalkForward"])
        browser.wait_for(".field.blamed", "forward_command\tRunForward")
        browser.click(".stepper button", "›")
        browser.wait_for(SELECTED_ROW, "^32.000")
        browser.wait_for(".stepper", "2 of 3")

        checks = harness.jsonl("compare", self.capture, kind="check")
        browser.wait_for("#checks summary", f"^{sum(line['checked'] for line in checks)} checked")


class Diff(PageCase):
    def test_two_recordings_share_a_clock_and_each_difference_is_a_finding(self):
        class Undeclared(page_rig.Scene):
            def keys(self, t, sidestep=0, **slots):
                super().keys(t, **slots)

            def at(self, t, to_server, message):
                super().at(t and t + 3, to_server, message)

        other = Undeclared().write(self.folder / "other.pcap")
        self.open_served(other, command="diff")
        browser = self.browser
        browser.wait_for("#title", "^A: scene.pcap · B: other.pcap$")
        browser.wait_for("#peer-sidestep .segment", "SideStepRight")
        browser.wait_for("#lane-forward .segment", "^W")
        self.assertEqual(browser.texts("#lane-sidestep .segment"), [])
        first, second = (browser.run(f"return document.querySelector('{lane} div').offsetLeft")
                         for lane in ("#peer-forward", "#lane-forward"))
        self.assertEqual(first, second)
        browser.click(".finding", "motion.sidestep_command")
        browser.wait_for('.finding[aria-selected="true"] .expected', "^A\tSideStepRight$")
        browser.wait_for(SELECTED_ROW, "\tB\tMoveToState")

    def test_an_engines_trace_is_drawn_beside_its_reference_however_far_it_strays(self):
        script = b'{"ticks":90}\n{"t":0,"raw":{"hold":"Run","forward":"WalkForward"}}\n'
        poses = harness.run("predict", "-", stdin=script).stdout
        self.capture, engine = self.folder / "reference.jsonl", self.folder / "engine.jsonl"
        self.capture.write_text(poses)
        swapped = [{**line, "x": line["y"], "y": line["x"]} if "x" in line else line
                   for line in harness.parse_lines(poses)]
        engine.write_text("".join(f"{json.dumps(line)}\n" for line in swapped))
        self.open_report(engine, command="diff")
        self.browser.click(".finding", "swapped")
        self.browser.wait_for("#rows .row", "\tB\tpose")
        self.browser.wait_for("#now-error", r"^\d{3}\.\d+ m$")
        for side in ("client", "server"):
            self.assertTrue(self.ink("#map-paths", side), side)


class Orbit(PageCase):
    def test_a_body_that_is_stuck_on_drawn_steps_explains_itself(self):
        page_rig.StuckOnStairs().write(self.capture)
        self.open_report("--dat", TOWN_FILES)
        browser = self.browser
        browser.click(".finding", "blocked")
        browser.press("3")
        browser.wait_for("#orbit-caption", "0x01000030.* only drawn")
        browser.wait_for("#orbit-contacts", r"ground, normal \(0, -0.45, 0.89\)")
        for tint in ("client", "predicted", "ghost"):
            self.assertTrue(self.ink("#orbit-overlay", tint), tint)
        self.wait_until_true("location.hash.includes('scene=3d')")
        browser.run("location.hash += '&orbit=0,80,11'")  # from above
        browser.settle()
        browser.click("#orbit")
        browser.wait_for("#orbit-shape", "model 0x01000030.*\nonly drawn")
