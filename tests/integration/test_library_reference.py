"""What the library writes, set beside the bytes that the retail client and real servers sent."""

import ctypes as c
import json
import struct
import unittest

import harness

COMMANDS = {"WalkForward": 0x45000005, "WalkBackwards": 0x45000006, "TurnRight": 0x6500000D,
            "TurnLeft": 0x6500000E, "SideStepRight": 0x6500000F, "SideStepLeft": 0x65000010}
HOLD_KEYS = {None: 0, "None": 1, "Run": 2}


# Python cannot load a library that is built with sanitizers.
@harness.needs_shared
class Reference(object if harness.SANITIZED else unittest.TestCase):
    def setUp(self):
        self.library = c.CDLL(str(harness.BUILD / "libacscope.so.0"))
        self.library.acscope_error.restype = c.c_char_p
        self.library.acscope_decoder_create.restype = c.c_void_p
        self.library.acscope_body_create_in.restype = c.c_void_p
        self.decoder = c.c_void_p(self.library.acscope_decoder_create())
        self.addCleanup(self.library.acscope_decoder_destroy, self.decoder)

    def written_by(self, function, *arguments):
        at = c.c_void_p()
        size = function(*arguments, c.byref(at))
        self.assertGreater(size, 0, self.library.acscope_error())
        return c.string_at(at, size)

    def encode(self, line):
        return self.written_by(self.library.acscope_encode, self.decoder, line)

    def decode(self, data, sender):
        line = c.c_char_p()
        status = self.library.acscope_decode(self.decoder, data, c.c_size_t(len(data)),
                                             1 if sender == "c2s" else 2, c.byref(line))
        return line.value if status == 0 else None

    def test_aclogviews_messages_encode_to_their_own_bytes(self):
        same = 0
        for text in (harness.SHARED / "oracle/wire/messages.jsonl").read_text().splitlines():
            case = json.loads(text)
            line = self.decode(bytes.fromhex(case["hex"]), case["dir"])
            # JSON does not show how many hash buckets a PlayerDescription's tables have.
            if line and json.loads(line)["name"] not in ("Unknown", "PlayerDescription"):
                with self.subTest(case["name"]):
                    self.assertEqual(self.encode(line).hex(), case["hex"])
                same += 1
        self.assertGreater(same, 100)

    def test_every_recorded_message_encodes_to_its_own_fields(self):
        names = set()
        for path in "turbine/academy.pcap", "retail/first-login-walk-jump.jsonl", "captures":
            printed = harness.run("replay", harness.SHARED / path, "--all", "--format", "jsonl")
            for text in printed.stdout.split("\n")[:-1]:
                line = json.loads(text)
                if line["type"] == "message" and line["name"] != "Unknown":
                    again = json.loads(self.decode(self.encode(text.encode()), line["dir"]))
                    self.assertEqual(again["fields"], line["fields"])
                    names.add(line["name"])
        self.assertGreater(len(names), 60)

    def move_to_state(self, fields):
        """Ours, for the keys, the place and the stamps of a recorded one."""
        motion, place = fields["motion"], fields["position"]
        pose = struct.pack("<I4fi", int(place["cell"], 16),
                           *(place[key] for key in ("x", "y", "z", "heading")), 0)
        keys = struct.pack("<II", HOLD_KEYS[motion.get("current_holdkey")], 0) + b"".join(
            struct.pack("<IIf", COMMANDS.get(motion.get(f"{slot}_command"), 0),
                        HOLD_KEYS[motion.get(f"{slot}_holdkey")], 0)
            for slot in ("forward", "sidestep", "turn"))
        stamps = struct.pack("<5I", *(fields[f"{name}_sequence"] for name in (
            "order", "instance", "server_control", "teleport", "force_position")))
        body = c.c_void_p(self.library.acscope_body_create_in(None, pose, c.c_float(1)))
        self.addCleanup(self.library.acscope_body_destroy, body)
        self.library.acscope_body_set_keys(body, keys)
        return self.written_by(self.library.acscope_body_message, body, self.decoder, stamps)

    def test_keys_give_the_bytes_that_retail_sent(self):
        states = set()
        for line in harness.jsonl("replay", harness.SHARED / "retail", harness.SHARED / "turbine",
                                  "--filter", "name == MoveToState", kind="message"):
            fields, motion = line["fields"], line["fields"]["motion"]
            is_keys_alone = not motion["actions"] and not int(motion["flags"], 16) & 0x492 and (
                motion.get("forward_command", "WalkForward") in COMMANDS)
            if is_keys_alone and fields["contact"] and not fields["standing_long_jump"]:
                ours, theirs = self.move_to_state(fields), self.encode(json.dumps(line).encode())
                # Settling a body rounds its height, and a heading in degrees its rotation.
                self.assertEqual(ours[:-32] + ours[-12:], theirs[:-32] + theirs[-12:], line)
                heights, *turns = zip(*(struct.unpack("<5f", each[-32:-12])
                                        for each in (ours, theirs)))
                self.assertAlmostEqual(*heights, places=4)
                self.assertAlmostEqual(abs(sum(a * b for a, b in turns)), 1, places=5)
                states.add(json.dumps(motion))
        self.assertGreater(len(states), 10)
