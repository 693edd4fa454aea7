"""Runs the commands that the manual shows, and follows its links."""

import os
import re
import shutil
import subprocess

import harness

PAGES = [harness.ROOT / "README.md", *sorted((harness.ROOT / "docs").glob("*.md"))]


class Manual(harness.Case):
    def furnish(self, folder):
        """The reader's own files: the game, a session played in it, and an engine's trace."""
        shutil.copytree(harness.BUILD / "tests" / "town", folder / "ac")
        harness.run("simulate", "--instant", "--dat", "ac", "--scenario", "w-plus-d", "--start",
                    "0x50500013,62.5,50", "--record", "session.pcap", cwd=folder)
        harness.run("compare", "session.pcap", "--export", "own", cwd=folder)
        shutil.copy(folder / "own" / "poses.jsonl", folder)

    def test_the_sh_blocks_of_each_page_run_in_order(self):
        path = f"{os.path.dirname(harness.ACSCOPE[-1])}:{os.environ['PATH']}"
        ran = 0
        for page in PAGES:
            blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
            ran += len(blocks)
            home = self.folder / page.stem
            shutil.copytree(harness.PCAPS, home / "pcaps")
            if any("~/ac" in block for block in blocks):
                self.furnish(home)
            done = subprocess.run(["bash", "-ex", "-c", "".join(blocks)], capture_output=True,
                                  cwd=home, env={**os.environ, "PATH": path, "HOME": str(home)},
                                  stdin=subprocess.DEVNULL, text=True, timeout=180)
            with self.subTest(page=page.name):
                self.assertEqual(done.returncode, 0, done.stderr[-2000:])
        self.assertGreater(ran, 10)

    def test_every_command_line_shown_has_only_real_options(self):
        helps = {}
        for page in PAGES:
            for name, rest in re.findall(r"^(?:\$ )?acscope ([a-z]+)([^|\n]*)", page.read_text(),
                                         re.MULTILINE):
                for option in re.findall(r" (--[a-z-]+)", rest):
                    if name not in helps:
                        helps[name] = harness.run(name, "--help").stdout + " --help\n"
                    self.assertRegex(helps[name], f" {option}\\s", f"{page.name}: {name}")

    def test_links_lead_somewhere_and_the_readme_lists_every_page(self):
        for page in PAGES:
            for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / link).exists(), f"{page.name}: {link}")
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())
