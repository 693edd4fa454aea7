"""The page loses neither the user's place nor a note."""

import json
import re
import time

import harness
import live_rig
import page_rig
from browser import DOWN, END, ENTER, ESCAPE, HOME, UP
from page_case import SELECTED_ROW, PageCase


class Links(PageCase):
    def check_the_url_leads_back(self):
        browser = self.browser
        browser.choose("#object", "0x80000002")
        self.type_filter("name == UpdatePosition && t > 20")
        browser.wait_for("#row-count", "^2$")
        browser.click("#rows .row", "24.000")
        browser.click(".field", "qw")
        browser.press("+")
        self.wait_until_true("/span=1\\d.*field=position.qw/.test(location.hash)")
        link = browser.url()
        browser.open(link)
        browser.wait_for("#clock", "^24.000 s")
        browser.wait_for("#map-where", "91.00  40.00")
        browser.wait_for("#row-count", "^2$")
        browser.wait_for(SELECTED_ROW, "^24.000")
        browser.wait_for('.field[aria-selected="true"]', "qw")
        self.wait_for_choice("#filter", "name == UpdatePosition && t > 20")
        self.assertEqual(browser.url(), link)

    def test_a_served_page(self):
        self.open_served()
        self.check_the_url_leads_back()

    def test_a_report(self):
        report = self.open_report()
        self.check_the_url_leads_back()
        self.browser.open(f"{report.as_uri()}#t=x&span=9,1&track=-4&row=1e99&side=%ff&orbit=1")
        self.browser.wait_for("#lane-forward .segment", "^W")


class LiveSessions(PageCase):
    def test_a_paused_page_stays_and_offers_the_new_session(self):
        self.open_live()
        self.log_in(page_rig.WALK_FORWARD)
        self.browser.wait_for("#keys .held", "W")
        self.browser.press(" ")
        self.log_in(0, page_rig.SIDESTEP_RIGHT)
        self.browser.wait_for("#offer:not([hidden])", "session 2")
        self.wait_for_choice("#session", "1")
        self.browser.click("#offer")
        self.wait_for_choice("#session", "2")
        self.browser.wait_for("#keys .held", "D")

    def test_live_follows_a_new_session_after_a_finding(self):
        self.open_live()
        self.log_in(page_rig.RUN_FORWARD)
        self.browser.click(".finding", "raw-state")
        self.browser.wait_for("#status", "Paused")
        self.browser.click("#follow")
        self.browser.wait_for("#status", "Live")
        self.log_in(0, page_rig.SIDESTEP_RIGHT)
        self.wait_for_choice("#session", "2")
        self.browser.wait_for("#keys .held", "D")


class Controls(PageCase):
    def test_a_zoomed_map_follows_the_body_and_keeps_its_zoom(self):
        self.open_report()
        self.browser.wheel("#map", -900)
        self.wait_until_true("location.hash.includes('scale=')")
        scale = re.search(r"scale=[\d.]+", self.browser.url())[0]
        self.browser.choose("#speed", "16")
        self.browser.press(" ")
        self.browser.wait_for("#clock", "^24.000 s")
        self.assertGreater(len(self.ink("#map-body", "text")), 30)
        self.browser.press("+")
        self.wait_until_true("/span=1\\d/.test(location.hash)")
        self.assertIn(scale, self.browser.url())
        self.assertGreater(len(self.ink("#map-body", "text")), 30)

    def test_a_picker_leaves_the_pages_keys_alone(self):
        self.open_served()
        pick = f"o{DOWN}"
        self.browser.press(f"{pick}{END}")
        self.browser.wait_for("#clock", "^24.000 s")
        self.browser.press(HOME)
        self.browser.wait_for("#clock", "^0.000 s")
        self.browser.wait_for("#map-where", "90.00  40.00")
        self.browser.press(" ")
        self.browser.wait_for('#play[aria-pressed="true"]')
        self.browser.press("m")
        self.wait_until_true("document.activeElement.id === 'marker-note'")

    def test_up_from_a_row_that_is_filtered_out_goes_to_the_nearest(self):
        self.open_report()
        self.type_filter("name == Jump")
        self.browser.click("#rows .row", "Jump")
        self.browser.wait_for(SELECTED_ROW, "Jump")
        self.browser.press(f"/{ESCAPE}")
        self.type_filter("name == MoveToState")
        self.browser.wait_for("#row-count", "^5$")
        self.browser.press(UP)
        self.browser.wait_for(SELECTED_ROW, "^9.000")


class Markers(PageCase):
    def kept_beside(self, recording):
        path = recording.with_name(f"{recording.name}.markers.jsonl")
        lines = map(json.loads, path.read_text().splitlines() if path.exists() else [])
        return [(line["t"], line["note"]) for line in lines]

    def wait_until_in_sight(self, note):
        self.browser.wait_for(".marker", note)
        self.wait_until_true("""(({x, y}) => document.elementFromPoint(x + 30, y + 9)?.textContent)(
            document.querySelector('.marker:last-child').getBoundingClientRect())"""
                             f" === '{note}'")

    def test_one_goes_where_its_button_says_and_can_be_moved_and_deleted(self):
        self.open_served()
        self.browser.press(" ")
        self.browser.wait_for("#clock", r"^(?!0\.0)")
        self.browser.press("mhere")
        self.browser.settle()
        promised = self.browser.texts("#marker-add")[0].removeprefix("Mark ")
        time.sleep(0.3)
        self.browser.press(ENTER)
        self.browser.wait_for(".marker", f"^here\t{promised}")
        self.browser.wait_for('#play[aria-pressed="true"]')

        self.go_to(t=7.25)
        self.browser.click(".marker button", "⇥")
        live_rig.wait_until(lambda: self.kept_beside(self.capture) == [(7.25, "here")], "the move")
        self.wait_until_true("document.querySelector('.marker time').textContent === '7.25 s'")
        self.browser.click(".marker button", "×")
        self.wait_until_true("!document.querySelector('.marker')")
        self.assertEqual(self.kept_beside(self.capture), [])

    def test_a_double_click_makes_one_and_the_newest_is_in_sight(self):
        page = self.open_served()
        for t in range(1, 9):
            page.mark(t=t, note=f"old {t}")
        self.go_to(t=20)
        self.browser.press("mnewest")
        self.browser.click("#marker-add", times=2)
        self.wait_until_in_sight("newest")
        self.assertEqual(self.kept_beside(self.capture)[8:], [(20, "newest")])

    def test_it_is_in_sight_too_when_the_first_markers_come_all_at_once(self):
        self.open_served()
        self.browser.run("""for (let t = 1; t <= 9; t++) {
            const request = new XMLHttpRequest();
            request.open('POST', '/api/markers', false);
            request.setRequestHeader('Content-Type', 'application/json');
            request.send(JSON.stringify({t, note: `number ${t}`}));
        }""")
        self.wait_until_in_sight("number 9")

    def test_a_note_that_is_too_long_is_refused_in_words_and_stays_in_its_box(self):
        self.open_served()
        self.browser.run("document.getElementById('marker-note').value = 'x'.repeat(40000)")
        self.browser.click("#marker-add")
        self.browser.wait_for("#notice", "^The marker was not kept: the note is longer than 4096")
        self.wait_until_true("document.getElementById('marker-note').value.length === 40000")

    def test_one_of_the_second_session_leads_to_that_session(self):
        page = self.open_served(page_rig.Scene().write(self.folder / "second.pcap"))
        page.mark(t=37.2, note="in the air")
        self.browser.click(".marker span", "in the air")
        self.wait_for_choice("#session", "2")
        self.browser.wait_for("#keys .held", "Space")

    def test_a_live_one_is_in_its_own_part_the_list_and_the_timeline(self):
        first, timeline = self.folder / "live.pcap", self.folder / "live.jsonl"
        first.with_name("live.pcap.markers.jsonl").write_text('{"t": 0, "note": "of an old run"}\n')
        self.open_live("--record", first, "--rotate-time", "0.5", "--timeline", timeline)
        send = self.log_in()
        time.sleep(0.6)
        send(page_rig.autonomous_position(page_rig.position(84, 30), 2))
        second = self.folder / "live_00002.pcap"
        live_rig.wait_until(second.exists, "the second part")
        self.browser.wait_for("#rows .row", "AutonomousPosition")
        self.browser.press(f"mlate{ENTER}")
        self.browser.wait_for(".marker", "late")
        self.wait_for_choice("#marker-note", "")
        self.go_to(t=0.25)
        self.browser.press(f"mearly{ENTER}")
        self.browser.wait_for("#rows .row", "^0.250\t.*early")
        self.assertEqual(len(self.browser.texts(".marker")), 2)
        self.proxy.stop()

        self.assertEqual(self.kept_beside(first), [(0.25, "early")])
        late, early = harness.parse_lines(timeline.read_text(), "marker")
        self.assertEqual((late["note"], early["note"], early["t"]), ("late", "early", 0.25))
        (replayed,) = harness.jsonl("replay", second, kind="marker")
        self.assertEqual(replayed["time"], late["time"])
        self.assertEqual(self.kept_beside(second), [(replayed["t"], "late")])
