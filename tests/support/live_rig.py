"""Sockets, game datagrams and a running acscope, for the tests of proxy, sniff and extcap."""

import functools
import inspect
import json
import os
import pathlib
import re
import select
import signal
import socket
import subprocess
import sys
import threading
import time

import captures
import harness

PATIENCE = 30  # seconds; reached only when a test fails
UNDER_WINE = "ACSCOPE_RUNNER" in os.environ


def wait_until(condition, what):
    """Returns the first true result of condition()."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.01)
    return result


def login(password="hunter2-secret"):
    return captures.login("tester", password)


def position(number, sequence=None):
    """A client's datagram with its position report of that number, counted from 1."""
    piece = captures.fragment(number, captures.position_report(7 + number % 100, number), queue=3)
    return captures.packet(number + 1 if sequence is None else sequence % 2**32, pieces=[piece])


def retail_datagrams(name="first-login-walk-jump.jsonl"):
    """(is from the client, port offset, bytes) for each datagram of a retail recording."""
    lines = map(json.loads, (harness.SHARED / "retail" / name).read_text().splitlines())
    return [(line["dir"] == "c2s", line["pair"], bytes.fromhex(line["data"])) for line in lines]


def read_bytes(path):
    """A file's content, through the zstd tool if it is compressed. That must find no fault."""
    if path.suffix != ".zst":
        return path.read_bytes()
    return subprocess.run(["zstd", "-dcq", path], capture_output=True, check=True).stdout


def read_frames(path):
    """The frames of an IPv4 recording, which must end with a whole one."""
    data = read_bytes(path)
    frames = captures.read_pcap(data)
    rebuilt = captures.pcap(frames)
    assert len(data) == len(rebuilt), "the file has more than whole frames"
    if frames:
        last = len(data) - len(frames[-1].payload) - 42 - 16
        assert data[last:last + 16] == rebuilt[last:last + 16], "the last frame is cut"
    return frames


def udp_socket(host="127.0.0.1", port=0):
    opened = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
    try:
        opened.bind((host, port))
    except OSError:
        opened.close()
        raise
    opened.settimeout(PATIENCE)
    return opened


def is_listening(port):
    return f": 0100007F:{port:04X} " in pathlib.Path("/proc/net/udp").read_text()


def is_readable(sock, seconds=0.0):
    watcher = select.poll()
    watcher.register(sock, select.POLLIN)
    return bool(watcher.poll(seconds * 1000))


class Server:
    """Two adjacent ports, driven by the test."""

    def __init__(self, host="127.0.0.1"):
        self.host, self.sockets = host, []
        while len(self.sockets) < 2:
            self.close()
            self.sockets = [udp_socket(host)]
            self.port = self.sockets[0].getsockname()[1]
            try:
                self.sockets.append(udp_socket(host, self.port + 1))
            except (OSError, OverflowError):
                pass
        self.address = f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"

    def close(self):
        for each in self.sockets:
            each.close()

    def vanish(self):
        """Sockets that are connected to each other answer anyone else with port-unreachable, as
        closed ones do, but no other program can take their ports."""
        for offset, each in enumerate(self.sockets):
            each.connect((self.host, self.port + 1 - offset))

    def come_back(self):
        self.close()
        self.sockets = [udp_socket(self.host, self.port + offset) for offset in (0, 1)]

    def receive(self, offset=0):
        return self.sockets[offset].recvfrom(65535)


class Program:
    """A running acscope, whose stderr gathers in `said`."""

    def __init__(self, arguments, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, **options}
        command = harness.ACSCOPE + [str(argument) for argument in arguments]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, **options)
        self.said = ""
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self):
        with self.process.stderr as lines:
            for line in lines:
                self.said += line.decode(errors="replace")

    def wait_for(self, pattern):
        wait_until(lambda: re.search(pattern, self.said) or not self._listener.is_alive(),
                   lambda: f"{pattern!r} in:\n{self.said}")
        found = re.search(pattern, self.said)
        assert found, f"acscope ended without saying {pattern!r}:\n{self.said}"
        return found

    def stop(self, status=0, how=signal.SIGINT):
        self.process.send_signal(how)
        self.process.wait(PATIENCE)
        self._listener.join(PATIENCE)
        healthy = "Sanitizer" not in self.said and "runtime error" not in self.said
        assert healthy and self.process.returncode == status, (
            f"acscope exited {self.process.returncode}:\n{self.said}")

    def close(self):
        self.process.kill()
        self.process.wait()
        if self.process.stdout:
            self.process.stdout.close()


class Case(harness.Case):
    """A test with a server, which cleans up whatever it starts."""

    def setUp(self):
        super().setUp()
        self.server = self.kept(Server())

    def kept(self, thing):
        self.addCleanup(thing.close)
        return thing

    def client(self, host="127.0.0.1", port=0):
        return self.kept(udp_socket(host, port))

    def start_proxy(self, *arguments, listen="127.0.0.1:0", **options):
        """Sets self.proxy, and self.port to where it listens."""
        self.proxy = self.kept(Program(
            ["proxy", "--server", self.server.address, "--listen", listen, *arguments], **options))
        self.port = int(self.proxy.wait_for(r"acclient\.exe .* -h \S+:(\d+)")[1])

    def send_up(self, client, data, offset=0, host="127.0.0.1"):
        """Checks that data reaches the server, and returns the address that it came from."""
        client.sendto(data, (host, self.port + offset))
        received, upstream = self.server.receive(offset)
        self.assertEqual(received, data)
        return upstream

    def send_down(self, client, upstream, data, offset=0, host="127.0.0.1"):
        """Checks that data reaches the client, from the right address and port."""
        self.server.sockets[offset].sendto(data, upstream)
        received, sender = client.recvfrom(65535)
        self.assertEqual((received, sender[:2]), (data, (host, self.port + offset)))

    def round_trip(self, client, data=b"ping", offset=0, host="127.0.0.1"):
        upstream = self.send_up(client, data, offset, host)
        self.send_down(client, upstream, b"pong", offset, host)
        return upstream

    def play(self, client, numbers):
        for number in numbers:
            self.send_up(client, position(number))


def in_private_network(test):
    """Runs the test in a network namespace of its own, where no other program's traffic exists,
    fixed ports are free, and "every address" is loopback alone."""

    @functools.wraps(test)
    def wrapper(self):
        if "ACSCOPE_PRIVATE_NETWORK" in os.environ:
            return test(self)
        enter = ["unshare", "--net"] + ([] if os.geteuid() == 0 else ["--map-root-user"])
        enter += ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
        if UNDER_WINE or subprocess.run(enter + ["true"], capture_output=True).returncode != 0:
            self.skipTest("needs a network namespace")
        folders = [os.path.dirname(inspect.getfile(test)), os.path.dirname(__file__)]
        environment = {**os.environ, "ACSCOPE_PRIVATE_NETWORK": "1",
                       "PYTHONPATH": os.pathsep.join(map(os.path.abspath, folders))}
        done = subprocess.run(enter + [sys.executable, "-m", "unittest", self.id()],
                              env=environment, capture_output=True, text=True, timeout=4 * PATIENCE)
        if skipped := re.search(r"OK \(skipped", done.stderr):
            self.skipTest(f"inside the namespace: {skipped[0]})")
        self.assertEqual(done.returncode, 0, done.stderr)

    return wrapper
