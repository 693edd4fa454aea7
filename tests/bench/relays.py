"""The load generator, and each relay under test. A relay is a context that gives its port."""

import collections
import contextlib
import pathlib
import re
import shutil
import subprocess

import harness
import live_rig

LOAD = harness.BUILD / "bench/relay_load"
NGINX_STREAM_MODULE = "/usr/lib/nginx/modules/ngx_stream_module.so"

Tally = collections.namedtuple("Tally", "sent answered crossed seconds")


def load(*words):
    return [float(word) for word in subprocess.check_output([LOAD, *map(str, words)]).split()]


@contextlib.contextmanager
def game_server():
    with subprocess.Popen([LOAD, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        yield int(server.stdout.readline())


@contextlib.contextmanager
def direct(server_port, folder):
    yield server_port


def free_port():
    with live_rig.udp_socket() as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def peer(command, port):
    with subprocess.Popen(command) as process:
        try:
            live_rig.wait_until(lambda: live_rig.is_listening(port), command[0])
            yield port
        finally:
            process.terminate()


def socat(server_port, folder):
    port = free_port()
    return peer(["socat", f"UDP4-LISTEN:{port},bind=127.0.0.1", f"UDP4:127.0.0.1:{server_port}"],
                port)


def nginx(workers):
    def start(server_port, folder):
        port = free_port()
        (folder / "nginx.conf").write_text(f"""
            load_module {NGINX_STREAM_MODULE};
            daemon off; worker_processes {workers}; pid nginx.pid; error_log error.log;
            events {{ worker_connections 512; multi_accept on; }}
            stream {{ server {{
                listen 127.0.0.1:{port} udp reuseport rcvbuf=4m;
                proxy_pass 127.0.0.1:{server_port};
            }} }}""")
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        return peer([program, "-p", folder, "-e", "error.log", "-c", "nginx.conf"], port)

    return start


class Acscope:
    """The proxy, recording, with its live view going to /dev/null."""

    def __init__(self, recording_name, *flags):
        self.recording_name, self.flags = recording_name, flags

    @contextlib.contextmanager
    def __call__(self, server_port, folder):
        self.recording = folder / self.recording_name
        self.program = live_rig.Program(
            ["proxy", "--server", f"127.0.0.1:{server_port}", "--listen", "127.0.0.1:0",
             "--record", self.recording, "--force", *self.flags])
        try:
            yield int(self.program.wait_for(r"-h \S+:(\d+)")[1])
            self.program.stop()
        finally:
            self.program.close()

    def recorded(self):
        """How many datagrams can be read back from the file."""
        return harness.jsonl("info", self.recording, kind="summary", timeout=600)[0]["datagrams"]

    def resident_mebibytes(self):
        status = pathlib.Path(f"/proc/{self.program.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024
