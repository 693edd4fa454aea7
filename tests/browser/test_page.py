"""The page in Chromium: live through the real proxy, on a recording, and as a report."""

import json
import os
import pathlib
import struct

import captures
import harness
import live_rig
import page_case
import page_rig
from browser import DOWN, END, ENTER
from page_case import SELECTED_ROW

# Gives each filter's events, or its refusal. The page's code is a module with no exports, so this
# loads a second copy of it that hands over the report's source instead of starting the page.
RUN_FILTERS = """
    const code = document.querySelector('script[type="module"]').textContent;
    const source = await new Promise((resolve) => {
      window.handOver = resolve;
      const copy = Object.assign(document.createElement('script'), { type: 'module' });
      copy.textContent = code.replace(/^main\\(\\);$/m, 'handOver(new ReportSource());');
      document.body.append(copy);
    });
    const eventsOf = async (filter) => {
      const { ids } = await source.match({ filter, session: 0, scope: 'all', track: 0 }, 0);
      return (await source.rows([...ids])).map(({ event }) => [event.type, event.t]);
    };
    return Promise.all(args[0].map((filter) => eventsOf(filter).catch((error) => error.message)));
"""


class PageCase(page_case.PageCase):
    def check_a_click_on_a_finding_moves_every_view(self):
        found = harness.jsonl("compare", self.capture, kind="finding")
        finding = next(each for each in found if each["kind"] == "undeclared-sidestep")
        reported = next(line for line in harness.jsonl("replay", self.capture, kind="message")
                        if line["packet"] == finding["packet"])
        self.browser.click(".finding", "undeclared-sidestep")
        self.browser.wait_for(SELECTED_ROW, rf"\t{finding['packet']}\tc2s\t{reported['name']}\t")
        self.browser.wait_for("#detail-title", f"packet {finding['packet']} ")
        self.browser.wait_for("#clock", f"^{finding['t']:.3f} s")
        self.browser.wait_for("#map-where", f"{reported['fields']['position']['x']:.2f}")
        self.browser.wait_for("#now-forward", "W")
        self.browser.wait_for("#tree .field", "^\tevidence\t")

    def check_wire_text_stays_text(self):
        self.type_filter("name in {CreateObject, ServerMessage} && t > 0.1")
        self.browser.wait_for("#row-count", "^2$")
        self.browser.click("#rows .row", "CreateObject")
        for selector in ["#object option", "#rows .row", "#tree .value"]:
            shown = self.browser.wait_for(selector, "onerror")
            self.assertIn(page_rig.HOSTILE_SHOWN, shown)
            self.assertRegex(shown, r"\\x1[bB]\[31mÿ")
        self.assertEqual(self.browser.run("return [document.images.length, document.title]"),
                         [0, "scene.pcap · acscope"])


class Live(PageCase):
    def test_w_and_d_through_the_proxy_appear_in_the_lanes_and_markers_are_kept(self):
        recording = self.folder / "live.pcap"
        keyboard, terminal = (self.kept(open(each, "r+b", buffering=0)) for each in os.openpty())
        # A session leader's first terminal becomes its own.
        self.open_live("--record", recording, stdin=terminal, start_new_session=True,
                       preexec_fn=lambda: os.close(os.open(os.ttyname(0), os.O_RDWR)))
        self.log_in(page_rig.WALK_FORWARD, page_rig.SIDESTEP_RIGHT)

        self.browser.wait_for("#lane-forward .segment", "^W  WalkForward$")
        self.browser.wait_for("#lane-sidestep .segment", "^D  SideStepRight$")
        self.browser.wait_for("#rows .row", "MoveToState")
        self.assertEqual(self.browser.texts("#lane-turn .segment"), [])
        self.assertEqual(self.browser.texts("#keys .held"), ["W", "D", "Run"])

        keyboard.write(b"from the terminal\n")
        self.browser.wait_for(".marker", "from the terminal")
        self.browser.press(f"mstairs, second try{ENTER}")
        self.browser.wait_for(".marker", "stairs, second try")
        self.browser.leave()
        self.proxy.stop()
        self.assertCountEqual(
            [line["note"] for line in harness.jsonl("replay", recording, kind="marker")],
            ["from the terminal", "stairs, second try"])


class Recording(PageCase):
    def test_a_click_on_a_finding_selects_its_packet(self):
        self.open_served()
        self.check_a_click_on_a_finding_moves_every_view()

    def test_wire_text_stays_text(self):
        self.open_served()
        self.check_wire_text_stays_text()

    def test_a_player_that_is_named_late_keeps_its_first_moves(self):
        scene = page_rig.Scene()
        del scene.talk.datagrams[:2]
        scene.write(self.capture)
        self.open_served()
        self.browser.wait_for("#lane-sidestep .segment", "SideStepRight")
        self.assertEqual(self.browser.texts("#object option")[0].split(), ["Player", "0x50000001"])
        self.assertEqual(len(self.browser.texts("#object option")), 2)
        first = self.browser.run("return document.querySelector('#lane-forward div').offsetLeft")
        self.assertLess(first, 50)

    def test_a_field_highlights_its_bytes_and_a_byte_chooses_its_field(self):
        self.open_served()
        self.type_filter("motion.sidestep_command")
        self.browser.wait_for("#row-count", "^1$")
        self.browser.press(DOWN)
        self.browser.click(".field", "sidestep_command")
        self.browser.wait_for("#bytes .chosen")
        self.assertEqual(self.browser.texts("#bytes .chosen"), ["0f", "00", "00", "65"])
        self.browser.click('#bytes [data-offset="16"]')
        self.browser.wait_for('.field[aria-selected="true"]', "current_holdkey\tRun")

    def test_the_pointer_and_the_keys_move_through_time(self):
        self.open_served()
        browser = self.browser
        browser.click("#scrubber")
        browser.wait_for("#clock", r"^12\.\d+ s")
        browser.wait_for("#keys .held", "Space")
        browser.press("+++")
        browser.wait_for("#lane-jump .segment", "^Jump  50%  3.5 m/s up$")
        self.assertEqual(browser.texts("#lane-sidestep .segment"), [])
        browser.press("0")
        browser.wait_for("#lane-sidestep .segment", "SideStepRight")
        browser.press(" ")
        browser.wait_for("#clock", r"^(1[3-9]|2\d)\.")
        browser.press(END)
        browser.wait_for("#clock", "^24.000 s")

        background = "return getComputedStyle(document.body).backgroundColor"
        before = browser.run(background)
        browser.press(f"to{DOWN}")
        browser.wait_for("#map-where", "91.00  40.00")
        self.assertNotEqual(browser.run(background), before)


class Report(PageCase):
    def test_it_opens_from_disk_with_no_request(self):
        report = self.open_report()
        self.check_a_click_on_a_finding_moves_every_view()
        self.check_wire_text_stays_text()
        self.assertEqual(self.browser.requests(), [report.as_uri()])
        self.assertNotIn(str(self.folder), report.read_text())

    def test_one_that_was_cut_short_says_so(self):
        report = self.open_report()
        whole = report.read_text()
        report.write_text(whole[:whole.index('id="rows-0"') + 300])
        self.browser.open(report.as_uri())
        self.browser.wait_for("#notice", "cut short or damaged")

    def test_it_carries_the_collision_geometry(self):
        page_rig.Scene(page_rig.TOWN).write(self.capture)
        self.open_report("--dat", page_case.TOWN_FILES)
        live_rig.wait_until(lambda: self.browser.run("""
            const canvas = document.getElementById('map-ground');
            const { data } = canvas.getContext('2d').getImageData(100, 100, 60, 60);
            return data.every((value, index) => index % 4 !== 3 || value > 0);"""), "the ground")

    def write_awkward_capture(self):
        scene = page_rig.Scene()
        wave = struct.pack("<IHHfHHf", 2 << 11, 0x87, 1, 1.0, 0x7D, 2, 1.5)
        rest = page_rig.position(84, 30)[:4] + struct.pack("<7f4HI", *[float("nan")] * 7, *[0] * 5)
        scene.at(25, True, captures.action(0xF61C, wave + rest, scene.next_order()))
        scene.at(26, False, struct.pack("<IBIq", 0x02CF, 1, 1, 2**53 + 1))
        scene.at(27, False, struct.pack("<I", 0xFFF0) + b"\xbe\xef")
        scene.at(28, False, struct.pack("<IH", 0xF748, 1))
        scene.write(self.capture)
        marker = json.dumps({"t": 3, "note": "Stairs </script>"})
        pathlib.Path(f"{self.capture}.markers.jsonl").write_text(marker)

    def test_its_filter_agrees_with_the_command_lines(self):
        self.write_awkward_capture()
        self.open_report()
        listed = pathlib.Path(__file__).with_name("filter_cases.txt").read_text().splitlines()
        cases = [line for line in listed if not line.startswith("#")]
        cases += ["(" * depth + "rest" + ")" * depth for depth in (64, 65)]
        answers = self.browser.run(RUN_FILTERS, cases)
        for expression, answer in zip(cases, answers, strict=True):
            with self.subTest(expression):
                done = harness.run("replay", self.capture, "--compare", "--filter", expression,
                                   "--format", "jsonl", status=None)
                if done.returncode == 0:
                    lines = harness.parse_lines(done.stdout)[1:]
                    self.assertEqual(answer, [[line["type"], line["t"]] for line in lines])
                else:
                    self.assertIn(f"{answer}\n", done.stderr)
