"""200 clients at 30 datagrams a second each, through a proxy that records, decodes and compares:
none may be lost or crossed, and memory must stay flat. `make soak` runs it for ten minutes."""

import argparse
import concurrent.futures
import pathlib
import statistics
import sys
import tempfile

import relays

CLIENTS = 200
SAMPLES = 60
GROWTH_ALLOWED_MEBIBYTES = 2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    seconds = parser.parse_args().seconds
    proxy, memory = relays.Acscope("a.pcap.zst", "--compare"), []
    with relays.game_server() as server_port, tempfile.TemporaryDirectory() as folder:
        with proxy(server_port, pathlib.Path(folder)) as port:
            with concurrent.futures.ThreadPoolExecutor() as background:
                playing = background.submit(relays.load, "steady", port, seconds, CLIENTS)
                while concurrent.futures.wait([playing], seconds / SAMPLES).not_done:
                    memory.append(proxy.resident_mebibytes())
        tally = relays.Tally(*playing.result())
        unrecorded = tally.sent + tally.answered - proxy.recorded()

    # The first quarter is the warm-up, in which buffers and the compressor's window fill.
    quarter = len(memory) // 4
    early = statistics.median(memory[quarter:2 * quarter])
    late = statistics.median(memory[-quarter:])
    lost = tally.sent - tally.answered
    met = lost == tally.crossed == unrecorded == 0 and late - early <= GROWTH_ALLOWED_MEBIBYTES
    print(f"{CLIENTS} clients for {tally.seconds:.0f} s: {tally.sent:,.0f} round trips, "
          f"{lost:.0f} lost, {tally.crossed:.0f} crossed, {unrecorded:.0f} unrecorded")
    print(f"resident memory: {early:.1f} MiB in the second quarter, {late:.1f} MiB in the last, "
          f"{max(memory):.1f} MiB at most  {'met' if met else 'MISSED'}")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
