"""Reads a capture, decodes a message and steps a body through libacscope, with ctypes.

    python3 oracle.py session.pcap
"""

import ctypes as c
import json
import sys
from typing import Any, Iterator, Optional

HOLD_RUN = 2
WALK_FORWARD = 0x45000005


class Pose(c.Structure):
    _fields_ = [("cell", c.c_uint32), ("x", c.c_float), ("y", c.c_float), ("z", c.c_float),
                ("heading", c.c_float), ("on_ground", c.c_int32)]


class Slot(c.Structure):
    _fields_ = [("command", c.c_uint32), ("hold_key", c.c_uint32), ("speed", c.c_float)]


class Keys(c.Structure):
    _fields_ = [("hold_key", c.c_uint32), ("style", c.c_uint32),
                ("forward", Slot), ("sidestep", Slot), ("turn", Slot)]


library = c.CDLL("acscope.dll" if sys.platform == "win32" else "libacscope.so.0")
library.acscope_error.restype = c.c_char_p


def check(result: Any, *_: Any) -> Any:
    if result is None or result == -1:
        raise RuntimeError(library.acscope_error().decode(errors="replace"))
    return result


def bind(name: str, returns: Any, *takes: Any) -> Any:
    function = getattr(library, "acscope_" + name)
    function.restype, function.argtypes = returns, takes
    if returns is not None:
        function.errcheck = check
    return function


Handle, Text, Line = c.c_void_p, c.c_char_p, c.POINTER(c.c_char_p)
capture_open = bind("capture_open", Handle, Text, c.c_uint, Text, Text)
capture_next = bind("capture_next", c.c_int, Handle, Line)
capture_close = bind("capture_close", None, Handle)
decoder_create = bind("decoder_create", Handle)
decode = bind("decode", c.c_int, Handle, Text, c.c_size_t, c.c_int, Line)
decoder_destroy = bind("decoder_destroy", None, Handle)
run_rate = bind("run_rate", c.c_float, c.c_uint, c.c_float)
body_create = bind("body_create", Handle, c.POINTER(Pose), c.c_float, Text)
body_set_keys = bind("body_set_keys", c.c_int, Handle, c.POINTER(Keys))
body_jump = bind("body_jump", c.c_int, Handle, c.c_float)
body_step = bind("body_step", c.c_int, Handle, c.c_float, c.POINTER(Pose))
body_destroy = bind("body_destroy", None, Handle)


def events(path: str, expression: Optional[str] = None, flags: int = 0) -> Iterator[dict]:
    capture = capture_open(path.encode(), flags, expression and expression.encode(), None)
    line = c.c_char_p()
    try:
        while capture_next(capture, line):
            yield json.loads(line.value)
    finally:
        capture_close(capture)


def decode_message(message: bytes) -> dict:
    decoder, line = decoder_create(), c.c_char_p()
    try:
        decode(decoder, message, len(message), 0, line)
        return json.loads(line.value)
    finally:
        decoder_destroy(decoder)


def run_for_two_seconds() -> Pose:
    pose = Pose(0xA9B40019, 84, 7.1, 94.005)
    body = body_create(pose, run_rate(200, 0), None)
    body_set_keys(body, Keys(hold_key=HOLD_RUN, forward=Slot(WALK_FORWARD)))
    for _ in range(60):
        body_step(body, 1 / 30, pose)
    body_destroy(body)
    return pose


if __name__ == "__main__":
    for event in events(sys.argv[1], "motion.sidestep_command"):
        print(json.dumps(event))
    print(json.dumps(decode_message(bytes.fromhex("51f7000007000000"))))
    end = run_for_two_seconds()
    print(json.dumps({"x": round(end.x, 3), "y": round(end.y, 3)}))
