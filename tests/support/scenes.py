"""Play to put before compare, named in a line: where it comes from, and what is done to it.

    scenes.datagrams(Wander("hills", 7), mistake="slow", link=("stalls", 2))
"""

import collections
import pathlib
import random
import tempfile

import captures
import harness
import links
import planting
import play
from compare_case import DAT

LOGIN = 12  # the simulator's first datagrams: no link delivers an answer before its question
STARTS = {"hills": "0x40400024,96,95", "obstacles": "0xA9B50024,92,100"}

# Simulated play: in the "open", or at one of STARTS in the reference world.
Wander = collections.namedtuple("Wander", "place seed seconds", defaults=[120])


def recorded(source):
    """The bytes of a Wander, or of a recording under the shared folder."""
    if not isinstance(source, Wander):
        return (harness.SHARED / f"{source}.pcap").read_bytes()
    world = [] if source.place == "open" else ["--dat", DAT, "--start", STARTS[source.place]]
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "wander.pcap")
        harness.run("simulate", "--instant", "--scenario", "wander", "--duration", source.seconds,
                    "--seed", source.seed, "--record", path, *world)
        return path.read_bytes()


def datagrams(source, mistake=None, link=None, mouse=False):
    """`mistake` is one of planting.MISTAKES, and `link` one of links.LINKS with its seed. With
    `mouse` the turns are left off the wire, as those of the mouse are."""
    found = captures.read_pcap(recorded(source))
    if mistake or mouse:
        messages = planting.messages_in(found)
        messages = planting.omitted("turn")(messages) if mouse else messages
        found = play.datagrams_of(planting.MISTAKES[mistake][0](messages) if mistake else messages)
    if link:
        name, seed = link
        login = LOGIN if isinstance(source, Wander) else 0
        found = found[:login] + links.LINKS[name](found[login:], random.Random(seed))
    return found
