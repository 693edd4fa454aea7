"""Headless Chromium, driven through chromedriver's WebDriver protocol."""

import atexit
import base64
import functools
import http.client
import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile

import live_rig

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage", "--enable-unsafe-swiftshader"]  # WebGL with no graphics card
TAB, ENTER, ESCAPE, END, HOME = "\ue004\ue007\ue00c\ue010\ue011"
LEFT, UP, RIGHT, DOWN = "\ue012\ue013\ue014\ue015"


def _program(setting, *names):
    found = os.environ.get(setting) or next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH: install it, or set {setting}"
    return found


class Chromium:
    def __init__(self, width=1440, height=900):
        self.scratch = tempfile.TemporaryDirectory(prefix="acscope-", ignore_cleanup_errors=True)
        log = pathlib.Path(self.scratch.name, "driver.log")
        with log.open("wb") as output:
            self.driver = subprocess.Popen([_program("CHROMEDRIVER", "chromedriver"), "--port=0"],
                                           stdout=output, stderr=subprocess.STDOUT)
        self.session = None
        atexit.register(self.close)
        self.port = int(live_rig.wait_until(
            lambda: re.search(r"successfully on port (\d+)\.", log.read_text()), log.read_text)[1])
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        options = {
            "binary": _program("CHROMIUM", "chromium", "chromium-browser"),
            "args": FLAGS + [f"--user-data-dir={self.scratch.name}/profile"]
            + ["--no-sandbox"] * is_root,
        }
        wanted = {"goog:chromeOptions": options, "pageLoadStrategy": "none",
                  "timeouts": {"script": 150_000},
                  "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"}}
        started = self._call("POST", "/session", {"capabilities": {"alwaysMatch": wanted}})
        self.session = f"/session/{started['sessionId']}"
        self.resize(width, height)

    def close(self):
        try:
            if self.session:
                self._call("DELETE", self.session)
        finally:
            self.session = None
            self.driver.terminate()
            self.driver.wait()
            self.scratch.cleanup()

    def _call(self, method, path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=180)
        try:
            connection.request(method, path, None if body is None else json.dumps(body))
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, f"{path}: {value['message']}"
        return value

    def command(self, path, **body):
        return self._call("POST", f"{self.session}/{path}", body)

    def devtools(self, name, **parameters):
        return self.command("goog/cdp/execute", cmd=name, params=parameters)

    def resize(self, width, height, scale=1):
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height,
                      deviceScaleFactor=scale, mobile=False)

    def _go(self, url):
        self.command("url", url=url)
        live_rig.wait_until(lambda: self.url().split("#")[0] == url.split("#")[0], url)

    def url(self):
        return self.command("execute/sync", script="return location.href", args=[])

    def leave(self):
        """Closes the page, and forgets what it logged."""
        self._go("about:blank")
        self.errors()
        self.requests()

    def open(self, url):
        self.leave()
        self._go(url)

    def run(self, script, *arguments):
        """Runs the body of an async function in the page, and returns its result."""
        wrapped = f"return (async (...args) => {{ {script} }})(...arguments)"
        return self.command("execute/sync", script=wrapped, args=arguments)

    def texts(self, selector):
        """The text of each match. A row's cells are joined by tabs."""
        return self.run("""return [...document.querySelectorAll(args[0])].map((found) =>
            [...found.childNodes].map((part) => part.textContent).join('\\t'))""", selector)

    def wait_for(self, selector, pattern=""):
        """Waits until the text of some match has the pattern in it, and returns that text."""
        def found():
            return [text for text in self.texts(selector) if re.search(pattern, text)]
        return live_rig.wait_until(
            found, lambda: f"{pattern!r} in {selector}: {self.texts(selector)} {self.errors()}")[0]

    def _point(self, selector, text):
        return live_rig.wait_until(lambda: self.run("""
            const found = [...document.querySelectorAll(args[0])]
                .find((each) => each.textContent.includes(args[1]));
            if (!found) return null;
            found.scrollIntoView({block: 'nearest'});
            const box = found.getBoundingClientRect();
            return {x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2)};
            """, selector, text), f"{text!r} in {selector}")

    def click(self, selector, text="", times=1):
        """Presses the mouse in the middle of the first match that holds the text."""
        steps = [{"type": "pointerMove", **self._point(selector, text)}]
        steps += [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}] * times
        self.command("actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def choose(self, selector, text):
        """Picks the option that holds the text. A headless browser's lists take no clicks."""
        self.wait_for(f"{selector} option", re.escape(text))
        self.run("""const select = document.querySelector(args[0]);
            select.value = [...select.options].find((each) => each.text.includes(args[1])).value;
            select.dispatchEvent(new Event('change', {bubbles: true}));""", selector, text)

    def back(self, steps):
        self.run("history.go(-args[0])", steps)

    def settle(self):
        """Waits for the page to draw what it has been asked to."""
        self.run("for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame)")

    def wheel(self, selector, pixels):
        step = {"type": "scroll", **self._point(selector, ""), "deltaX": 0, "deltaY": pixels}
        self.command("actions", actions=[{"type": "wheel", "id": "wheel", "actions": [step]}])

    def press(self, keys):
        steps = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        self.command("actions", actions=[{"type": "key", "id": "keys", "actions": steps}])

    def errors(self):
        """What the console has complained of since the last call."""
        return [entry["message"] for entry in self.command("se/log", type="browser")
                if entry["level"] == "SEVERE"]

    def requests(self):
        """The URLs asked for since the last call."""
        events = (json.loads(entry["message"])["message"]
                  for entry in self.command("se/log", type="performance"))
        return [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]

    def screenshot(self, path):
        self.run("await new Promise((done) => setTimeout(requestAnimationFrame, 200, done))")
        picture = self._call("GET", f"{self.session}/screenshot")
        pathlib.Path(path).write_bytes(base64.b64decode(picture))


@functools.cache
def shared():
    """One browser for a whole run, since starting it takes longer than most tests."""
    return Chromium()
