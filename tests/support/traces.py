"""Traces as another engine would write them, for the tests of `diff`."""

import json
import math

TICK = 1 / 30


def pose(t, place, ground=1, **more):
    """A pose line. `place` has cell, x, y, z and heading."""
    keys = ("cell", "x", "y", "z", "heading")
    return {"t": round(t, 6), **{key: place[key] for key in keys}, "ground": ground, **more}


def standing_jump(place, start=0.0, speed=3.569, aside=lambda share: 0.0):
    """A second of standing, a jump, and another second. `aside` gives the metres east of its start
    at each share of the flight."""
    flight = round(2 * speed / 9.8 / TICK)
    lines = []
    for k in range(-30, flight + 31):
        flying = 0 < k < flight
        rise = speed * k * TICK - 4.9 * (k * TICK) ** 2 if flying else 0
        moved = {**place, "x": place["x"] + (aside(k / flight) if flying else 0)}
        moved["z"] += max(rise, 0)
        lines.append(pose(start + (k + 30) * TICK, moved, 0 if flying else 1))
    return lines


def vector(place):
    return {axis: place[axis] for axis in "xyz"}


def sweep(tick, start, target, result, entity=1000000, normal=None, velocity=None):
    """A line of acdream's resolve log. The three places are pose lines."""
    half_turn = -math.radians(start["heading"]) / 2
    turn = {"isIdentity": False, "x": -0.0, "y": -0.0, "z": math.sin(half_turn),
            "w": math.cos(half_turn)}
    body = velocity and {"position": vector(target), "orientation": turn,
                         "velocity": dict(zip("xyz", velocity)), "walkableVertices": None,
                         "contactPlaneValid": bool(result["ground"]),
                         "contactPlane": {"normal": {"x": 6.285598e-08, "y": 0, "z": 1}, "d": -20}}
    return {
        "tick": tick,
        "timestampMs": 40919993 + round(result["t"] * 1000),
        "input": {"currentPos": vector(start), "targetPos": vector(target),
                  "cellId": int(start["cell"], 16), "sphereRadius": 0.48, "sphereHeight": 1.2,
                  "stepUpHeight": 0.6, "stepDownHeight": 1.5, "isOnGround": bool(start["ground"]),
                  "moverFlags": 768, "movingEntityId": entity},
        "bodyBefore": body,
        "result": {"position": vector(result), "cellId": int(result["cell"], 16),
                   "isOnGround": bool(result["ground"]), "collisionNormalValid": bool(normal),
                   "collisionNormal": dict(zip("xyz", normal or (0, 0, 0)))},
        "bodyAfter": body,
    }


def resolve_log(poses, **more):
    """The log of an engine that aimed at each pose in turn, and got there."""
    return [sweep(tick, start, end, end, **more)
            for tick, (start, end) in enumerate(zip(poses, poses[1:]))]


def without(lines, *keys):
    return [{key: value for key, value in line.items() if key not in keys} for line in lines]


def as_text(lines):
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
