"""Each allowance that `diff` makes for a trace, with a case that needs it."""

import harness
import traces

TOWN = harness.BUILD / "tests" / "town"
FIELD = {"cell": "0x50500001", "x": 10, "y": 10, "z": 20.005, "heading": 0}
WALK = {"forward": "WalkForward"}
TAKE_OFF = 30  # the index of a standing jump's last pose on the ground


def path(seconds, rate=30, start=0.0, **offsets):
    """Poses whose keys are FIELD's, plus these functions of the time."""
    return [traces.pose(start + k / rate,
                        {**FIELD, **{key: FIELD[key] + offset(start + k / rate)
                                     for key, offset in offsets.items()}})
            for k in range(round(seconds * rate) + 1)]


def ramp(start, end, speed):
    return lambda t: speed * (min(max(t, start), end) - start)


def later(lines, seconds):
    return [{**line, "t": line["t"] + seconds} for line in lines]


def with_inputs(poses, *inputs):
    return sorted([*inputs, *poses], key=lambda line: line["t"])


class Case(harness.Case):
    def diff(self, a, b, *more):
        files = []
        for name, lines in ("a", a), ("b", b):
            if lines:
                files.append(self.folder / f"{name}.jsonl")
                files[-1].write_text(traces.as_text(lines))
        return harness.jsonl("diff", *files, *more, status=None)

    def kinds(self, a, b, *more):
        return [line["kind"] for line in self.diff(a, b, *more)]


class Flights(Case):
    def test_its_own_inputs_say_that_a_steady_drift_was_a_standing_jump(self):
        slides = traces.standing_jump(FIELD, aside=lambda share: share)[:52]
        inputs = {"t": 0, "raw": {}}, {"t": 0.85, "jump": 1}
        self.assertEqual(self.kinds(None, slides), [])
        self.assertEqual(self.kinds(None, with_inputs(slides, *inputs)), ["airborne-drift"])

    def test_no_flight_is_judged_across_two_runs_or_a_teleport(self):
        jump = traces.standing_jump(FIELD)

        def moved(metres, seconds=0):
            rest = later(jump[TAKE_OFF + 10:], seconds)
            return jump[:TAKE_OFF + 10] + [{**pose, "x": 10 + metres} for pose in rest]

        self.assertEqual(self.kinds(None, moved(1)), ["airborne-drift"])
        self.assertEqual(self.kinds(None, moved(1, seconds=-1)), [])
        self.assertEqual(self.kinds(None, moved(100)), [])
        placed = [{**pose, "placed": 1} if k == TAKE_OFF + 10 else pose
                  for k, pose in enumerate(moved(1))]
        self.assertEqual(self.kinds(placed, moved(1)), [])

    def test_a_body_may_slide_off_what_it_comes_down_on(self):
        flight = traces.standing_jump(FIELD)[:TAKE_OFF + 22]

        def slide(drop, **more):
            return [traces.pose(flight[-1]["t"] + k / 30,
                                {**FIELD, "x": 10 + k / 10, "z": 20.005 - drop * k}, 0, **more)
                    for k in range(1, 9)]

        self.assertEqual(self.kinds(None, flight + slide(0.01)), ["airborne-drift"])
        self.assertEqual(self.kinds(None, flight + slide(0.01, steep=1)), [])
        self.assertEqual(self.kinds(None, flight + slide(0.2)), [])

    def test_a_slanting_roof_may_turn_a_jump_aside(self):
        for x, severity in (96, "note"), (80, "fault"):
            place = {**FIELD, "cell": "0x60600023" if x == 96 else "0x6060001B", "x": x, "y": 64.9}
            (found,) = self.diff(None, traces.standing_jump(place, aside=lambda share: 0.5),
                                 "--dat", TOWN)
            self.assertEqual(found["severity"], severity)

    def test_the_first_step_in_the_air_may_hold_the_last_of_a_run(self):
        jump = traces.standing_jump(FIELD)[::3]
        runs_up = [{**pose, "y": 10 + ramp(0, 1.06, 8)(pose["t"])} for pose in jump]
        self.assertEqual(self.kinds(None, runs_up), [])

    def test_a_jump_of_a_is_no_model_for_a_body_that_faces_another_way(self):
        def jumps(axis, heading):
            walked = [{**pose, "y": 10 + ramp(0, 0.9, 3)(pose["t"])}
                      for pose in traces.standing_jump(FIELD)]
            return [{**pose, axis: pose[axis] + ramp(1, 1.73, 3)(pose["t"]),
                     "heading": heading * (pose["t"] > 0.9)} for pose in walked]

        a = with_inputs(jumps("y", 0), {"t": 1, "raw": WALK},
                        {"t": 1, "jump": 1, "launch": [0, 3, 3.569]})
        self.assertEqual(self.kinds(a, jumps("x", 90)), ["path"])
        self.assertEqual(self.kinds(a, jumps("x", 0)), ["path", "airborne-drift"])


class Paths(Case):
    def test_a_body_that_is_a_little_aside_may_be_as_much_higher(self):
        a = path(2, y=ramp(0, 2, 3))
        self.assertEqual(self.kinds(a, [{**pose, "z": 20.3} for pose in a]), ["path"])
        self.assertEqual(self.kinds(a, [{**pose, "z": 20.3, "x": 10.15} for pose in a]), [])

    def test_where_reports_are_missing_any_way_will_do(self):
        b = path(8, y=ramp(0, 8, 1), x=lambda t: max(12 - 12 * abs(t - 4), 0))
        self.assertEqual(self.kinds([b[30 * s] for s in (0, 1, 2, 3, 5, 6, 7, 8)], b), ["path"])
        self.assertEqual(self.kinds([b[30 * s] for s in (0, 1, 2, 6, 7, 8)], b), [])

    def test_a_body_is_blocked_only_while_a_is_near_and_on_foot(self):
        a = path(16, y=ramp(0, 16, 4))
        self.assertEqual(self.kinds(a, path(16, y=ramp(0, 2, 4))), ["path", "blocked"])
        astray = path(16, y=ramp(0, 12, 4), x=lambda t: ramp(2, 3, 3)(t))
        self.assertEqual(self.kinds(a, astray), ["path"])
        teleported = path(4, rate=1, y=lambda t: ramp(0, 1, 4)(t) + 150 * (t > 2))
        self.assertEqual(self.kinds(teleported, path(4, y=ramp(0, 1, 4))), ["path"])

    def held(self, key, seconds, **offsets):
        return with_inputs(path(5, **offsets), {"t": 1, "raw": key}, {"t": 1 + seconds, "raw": {}})

    def test_a_slower_turn_parts_two_paths(self):
        turn = {"turn": "TurnRight"}
        a = self.held(turn, 1, heading=ramp(1, 2, 86))
        self.assertEqual(self.kinds(a, self.held(turn, 2, heading=ramp(1, 3, 86))), [])
        self.assertEqual(self.kinds(a, self.held(turn, 2, heading=ramp(1, 3, 43))), ["path"])

    def test_height_counts_on_the_same_ground_alone(self):
        a = self.held(WALK, 2, y=ramp(1, 3, 3))
        for east, expected in (0, ["path"]), (5, []):
            b = self.held(WALK, 3, y=ramp(1, 4, 3), z=ramp(1, 4, 1), x=lambda t: east)
            self.assertEqual(self.kinds(a, b), expected)


class LiningUp(Case):
    """B has no inputs, and a clock of its own."""

    def shift(self, a, b):
        """B's time less A's, as a difference shows it: each B here covers little of A."""
        (found,) = self.diff(a, b)
        self.assertEqual(found["kind"], "coverage")
        return round(found["b"]["t"] - found["a"]["t"], 2)

    def test_either_may_begin_in_the_middle_of_the_others_run(self):
        whole = path(10, y=ramp(0, 10, 3))
        self.assertEqual(self.shift(whole[::30], later(whole[100:160], 1000)), 1000)
        self.assertEqual(self.kinds(whole[100:200:30], later(whole, 1000)), [])

    def test_the_heading_tells_one_turn_on_the_spot_from_another(self):
        poses = path(12, heading=lambda t: sum(ramp(s, s + 1, 86)(t) for s in (1, 5, 9)))
        keys = [{"t": s + held, "raw": {} if held else {"turn": "TurnRight"}}
                for s in (1, 5, 9) for held in (0, 1)]
        a = with_inputs(poses[::15], *keys)
        for first in 15, 135, 255:
            self.assertEqual(self.shift(a, later(poses[first:first + 60], 1000)), 1000)

    def test_a_few_steps_count_for_more_than_long_standing(self):
        poses = path(40, y=ramp(20, 40, 3))
        a = with_inputs(poses[:300:15] + poses[600::30], {"t": 20, "raw": WALK})
        self.assertEqual(self.shift(a, later(poses[420:660], 1000)), 1000)

    def test_a_shared_clock_settles_a_near_tie(self):
        jumps = [traces.standing_jump(FIELD, start) for start in (0, 5, 10)]
        a = with_inputs([pose for jump in jumps for pose in jump[::10]],
                        *[{"t": t, "jump": 1} for t in (1, 6.01, 11)])
        self.assertEqual(self.shift(a, jumps[1]), 0)
