"""Installs from a fresh clone and from its package, then uses each with the checkout gone."""

import os
import pathlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest

import harness

ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("MAKE")}


def shell(script, folder, **environment):
    done = subprocess.run(["bash", "-ec", script], cwd=folder, capture_output=True, text=True,
                          env={**ENVIRONMENT, **environment}, stdin=subprocess.DEVNULL,
                          timeout=1200)
    assert done.returncode == 0, f"{script}\n{done.stdout[-3000:]}{done.stderr[-3000:]}"
    return done.stdout


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="acscope-")
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = pathlib.Path(scratch.name)
        cls.prefix, cls.unpacked = cls.folder / "prefix", cls.folder / "unpacked"
        shell(f"git clone -q {harness.ROOT.as_uri()} clone && cd clone\n"
              f"make -s install PREFIX={cls.prefix} && make -s dist && make -s deb\n"
              f"make -s install PREFIX={cls.folder}/gone\n"
              f"make -s uninstall PREFIX={cls.folder}/gone\n"
              "mv build/*.deb build/*.tar.gz ..", cls.folder)
        shutil.rmtree(cls.folder / "clone")

    def check_demo(self, prefix):
        empty = tempfile.mkdtemp(dir=self.folder)
        self.assertIn("undeclared-sidestep", shell(f"{prefix}/bin/acscope demo", empty))

    def test_demo_from_the_clone(self):
        self.check_demo(self.prefix)

    def test_demo_from_the_package(self):
        """dpkg installs into a root of its own, and checks dependencies against the real one."""
        shell(f"mkdir -p {self.unpacked}/var/lib/dpkg/{{updates,info}}\n"
              f"touch {self.unpacked}/var/lib/dpkg/status\n"
              "apt-get install --simulate ./*.deb\n"
              f"dpkg --root={self.unpacked} --log=/dev/null --force-depends --force-not-root "
              "--install *.deb", self.folder, PATH=os.environ["PATH"] + ":/usr/sbin:/sbin")
        self.assertIn("libevent", shell("dpkg-deb --field *.deb Depends", self.folder))
        self.check_demo(self.unpacked / "usr")

    def test_the_examples_build_and_run_by_pkg_config(self):
        where = {"PKG_CONFIG_PATH": f"{self.prefix}/lib/pkgconfig",
                 "LD_LIBRARY_PATH": f"{self.prefix}/lib"}
        docs = self.prefix / "share/doc/acscope"
        printed = [harness.parse_lines(shell(f"{command} {docs}/pcaps/w-plus-d.pcap", self.folder,
                                             **where)) for command in (
            f"cc {docs}/examples/oracle.c $(pkg-config --cflags --libs acscope) -o a && ./a",
            f"cc {docs}/examples/oracle.c $(pkg-config --cflags --libs --static acscope |"
            " sed s/-lacscope/-l:libacscope.a/) -o b && LD_LIBRARY_PATH= ./b",
            f"{sys.executable} {docs}/examples/oracle.py")]
        self.assertEqual(printed[0][0]["name"], "MoveToState")
        self.assertEqual(printed[1:], [printed[0]] * 2)

    def test_manual_page(self):
        page = shell("man --warnings -l share/man/man1/acscope.1 2>&1", self.prefix)
        self.assertIn("--fail-on", page)
        self.assertNotIn("warning:", page)

    def test_completion(self):
        self.assertEqual(shell("source share/bash-completion/completions/acscope\n"
                               "COMP_WORDS=(acscope replay --fil) COMP_CWORD=2\n"
                               '_acscope acscope --fil; echo "${COMPREPLY[@]}"', self.prefix),
                         "--filter\n")
        offered = shell("zsh -fc '_arguments() { print -rl -- $@ }; "
                        "words=(acscope replay --fil); CURRENT=3; "
                        "source share/zsh/site-functions/_acscope'", self.prefix)
        self.assertIn("\n--filter[", offered)

    def test_uninstall_leaves_no_file(self):
        self.assertEqual(shell("find gone ! -type d", self.folder), "")

    def test_dist_holds_the_source(self):
        with tarfile.open(next(self.folder.glob("*.tar.gz"))) as archive:
            names = {name.partition("/")[2] for name in archive.getnames()}
        self.assertLessEqual({"Makefile", "proxy/cli/main.c", "pcaps/w-plus-d.pcap"}, names)
