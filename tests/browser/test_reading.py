"""Getting at things: copying, landmarks, help with a filter, and a small screen."""

import page_rig
from browser import DOWN, ENTER, ESCAPE, TAB
from page_case import SELECTED_ROW, PageCase


class Fields(PageCase):
    def test_a_place_and_one_value_can_be_copied(self):
        scene = page_rig.Scene()
        scene.teleport(25, 20, 20, -6.5)
        scene.write(self.capture)
        self.open_served()
        browser = self.browser
        browser.devtools("Browser.grantPermissions",
                         permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
        self.type_filter("position.z < 0")
        browser.wait_for("#row-count", "^2$")
        browser.press(DOWN)
        browser.click("#teleloc button")
        browser.wait_for("#teleloc button", "Copied")
        self.assertRegex(browser.run("return navigator.clipboard.readText()"),
                         r"^@teleloc 0xA9B40001 \[20.000000 20.000000 -6.500000\] 1.000000 ")
        browser.click(".field .value", "-6.5", times=2)
        self.wait_until_true("String(getSelection()) === '-6.5'")

    def test_the_keyboard_folds_and_opens_a_field(self):
        self.open_report()
        self.type_filter("name == Jump")
        self.browser.wait_for("#row-count", "^1$")
        self.browser.press(DOWN)
        self.browser.wait_for(".field", "velocity")
        self.browser.press("]" * 5)
        for state in ("true", "false", "true"):
            self.browser.wait_for(f'.field[aria-selected="true"][aria-expanded="{state}"]')
            self.browser.press(ENTER)


class Moments(PageCase):
    def test_a_key_goes_to_each_take_off_landing_and_teleport(self):
        scene = page_rig.Scene()
        scene.teleport(25, 20, 20)
        scene.write(self.capture)
        self.open_report()
        self.browser.wait_for("#lane-forward .segment", "^W")
        for key, moment in zip("...,", ["12.000", "12.800", "25.000", "12.800"]):
            self.browser.press(key)
            self.browser.wait_for(SELECTED_ROW, f"^{moment}")

    def test_a_span_opens_on_itself_and_lines_stay_between_two_reports(self):
        self.open_served("--from", 15, "--to", 21, command="replay")
        self.browser.wait_for("#clock", "^15.000 s")
        self.browser.press("+")
        self.wait_until_true("location.hash.includes('span=15.000,18')")
        self.go_to(t=17.5, span="17.4,17.6")
        self.assertGreater(len({x for x, _ in self.ink("#plot-error canvas", "across")}), 500)


class Lists(PageCase):
    def test_this_object_is_the_selected_messages_even_if_it_never_moved(self):
        scene = page_rig.Scene()
        scene.at(25, False, page_rig.create_object(0x80000009, b"Post", page_rig.position(9, 9)))
        scene.write(self.capture)
        self.open_served()
        self.browser.wait_for("#object option", "Post")
        self.browser.choose("#scope", "All")
        self.type_filter("t > 20")
        self.browser.click("#rows .row", "Post")
        self.browser.wait_for(SELECTED_ROW, "Post")
        self.browser.choose("#scope", "This object")
        self.browser.wait_for("#row-count", "^1$")
        self.browser.wait_for("#map-where", "9.00  9.00")

    def test_the_filter_box_completes_and_mends(self):
        self.open_report()
        browser = self.browser
        browser.press("/")
        browser.wait_for("#completions button", "error.xy > 0.5")
        browser.press("name == Ju")
        browser.wait_for("#completions button:first-child", "^Jump$")
        browser.press(TAB)
        self.wait_for_choice("#filter", "name == Jump")
        for typed, mended in [("UpdateMotion", "name == UpdateMotion"),
                              ("0x50000001", "object == 0x50000001"),
                              ("opcode == F74C", "opcode == 0xF74C"),
                              ("dir == client", "dir == c2s")]:
            browser.press(f"/{ESCAPE}/{typed}{ENTER}")
            browser.click("#filter-error:not([hidden]) button", mended.split()[-1])
            self.wait_for_choice("#filter", mended)
            browser.wait_for("#filter-error[hidden]")


class SmallScreen(PageCase):
    def test_nothing_is_cut_off_or_covered_at_1280_by_720(self):
        self.browser.resize(1280, 720)
        self.addCleanup(self.browser.resize, 1440, 900)
        self.open_served()
        self.browser.click(".finding", "undeclared-sidestep")
        self.browser.wait_for("#now-error", " m$")
        self.assertEqual(self.browser.run("""
            const hidden = (each) => {
              const { left, right, bottom } = each.getBoundingClientRect();
              const shows = (x) => each.contains(document.elementFromPoint(x, bottom - 1));
              return each.scrollWidth > each.clientWidth || !shows(left + 1) || !shows(right - 1);
            };
            return [...document.querySelectorAll(args[0])].filter(hidden).map((it) => it.outerHTML);
            """, ".gutter li, .finding:first-child b, #map"), [])
