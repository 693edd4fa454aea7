"""The page of `make web`, opened from disk in Chromium."""

import gzip
import os
import sys
import zipfile

import captures
import harness
import live_rig

sys.path.append(str(harness.ROOT / "tests/browser"))
import chromium  # noqa: E402

PAGE = harness.ROOT / "build/web/index.html"
FAULTY = harness.PCAPS / "w-plus-d-undeclared.pcap"
WATCH_STAGES = """window.stages = [];
    new MutationObserver((all) => stages.push(...all.map((each) => each.addedNodes[0].data)))
        .observe(document.querySelector('#stage'), { childList: true });"""


class Web(harness.Case):
    def setUp(self):
        super().setUp()
        self.browser = chromium.shared()
        self.browser.open(PAGE.as_uri())
        self.browser.wait_for("#limit", "200 MB")

    def tearDown(self):
        self.assertEqual(self.browser.errors(), [])
        self.assertEqual([url for url in self.browser.requests()
                          if not url.startswith((PAGE.as_uri(), "blob:", "data:"))], [])

    def drop(self, *paths):
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for step in "dragEnter", "dragOver", "drop":
            self.browser.devtools("Input.dispatchDragEvent", type=step, x=400, y=400, data=data)

    def picture(self, name):
        if "SCREENSHOTS" in os.environ:
            self.browser.screenshot(f"{os.environ['SCREENSHOTS']}/web-{name}.png")

    def check_verdict(self, path):
        self.drop(path)
        self.browser.wait_for("[data-view=verdict] #name", path.name)
        shown = self.browser.run("return document.querySelector('#verdict pre').textContent")
        self.assertEqual(shown, harness.run("compare", path).stdout)
        return shown

    def check_inspector(self):
        """Opens the inspector, and returns its text once it lists messages."""
        self.browser.click("nav button", "Inspector")
        frame = self.browser.command("element", using="css selector", value="iframe")
        self.browser.command("frame", id=frame)
        try:
            self.browser.wait_for("body", "MoveToState")
            return self.browser.run("return document.body.innerText")
        finally:
            self.browser.command("frame", id=None)

    def check_saved_report(self, path):
        """So the inspector has all that the command line gives it."""
        self.browser.devtools("Browser.setDownloadBehavior", behavior="allow",
                              downloadPath=str(self.folder))
        self.browser.click("#save")
        saved, written = self.folder / f"{path.name}.html", self.folder / "written.html"
        harness.run("compare", path, "--report", written, "--force")
        live_rig.wait_until(lambda: saved.exists() and saved.stat().st_size, "the download")
        self.assertEqual(saved.read_text().splitlines(), written.read_text().splitlines())

    def test_our_own_capture(self):
        self.picture("start")
        self.browser.run(WATCH_STAGES)
        self.assertIn("undeclared-sidestep", self.check_verdict(FAULTY))
        self.assertRegex("\n".join(self.browser.run("return stages")),
                         r"Reading .* MB of .* MB\n(.*\n)*Making the inspector")
        self.assertIn("undeclared-sidestep", self.check_inspector())
        self.picture("fault")
        self.check_saved_report(FAULTY)
        # Another may be dropped on the inspector itself.
        self.assertIn("airborne-drift", self.check_verdict(harness.PCAPS / "jump-drift.pcap"))

    @harness.needs_shared
    def test_retail(self):
        outdoors = harness.SHARED / "retail/outdoors.pcap"
        self.check_verdict(outdoors)
        self.picture("verdict")
        self.check_inspector()
        self.picture("inspector")
        self.check_saved_report(outdoors)
        self.check_verdict(harness.SHARED / "retail/first-login-walk-jump.jsonl")

    def test_each_format(self):
        for name in "a.pcapng", "b.jsonl", "c.pcap.zst":
            harness.run("convert", FAULTY, self.folder / name)
            self.check_verdict(self.folder / name)
        (self.folder / "d.gz").write_bytes(gzip.compress(FAULTY.read_bytes()))
        self.check_verdict(self.folder / "d.gz")

    def test_errors_come_before_the_verdict(self):
        talk = captures.Conversation()
        for _ in range(400):
            talk.send(False, bytes.fromhex("51f7000007"))
        for name, count in ("few.pcap", 2), ("many.pcap", 400):
            (self.folder / name).write_bytes(captures.pcap(talk.datagrams[:count]))
        self.assertIn("PlayerTeleport", self.check_verdict(self.folder / "few.pcap"))
        self.drop(self.folder / "many.pcap")
        self.browser.wait_for("#verdict pre", "\nLater errors are in the inspector.\n")

    def test_a_file_that_is_cut_short_keeps_its_verdict(self):
        (self.folder / "cut.pcap").write_bytes(FAULTY.read_bytes()[:-5])
        self.check_verdict(self.folder / "cut.pcap")
        self.browser.wait_for("#warning", "^cut.pcap is cut short")

    def test_refusals(self):
        with (self.folder / "big.pcap").open("wb") as big:
            big.truncate(200_000_001)
        with zipfile.ZipFile(self.folder / "many.zip", "w") as archive:
            archive.write(FAULTY, "one.pcap")
        (self.folder / "<b>.txt").write_text("Dear diary")
        (self.folder / "none.pcap").write_bytes(FAULTY.read_bytes()[:24])
        for names, words in [
            (["big.pcap"], "big.pcap is 200.1 MB, and this page takes up to 200 MB"),
            (["many.zip"], "^many.zip is a zip archive.*This page opens no archives"),
            (["<b>.txt"], "^<b>.txt is not a capture"),
            (["none.pcap"], "none.pcap holds none of the game's traffic"),
            (["none.pcap", "big.pcap"], "one capture at a time"),
        ]:
            self.drop(*(self.folder / name for name in names))
            self.browser.wait_for("[data-view=start] #error", words)
        self.picture("refusal")
