"""The proxy's round trip against socat's, and its throughput against nginx's stream proxy.

Everything runs on loopback with the same load. The contenders take short turns, so that a busy
moment falls on all alike. A ratio is taken within each round, and each figure is the median of the
rounds. The peers only forward. The bar is on the round trip after a rest, which is what play is
like. The flood is a thousand times any real load, and need only lose nothing.
"""

import functools
import os
import pathlib
import random
import statistics
import sys
import tempfile

import relays

SOCAT_BAR = 1.1
LATENCY_ROUNDS = 31
ROUND_TRIPS = 5_000
PACED_ROUNDS = 31
PACED_TRIPS = 1_000
FLOOD_ROUNDS = 15
FLOOD_SECONDS = 0.7
FLOOD_CLIENTS = 32


def core_ticks():
    """All that the cores have counted, and the part that a virtual machine's host took away."""
    ticks = [int(word) for word in pathlib.Path("/proc/stat").read_text().split()[1:9]]
    return sum(ticks), ticks[7]


def take_turns(contenders, measure, rounds):
    """For each contender and each figure that measure gives, its value in every round."""
    results = {name: [] for name in contenders}
    order = random.Random(1)
    before = core_ticks()
    with relays.game_server() as server_port, tempfile.TemporaryDirectory() as folder:
        for _ in range(rounds):
            for name, start in order.sample(list(contenders.items()), len(contenders)):
                results[name].append(measure(start, server_port, pathlib.Path(folder)))
    elapsed, stolen = (now - then for now, then in zip(core_ticks(), before))
    print(f"the host took {stolen / elapsed:.0%} of the cores' time")
    return {name: list(zip(*figures)) for name, figures in results.items()}


def time_round_trips(mode, trips, start, server_port, folder):
    with start(server_port, folder) as port:
        return relays.load(mode, port, trips)


def time_flood(start, server_port, folder):
    with start(server_port, folder) as port:
        tally = relays.Tally(*relays.load("flood", port, FLOOD_SECONDS, FLOOD_CLIENTS))
    passed = tally.sent + tally.answered
    missing = passed - start.recorded() if isinstance(start, relays.Acscope) else 0
    return passed / tally.seconds, tally.sent - tally.answered + tally.crossed, missing


def judge(title, ours, theirs, most=None):
    """Prints the ratio of two figures, with its quartiles, and returns whether it meets any bar."""
    low, ratio, high = statistics.quantiles([our / their for our, their in zip(ours, theirs)])
    met = most is None or ratio <= most
    outcome = "" if most is None else f"; bar {most} {'met' if met else 'MISSED'}"
    print(f"{title:42} {ratio:9.2f}  half of the rounds lie from {low:.2f} to {high:.2f}{outcome}")
    return met


def latency(title, mode, trips, rounds, most=None):
    ours = "acscope, recording, decoding, comparing"
    results = take_turns({"direct": relays.direct, "socat": relays.socat, "nginx": relays.nginx(1),
                          ours: relays.Acscope("a.pcap.zst", "--compare")},
                         functools.partial(time_round_trips, mode, trips), rounds)
    print(f"{title + ', microseconds':42} {'p50':>9} {'p99':>9}")
    for name, (p50, p99) in results.items():
        print(f"{name:42} {statistics.median(p50):9.1f} {statistics.median(p99):9.1f}")
    return all([judge(f"acscope / socat at {name}", our, their, most)
                for name, our, their in zip(["p50", "p99"], results[ours], results["socat"])])


def throughput():
    ours, cores = "acscope, recording", len(os.sched_getaffinity(0))
    peers = {f"nginx, workers: {count}": relays.nginx(count) for count in sorted({1, cores})}
    results = take_turns({"direct": relays.direct, **peers,
                          ours: relays.Acscope("a.pcap", "--quiet"),
                          "acscope, with zstd and the live view": relays.Acscope("a.pcap.zst")},
                         time_flood, FLOOD_ROUNDS)
    rates = {name: statistics.median(figures[0]) for name, figures in results.items()}
    print(f"{'datagrams a second, both ways':42} {'rate':>9} {'lost':>9} {'unrecorded':>11}")
    for name, (_, lost, missing) in results.items():
        print(f"{name:42} {rates[name]:9,.0f} {sum(lost):9.0f} {sum(missing):11.0f}")
    met = not any(results[ours][1] + results[ours][2])
    for name in peers:
        judge(f"acscope / {name}", results[ours][0], results[name][0])
    print(f"the load generator alone does {rates['direct'] / rates[ours]:.1f} times acscope's rate")
    return met


if __name__ == "__main__":
    sys.exit(0 if all([latency("round trip", "latency", ROUND_TRIPS, LATENCY_ROUNDS),
                       latency("round trip after a rest", "paced", PACED_TRIPS, PACED_ROUNDS,
                               SOCAT_BAR),
                       throughput()]) else 1)
