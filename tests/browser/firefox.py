"""Headless Firefox, driven through its own Marionette protocol, since Debian has no geckodriver."""

import json
import pathlib
import socket
import subprocess
import tempfile

import browser
import live_rig

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
COMMANDS = {"url": "Navigate", "execute/sync": "ExecuteScript", "actions": "PerformActions"}


class Firefox(browser.Browser):
    def __init__(self):
        self.scratch = tempfile.TemporaryDirectory(prefix="acscope-", ignore_cleanup_errors=True)
        self.profile = pathlib.Path(self.scratch.name)
        (self.profile / "user.js").write_text("".join(
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()))
        self.process = subprocess.Popen(
            [browser.program("FIREFOX", "firefox-esr", "firefox"), "--headless", "--marionette",
             "--no-remote", "--profile", self.profile],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.link = None

    def start(self, width=1280, height=720):
        told = self.profile / "MarionetteActivePort"
        port = live_rig.wait_until(lambda: told.exists() and told.read_text(), "Firefox to start")
        with socket.create_connection(("127.0.0.1", int(port)), timeout=180) as connection:
            self.link = connection.makefile("rwb")
        self._receive()  # the greeting
        self._call("NewSession")
        frame = self.run("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self._call("SetWindowRect", width=width + frame[0], height=height + frame[1])

    def close(self):
        if self.link:
            self.link.close()
        self.process.terminate()
        self.process.wait()
        self.scratch.cleanup()

    def _receive(self):
        """Each packet is its length in digits, a colon, and JSON."""
        digits = b""
        while (byte := self.link.read(1)).isdigit():
            digits += byte
        assert digits, "Firefox has gone"
        return json.loads(self.link.read(int(digits)))

    def _call(self, name, **parameters):
        packet = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self.link.write(b"%d:%s" % (len(packet), packet))
        self.link.flush()
        _, _, error, result = self._receive()
        assert not error, f"{name}: {error['message']}"
        return result and result.get("value")

    def command(self, path, **body):
        return self._call(COMMANDS[path], **body)

    def picture(self):
        return self._call("TakeScreenshot", full=False)

    def errors(self):
        """Marionette does not pass the console on, so this is what the page itself complains of."""
        return self.texts("#notice p")
