"""info --moves, and the key routine that should make them all."""

import pathlib
import re

import captures
import harness
import play

SWEEP = harness.SHARED / "sweep"
ROUTINE = pathlib.Path(__file__).parents[2] / "docs" / "key-routine.md"
HERE = play.Pose(0x20200001, 12, 12, 20.005)


def moves(*sources, **keywords):
    return {line["move"]: line for line in harness.jsonl("info", "--moves", *sources, **keywords)}


def made(*sources, **keywords):
    return {name for name, line in moves(*sources, **keywords).items() if not line["missing"]}


def held(*more, **raw):
    """A capture in which these keys are held for a second, and the body stays where it is."""
    messages = [play.entering(), play.running(0, 2), play.keys(1, HERE, **raw), *more,
                play.position(2.01, HERE)]
    return captures.pcap(play.datagrams_of(play.in_order(messages)))


class Moves(harness.Case):
    def test_each_key_and_pair_has_its_name(self):
        slots = ({"forward": "WalkForward", "backward": "WalkBackwards"},
                 {"sidestep-left": "SideStepLeft", "sidestep-right": "SideStepRight"},
                 {"turn-left": "TurnLeft", "turn-right": "TurnRight"})
        keys = [(slot, name, command) for slot, names in zip(("forward", "sidestep", "turn"), slots)
                for name, command in names.items()]
        for number, (slot, name, command) in enumerate(keys):
            self.assertEqual(made("-", stdin=held(**{slot: command})), {f"walk-{name}"})
            self.assertEqual(made("-", stdin=held(hold="Run", **{slot: command})), {f"run-{name}"})
            for other, second, key in keys[number // 2 * 2 + 2:]:
                self.assertEqual(made("-", stdin=held(**{slot: command, other: key})),
                                 {f"{name}+{second}"})

    def test_the_mouse_a_stance_and_a_jump(self):
        self.assertEqual(made("-", stdin=held(turn="TurnLeft", turn_hold="Run", turn_speed=0.7)),
                         {"mouse-turning"})
        self.assertEqual(made("-", stdin=held(style="Magic", forward="WalkForward")),
                         {"stance-magic", "walk-forward"})
        self.assertEqual(made("-", stdin=held(play.jump(1.2, HERE, (0, 0, 3)))), {"jump-standing"})

    def test_the_error_is_that_of_compare(self):
        capture = held(hold="Run", forward="WalkForward")
        sample, = harness.jsonl("compare", "-", stdin=capture, kind="sample")
        row = moves("-", stdin=capture)["run-forward"]
        self.assertEqual((row["times"], row["samples"], row["unscored"]), (1, 1, 0))
        self.assertAlmostEqual(row["xy"]["median"], sample["error"]["xy"], delta=0.006)

    def test_files_add_up_and_the_text_names_what_is_missing(self):
        for name in "ab":
            (self.folder / f"{name}.pcap").write_bytes(held(forward="WalkForward"))
        shown, missing = harness.run("info", "--moves", self.folder).stdout.split("Missing:")
        self.assertRegex(shown, r"walk-forward +2 +2 +0 ")
        self.assertEqual(set(missing.split()), set(moves(self.folder)) - {"walk-forward"})

    def test_bad_input_gives_no_table(self):
        self.assertEqual(harness.run("info", "--moves", self.folder / "none", status=2).stdout, "")
        self.assertIn("--moves", harness.run("info", "-", "--dat", ".", status=2).stderr)

    def test_the_routine_names_every_move(self):
        named = re.findall(r"`([a-z+-]+)`", ROUTINE.read_text().split("|---|")[-1])
        self.assertEqual(set(named), set(moves("-", stdin=held())))

    @harness.needs_shared
    def test_retail_recordings(self):
        for name, wanted in (("jump/jump-charge-pressW", "jump-standing-long"),
                             ("jump/jump-walkW", "jump-walking"), ("jump/jump-X", "jump-backward"),
                             ("jump/jump-WC", "jump-sideways"), ("jump/jump-WD", "jump-turning"),
                             ("keys/auto-C", "autorun"), ("keys/one-W-run", "stop"),
                             ("keys/triple-WCA-run", "three-keys"),
                             ("run-key/shiftmid-XZ", "run-key"),
                             ("action/bow-charge-W", "stance-missile"),
                             ("action/cast-then-W-long", "action-with-keys")):
            with self.subTest(name):
                self.assertIn(wanted, made(SWEEP / f"{name}.pcap"))
        everything = (SWEEP, harness.SHARED / "retail", harness.SHARED / "turbine")
        self.assertEqual(set(moves(*everything)) - made(*everything), {"mouse-turning"})
