"""A terminal of a chosen size, in a tmux server of the test's own."""

import os
import re
import shlex
import subprocess

import harness
from live_rig import wait_until


class Terminal:
    def __init__(self, case, *arguments, columns=80, rows=24, stdin=None):
        """Runs acscope, and then shows its exit status and whether the terminal's modes changed."""
        self.socket = case.folder / f"tmux{len(list(case.folder.glob('tmux*')))}"
        self.pid_file = self.socket.with_suffix(".pid")
        program = shlex.join(["sh", "-c", f'echo $$ > {self.pid_file}; exec "$@"', "sh",
                              *harness.ACSCOPE, *map(str, arguments)])
        feed = f"cat {shlex.quote(str(stdin))} | " if stdin else ""
        script = (f'trap : INT; ulimit -c 0; before=$(stty -g); {feed}{program}; status=$?; '
                  '[ "$before" = "$(stty -g)" ] && modes=kept || modes=changed; '
                  'echo "exit $status, modes $modes"; sleep 120')
        self.tmux("-f", "/dev/null", "new-session", "-d", "-x", columns, "-y", rows,
                  "-c", case.folder, "bash", "-c", script)
        case.addCleanup(self.tmux, "kill-server")

    def tmux(self, *arguments):
        environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        return subprocess.run(["tmux", "-u", "-S", self.socket, *map(str, arguments)], check=True,
                              capture_output=True, encoding="utf-8", env=environment).stdout

    def screen(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def wait_for(self, pattern):
        """The screen, once it matches."""
        def matching():
            shown = self.screen()
            return shown if re.search(pattern, shown, re.MULTILINE) else None
        return wait_until(matching, lambda: f"{pattern!r} in:\n{self.screen()}")

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, words):
        self.tmux("send-keys", "-l", words)

    def signal(self, number):
        os.kill(int(self.pid_file.read_text()), number)

    def is_on_alternate_screen(self):
        return self.tmux("display-message", "-p", "#{alternate_on}").strip() == "1"
