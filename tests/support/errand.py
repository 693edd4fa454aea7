"""Writes a client's reports and ACE's answers step by step, with the orders and teleports that the
simulator lacks. The body keeps to one speed, so judge only the messages. Nothing here calls
acscope.

    errand = Errand()
    errand.run(3)
    errand.change_stance("Magic")
    compare(errand.messages())
"""

import struct

import captures
import links
import play

# The kinds that are found in messages, and not in the path of a body.
MESSAGE_KINDS = {"raw-state", "stale-stamp", "contact", "wrong-cell", "jump-launch", "jump-form",
                 "cancelled-move", "cadence", "sequence", "snap-back", "relay-mismatch",
                 "missing-relay", "malformed"}
RATE, DELAY = 1.5, 0.01
INTERPRETED, MOVE_TO_POSITION, TURN_TO_HEADING = 0, 7, 9


class Errand:
    def __init__(self, pose=play.Pose(0x01100100, 10, 10, 0.005, 90), identity=play.PLAYER):
        self.t, self.pose, self.identity, self.style = 1.0, pose, identity, None
        self.stamps = {"control": 0, "teleport": 0, "force": 0}
        self.count = 0
        self.sent = [play.news(0, play.PLAYER_CREATE, struct.pack("<I", identity)),
                     play.create_object(0, identity, 0x02000001, pose)]
        self.press()

    def messages(self):
        return play.in_order(self.sent + [play.Message(self.t + 5, False, bytearray(
            captures.server_text("the end")))])

    def wait(self, seconds, speed=0.0):
        self.t += seconds
        self.pose = self.pose.moved(self.pose.ahead() * speed * seconds)

    def motion(self, is_relay, kind, body):
        self.count += 1
        self.stamps["control"] += not is_relay
        style = play.COMMANDS[self.style or "NonCombat"] & 0xFFFF
        self.sent.append(play.news(self.t + DELAY, play.UPDATE_MOTION, captures.padded(struct.pack(
            "<IHHHHBBH", self.identity, 1, self.count, self.stamps["control"], is_relay, kind, 0,
            style if self.style or not is_relay else 0) + body)))

    def echo(self):
        self.count += 1
        self.sent.append(play.update_position(
            self.t + DELAY, self.pose, self.count, self.stamps["teleport"], self.stamps["force"],
            self.identity))

    def press(self, runs=False):
        raw = {"forward": "WalkForward"} if runs else {}
        raw |= {"style": self.style} if self.style else {}
        self.sent.append(play.keys(self.t, self.pose, True, play.stamps(**self.stamps), hold="Run",
                                   **raw))
        self.motion(True, INTERPRETED, struct.pack("<IHf", 6, 7, RATE) if runs else bytes(4))
        self.echo()

    def report(self):
        self.sent.append(play.position(self.t, self.pose, play.stamps(**self.stamps)))
        self.echo()

    def travel(self, seconds, interval=1.0, report=None):
        for _ in range(round(seconds / interval)):
            self.wait(interval, 4 * RATE)
            (report or self.report)()

    def stop(self):
        self.wait(0.5, 4 * RATE)
        self.press()
        self.wait(1, 0.79)
        self.report()
        self.wait(2)

    def run(self, seconds, **manner):
        self.wait(1)
        self.press(runs=True)
        self.travel(seconds, **manner)
        self.stop()

    def walk(self):
        self.wait(1)
        self.sent.append(play.keys(self.t, self.pose, True, play.stamps(**self.stamps),
                                   forward="WalkForward"))
        self.motion(True, INTERPRETED, struct.pack("<IH", 2, 5))
        self.echo()
        self.stop()

    def change_stance(self, style):
        self.wait(1)
        self.style = style
        self.motion(False, INTERPRETED, bytes(4))
        self.wait(0.02)
        self.press()
        self.wait(3)

    def order_walk(self, seconds):
        self.wait(1)
        goal = self.pose.moved(self.pose.ahead() * 4 * RATE * seconds)
        self.motion(False, MOVE_TO_POSITION, goal.pack()[:16] + struct.pack(
            "<I7f", 0x1EE0F, 0.6, 0, 1000, 1, 1, 0, RATE))
        self.wait(0.02)

    def order_turn(self, heading):
        self.wait(1)
        self.motion(False, TURN_TO_HEADING, struct.pack("<I2f", 0x1EE0F, 1, heading))
        self.wait(0.02)

    def teleport(self, pose, is_counted=True):
        self.wait(1)
        self.pose = pose
        self.stamps["teleport"] += is_counted
        self.sent.append(play.news(self.t, 0xF751, struct.pack("<I", self.stamps["teleport"])))
        self.echo()
        self.wait(3)
        self.press()
        self.sent.append(play.action(self.t, 0x00A1, b""))


def second_client(datagram):
    """The same datagram, to or from another port of the client's."""
    end = "source" if links.is_from_client(datagram) else "destination"
    return datagram._replace(**{end: (captures.CLIENT, 52000)})


def healthy():
    """Runs between stances, walk-tos and teleports."""
    errand = Errand()
    errand.walk()
    for lap, style in enumerate(("Magic", None, "Magic")):
        errand.run(3)
        errand.change_stance(style)
        errand.run(2)
        errand.order_walk(2)
        errand.travel(2)
        errand.teleport(play.Pose(0x02200100 + (lap << 16), 5, 5, 0.005, 90))
    errand.run(3)
    return errand.messages()
