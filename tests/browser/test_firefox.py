"""A report opens from disk in Firefox too."""

import firefox
import page_rig
from page_case import SELECTED_ROW, TOWN_FILES, PageCase


class Report(PageCase):
    def start_browser(self):
        browser = firefox.Firefox()
        self.addCleanup(browser.close)
        browser.start()
        return browser

    def test_it_shows_its_verdict_filters_and_keeps_its_place_in_its_url(self):
        page_rig.StuckOnStairs().write(self.capture)
        self.open_report("--dat", TOWN_FILES)
        browser = self.browser
        browser.click(".finding", "blocked")
        browser.wait_for("#lane-forward .segment", "WalkForward")
        self.type_filter("name == MoveToState")
        self.wait_until_true("location.hash.includes('MoveToState')")
        browser.open(browser.url())
        browser.wait_for("#row-count", "^2$")
        browser.wait_for(SELECTED_ROW, "^5.000")
        browser.wait_for("#tree .field", "evidence")
        browser.wait_for("#map-where", "96.40  59.52")
        for canvas in ("#map-ground", "#map-paths", "#plot-error canvas"):
            self.assertTrue(self.ink(canvas), canvas)
