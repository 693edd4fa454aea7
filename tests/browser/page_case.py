"""What the page's tests share: a browser, a capture, and ways to open the page and read it."""

import os
import re

import captures
import chromium
import harness
import live_rig
import page_rig
from browser import ENTER

SELECTED_ROW = '#rows [aria-selected="true"]'
TOWN_FILES = harness.BUILD / "tests/town"

# The pixels of a canvas that have a colour of the theme, or any colour.
FIND_INK = """
    const canvas = document.querySelector(args[0]);
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const hex = args[1] && getComputedStyle(document.body).getPropertyValue(`--${args[1]}`).trim();
    const wanted = hex ? [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)) : [];
    const found = [];
    for (let at = 0; at < data.length; at += 4) {
      const isNear = wanted.every((part, index) => Math.abs(data[at + index] - part) < 12);
      const pixel = at / 4;
      if (data[at + 3] > 64 && isNear) found.push([pixel % canvas.width, pixel / canvas.width | 0]);
    }
    return found;
"""


class PageCase(live_rig.Case):
    def setUp(self):
        super().setUp()
        self.browser = self.start_browser()
        self.capture = page_rig.Scene().write(self.folder / "scene.pcap")

    def start_browser(self):
        return chromium.shared()

    def tearDown(self):
        if "SCREENSHOTS" in os.environ:
            self.browser.screenshot(f"{os.environ['SCREENSHOTS']}/{self.id()}.png")
        # A filter that is half typed may be refused.
        errors = [each for each in self.browser.errors() if not re.search("api/match.* 400 ", each)]
        self.assertEqual(errors, [])
        self.browser.leave()

    def open_served(self, *arguments, command="compare"):
        page = page_rig.serve(self, command, self.capture, *arguments).wait_until_finished()
        self.browser.open(page.url)
        self.browser.wait_for("#rows .row", r"\d")
        return page

    def open_report(self, *arguments, command="compare"):
        report = self.folder / "report.html"
        harness.run(command, self.capture, *arguments, "--report", report, status=None)
        self.browser.open(report.as_uri())
        self.browser.wait_for("#rows .row", r"\d")
        return report

    def open_live(self, *arguments, **options):
        self.start_proxy("--quiet", "--ui", "127.0.0.1:0", *arguments, **options)
        self.page = page_rig.Inspector(self.proxy)
        self.browser.open(self.page.url)
        self.browser.wait_for("#status", "Waiting")

    def log_in(self, *slots):
        """A new client that holds keys. Returns a function that sends more of its messages."""
        client, talk = self.client(), captures.Conversation()

        def send(message):
            talk.send(True, message)
            upstream = self.send_up(client, talk.datagrams[-1].payload)
            talk.send(False, page_rig.chat(b"heard"))  # or the proxy would say that nobody answers
            self.send_down(client, upstream, talk.datagrams[-1].payload)
        send(page_rig.move_to_state(page_rig.position(84, 30), 1, *slots))
        return send

    def type_filter(self, expression):
        self.browser.press(f"/{expression}{ENTER}")

    def go_to(self, **view):
        """Follows a link within the page."""
        self.browser.run("location.hash = args[0]", "&".join(f"{k}={v}" for k, v in view.items()))
        self.browser.wait_for("#clock", f"^{view['t']:.3f} s")

    def wait_until_true(self, expression):
        live_rig.wait_until(lambda: self.browser.run(f"return {expression}"), expression)

    def wait_for_choice(self, control, value):
        self.wait_until_true(f"document.querySelector('{control}').value === '{value}'")

    def ink(self, canvas, tint=""):
        self.browser.settle()
        return self.browser.run(FIND_INK, canvas, tint)
