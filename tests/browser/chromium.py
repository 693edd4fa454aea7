"""Headless Chromium, driven through chromedriver's WebDriver protocol."""

import atexit
import functools
import http.client
import json
import os
import pathlib
import re
import subprocess
import tempfile

import browser
import live_rig

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage", "--enable-unsafe-swiftshader"]  # WebGL with no graphics card


class Chromium(browser.Browser):
    def __init__(self, width=1440, height=900):
        self.scratch = tempfile.TemporaryDirectory(prefix="acscope-", ignore_cleanup_errors=True)
        log = pathlib.Path(self.scratch.name, "driver.log")
        with log.open("wb") as output:
            command = [browser.program("CHROMEDRIVER", "chromedriver"), "--port=0"]
            self.driver = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        self.session = None
        atexit.register(self.close)
        self.port = int(live_rig.wait_until(
            lambda: re.search(r"successfully on port (\d+)\.", log.read_text()), log.read_text)[1])
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        options = {
            "binary": browser.program("CHROMIUM", "chromium", "chromium-browser"),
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

    def leave(self):
        """Closes the page, and forgets what it logged."""
        super().leave()
        self.errors()
        self.requests()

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

    def picture(self):
        return self._call("GET", f"{self.session}/screenshot")


@functools.cache
def shared():
    """One browser for a whole run, since starting it takes longer than most tests."""
    return Chromium()
