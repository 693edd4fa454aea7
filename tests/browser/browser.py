"""What a user does in a browser, as WebDriver commands."""

import base64
import os
import pathlib
import re
import shutil

import live_rig

TAB, ENTER, ESCAPE, END, HOME = "\ue004\ue007\ue00c\ue010\ue011"
LEFT, UP, RIGHT, DOWN = "\ue012\ue013\ue014\ue015"


def program(setting, *names):
    found = os.environ.get(setting) or next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH: install it, or set {setting}"
    return found


class Browser:
    """A subclass gives `command(path, **body)`, and `picture()` as a PNG in base64."""

    def _go(self, url):
        self.command("url", url=url)
        live_rig.wait_until(lambda: self.url().split("#")[0] == url.split("#")[0], url)

    def url(self):
        return self.command("execute/sync", script="return location.href", args=[])

    def leave(self):
        self._go("about:blank")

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

    def back(self):
        self.run("history.back()")

    def settle(self):
        """Waits for the page to draw what it has been asked to."""
        self.run("for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame)")

    def wheel(self, selector, pixels):
        step = {"type": "scroll", **self._point(selector, ""), "deltaX": 0, "deltaY": pixels}
        self.command("actions", actions=[{"type": "wheel", "id": "wheel", "actions": [step]}])

    def press(self, keys):
        steps = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        self.command("actions", actions=[{"type": "key", "id": "keys", "actions": steps}])

    def screenshot(self, path):
        self.run("await new Promise((done) => setTimeout(requestAnimationFrame, 200, done))")
        pathlib.Path(path).write_bytes(base64.b64decode(self.picture()))
