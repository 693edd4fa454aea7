"""The proxy's round trip against socat's, and its throughput against nginx's stream proxy.

Everything runs on loopback with the same load. The contenders take turns, so that a busy moment
falls on all alike, and each figure is the median of the rounds. The peers only forward.
"""

import os
import pathlib
import statistics
import sys
import tempfile

import relays

ROUNDS = 7
ROUND_TRIPS = 20_000
FLOOD_SECONDS = 2
FLOOD_CLIENTS = 32


def take_turns(contenders, measure):
    """For each contender and each figure that measure gives, its value in every round."""
    results = {name: [] for name in contenders}
    with relays.game_server() as server_port, tempfile.TemporaryDirectory() as folder:
        for _ in range(ROUNDS):
            for name, start in contenders.items():
                results[name].append(measure(start, server_port, pathlib.Path(folder)))
    return {name: list(zip(*rounds)) for name, rounds in results.items()}


def time_round_trips(start, server_port, folder):
    with start(server_port, folder) as port:
        return relays.load("latency", port, ROUND_TRIPS)


def time_flood(start, server_port, folder):
    with start(server_port, folder) as port:
        tally = relays.Tally(*relays.load("flood", port, FLOOD_SECONDS, FLOOD_CLIENTS))
    passed = tally.sent + tally.answered
    missing = passed - start.recorded() if isinstance(start, relays.Acscope) else 0
    return passed / tally.seconds, tally.sent - tally.answered + tally.crossed, missing


def verdict(met):
    return "met" if met else "MISSED"


def latency():
    ours = "acscope, recording, decoding, comparing"
    results = take_turns({"direct": relays.direct, "socat": relays.socat, "nginx": relays.nginx(1),
                          ours: relays.Acscope("a.pcap.zst", "--compare")}, time_round_trips)
    medians = {name: [statistics.median(each) for each in both] for name, both in results.items()}
    print(f"{'round trip, microseconds':42} {'p50':>9} {'p99':>9}")
    for name, (p50, p99) in medians.items():
        print(f"{name:42} {p50:9.1f} {p99:9.1f}")
    ratios = [our / their for our, their in zip(medians[ours], medians["socat"])]
    met = max(ratios) <= 1
    print(f"{'acscope / socat (bar: at most 1)':42} {ratios[0]:9.2f} {ratios[1]:9.2f}  "
          + verdict(met))
    return met


def throughput():
    ours, cores = "acscope, recording", len(os.sched_getaffinity(0))
    peers = {f"nginx, workers: {count}": relays.nginx(count) for count in sorted({1, cores})}
    results = take_turns({"direct": relays.direct, **peers,
                          ours: relays.Acscope("a.pcap", "--quiet"),
                          "acscope, with zstd and the live view": relays.Acscope("a.pcap.zst")},
                         time_flood)
    rates = {name: statistics.median(figures[0]) for name, figures in results.items()}
    print(f"{'datagrams a second, both ways':42} {'rate':>9} {'lost':>9} {'unrecorded':>11}")
    for name, (_, lost, missing) in results.items():
        print(f"{name:42} {rates[name]:9,.0f} {sum(lost):9.0f} {sum(missing):11.0f}")
    met = not any(results[ours][1] + results[ours][2])
    for name in peers:
        ratio = rates[ours] / rates[name]
        met &= ratio >= 1
        print(f"{f'acscope / {name} (bar: 1)':42} {ratio:9.2f}  {verdict(ratio >= 1)}")
    print(f"the load generator alone does {rates['direct'] / rates[ours]:.1f} times acscope's rate")
    return met


if __name__ == "__main__":
    sys.exit(0 if all([latency(), throughput()]) else 1)
