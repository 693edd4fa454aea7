"""`world dump`, `show`, `at` and `check`, and the opening of a --dat folder."""

import json
import shutil

import harness

TOWN = harness.BUILD / "tests" / "town"
PORTAL = "client_portal.dat"
CELL = "client_cell_1.dat"


def dump(place, *more, dat=TOWN):
    return harness.run("world", "dump", place, "--dat", dat, *more).stdout


def shapes(place, kind, dat=TOWN):
    return [shape for shape in json.loads(dump(place, dat=dat))["shapes"] if shape["kind"] == kind]


class Dump(harness.Case):
    def test_a_landblock_has_its_terrain_building_rooms_and_portals(self):
        self.assertEqual(len(shapes("0x5050", "terrain")), 64)
        self.assertEqual([shape["model"] for shape in shapes("5050", "building")], ["0x01000010"])
        self.assertEqual(
            [(shape["cell"], shape.get("to")) for shape in shapes("0x5050FFFF", "portal")],
            [("0x50500100", None), ("0x50500100", "0x50500101"), ("0x50500101", "0x50500100")],
        )
        (bush,) = shapes("0x50500000", "drawn_only")
        self.assertFalse(bush["solid"] or any(face["walkable"] for face in bush["faces"]))

    def test_only_the_floor_of_a_room_is_walkable(self):
        (room,) = shapes("0x50500101", "cell")
        (floor,) = [face for face in room["faces"] if face["walkable"]]
        self.assertEqual({z for _, _, z in floor["vertices"]}, {20})

    def test_a_neighbours_shape_is_in_this_landblocks_coordinates(self):
        (wall,) = shapes("0x51500005", "bsp")
        self.assertEqual(wall["origin"], [-1, 100, 20])

    def test_obj_has_the_same_faces_as_json(self):
        path = self.folder / "wood.obj"
        dump("0x5051", "--output", path)
        vertices, faces, material = [], [], None
        for word, *rest in (line.split() for line in path.read_text().splitlines()):
            if word == "v":
                vertices.append([float(part) for part in rest])
            elif word == "usemtl":
                material = rest[0]
            elif word == "f":
                faces.append((material == "walkable", [vertices[int(at) - 1] for at in rest]))
        in_json = json.loads(dump("0x5051"))["shapes"]
        expected = [face for shape in in_json for face in shape["faces"]]
        self.assertEqual(faces, [(face["walkable"], face["vertices"]) for face in expected])
        harness.run("world", "dump", "5051", "--dat", TOWN, "-o", path, status=2)
        dump("0x5051", "--output", path, "--force")

    def test_wrong_usage_is_explained(self):
        for words, expected in [
            (["dump", "0x1234"], "client_cell_1.dat: landblock 0x1234FFFF: not in the file"),
            (["dump", "0x50500177"], "indoor_cell 0x50500177: not in the file"),
            (["dump", "0x50500050"], "no such cell"),
            (["dump", "Holtburg"], "is not a cell"),
            (["dump"], "needs a cell"),
            (["draw"], 'not "draw"'),
            (["show"], "needs a Setup"),
            (["show", "0x0D000001"], "is not a Setup"),
            (["show", "0x02000777"], "setup 0x02000777: not in the file"),
            (["show", "0x02000010", "--format", "json"], "only text"),
            (["at", "0x5050", "1", "2"], "needs a cell and a point"),
            (["at", "0x5050", "1", "two", "3"], '"two" is not a coordinate'),
            (["at", "0x1234", "1", "2", "3"], "landblock 0x1234FFFF: not in the file"),
            (["check", "--format", "obj"], "text or jsonl"),
        ]:
            done = harness.run("world", *words, "--dat", TOWN, status=2)
            self.assertIn(expected, done.stderr)
            self.assertEqual(done.stdout, "")
        self.assertIn("--dat", harness.run("world", "check", status=2).stderr)

    @harness.needs_shared
    def test_a_slope_is_walkable_up_to_48_degrees(self):
        for landblock, expected in ("0x6040", {True}), ("0x6050", {True, False}):
            terrain = shapes(landblock, "terrain", harness.SHARED / "oracle" / "dat")
            walkable = {face["walkable"] for shape in terrain for face in shape["faces"]}
            self.assertEqual(walkable, expected)


class Words(harness.Case):
    def says(self, words):
        return harness.run("world", *words.split(), "--dat", TOWN).stdout

    def test_show_says_which_parts_collide(self):
        for model, patterns in {
            "0x02000010": ["part 0: GfxObj 0x01000012 .*: drawn only", "cylinder 0 .*: collides",
                           "It collides by its cylinders"],
            "0x02000011": ["part 0: .*collides, by 6 polygons", "cylinder 0 .*: not used",
                           "by the polygons of 1 of its 1 parts"],
            "0x02000001": ["sphere 1 .*radius 0.48 m: collides", "step up 0.60 m"],
            "01000030": ["GfxObj 0x01000030, 3.00 x 0.50 x 0.25 m: drawn only"],
        }.items():
            for pattern in patterns:
                self.assertRegex(self.says(f"show {model}"), pattern)

    def test_at_says_whether_a_body_can_walk_there(self):
        for place, expected in {
            "0x6060 96 62 21": "can walk here, with its feet at z 21.06",
            "0x50500101 62 64 21": "can walk here, with its feet at z 21.005",
            "0x50500101 62 64 20": "its body is in bsp 0x01000014",
            "0x5050 20 20 30": "there is no floor",
            "0x4E50 20 20 20": "open sea",
            "0x5050 -3 20 20": "(189.000, 20.000, 20.000) is outdoors, in cell 0x4F500039.",
            "0x50500001 60 57 20": "indoors, in cell 0x50500100 and not 0x50500001",
            "0x50500100 10 10 20": "outside 0x50500100",
        }.items():
            self.assertIn(expected, self.says(f"at {place}"))

    def test_at_lists_each_shape_once_and_the_nearest_first(self):
        lines = self.says("at 0x6060 96 61.9 21").split("Within 2 m:\n")[1].splitlines()
        self.assertEqual(len(lines), len(set(lines)))
        distances = [float(line.split()[0]) for line in lines]
        self.assertEqual(distances, sorted(distances))
        self.assertRegex(lines[0], "drawn_only 0x01000030 .*: does not collide")
        self.assertRegex(lines[1], "bsp +0x01000031 .*: walkable, at 27 degrees")

    @harness.needs_shared
    def test_at_tells_a_slope_that_is_too_steep(self):
        dat = harness.SHARED / "oracle" / "dat"
        face = next(face for shape in shapes("0x6050", "terrain", dat) for face in shape["faces"]
                    if not face["walkable"])
        middle = [sum(axis) / 3 for axis in zip(*face["vertices"])]
        done = harness.run("world", "at", "0x6050", *middle, "--dat", dat)
        self.assertRegex(done.stdout, "cannot walk here: .* and the limit is 48.4")


class Check(harness.Case):
    def setUp(self):
        super().setUp()
        self.game = self.folder / "Asheron's Call é"
        shutil.copytree(TOWN, self.game)

    def refusal(self, folder):
        return harness.run("world", "check", "--dat", folder, status=2).stderr

    def test_names_may_be_in_any_case(self):
        (self.game / PORTAL).rename(self.game / "CLIENT_PORTAL.DAT")
        (self.game / CELL).rename(self.game / "Client_Cell_1.dat")
        (summary,) = harness.jsonl("world", "check", "--dat", self.game, kind="summary")
        self.assertEqual((summary["records"], summary["read"], summary["problems"]), (35, 35, 0))

    def test_a_damaged_record_is_named_and_the_rest_are_read(self):
        data = (self.game / PORTAL).read_bytes()
        house = bytes.fromhex("10000001 0b000000 02")
        self.assertEqual(data.count(house), 1)
        (self.game / PORTAL).write_bytes(data.replace(house, house[:-1] + b"\xff"))
        lines = harness.jsonl("world", "check", "--dat", self.game, status=2)
        problem = lines[0]
        self.assertEqual((problem["problem"], problem["record"]), ("damaged", "0x01000010"))
        self.assertEqual((lines[-1]["read"], lines[-1]["problems"]), (34, 1))
        done = harness.run("world", "dump", "0x5050", "--dat", self.game, status=2)
        self.assertIn("client_portal.dat: gfx_object 0x01000010: a count", done.stderr)

    def test_a_missing_or_broken_file_is_named(self):
        self.assertIn("nowhere", self.refusal(self.folder / "nowhere"))
        self.assertIn("takes the folder", self.refusal(self.game / PORTAL))
        data = (self.game / CELL).read_bytes()
        broken = (data[:2000], "cut short"), (b"", "0 bytes"), (b"x" * 999, "not a DAT")
        for content, cause in broken:
            (self.game / CELL).write_bytes(content)
            self.assertIn(f"{CELL}: {cause}", self.refusal(self.game))
        (self.game / CELL).unlink()
        self.assertIn(f"no {CELL}", self.refusal(self.game))

    @harness.needs_shared
    def test_the_reference_files_are_read_to_their_last_byte(self):
        done = harness.run("world", "check", "--dat", harness.SHARED / "oracle" / "dat")
        self.assertIn("157 of 157 records read to their last byte; 0 problems", done.stdout)
