"""`world dump`, `world check` and the opening of a --dat folder."""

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
            (["show"], 'not "show"'),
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
        self.assertEqual((summary["records"], summary["read"], summary["problems"]), (30, 30, 0))

    def test_a_damaged_record_is_named_and_the_rest_are_read(self):
        data = (self.game / PORTAL).read_bytes()
        house = bytes.fromhex("10000001 0b000000 02")
        self.assertEqual(data.count(house), 1)
        (self.game / PORTAL).write_bytes(data.replace(house, house[:-1] + b"\xff"))
        lines = harness.jsonl("world", "check", "--dat", self.game, status=2)
        problem = lines[0]
        self.assertEqual((problem["problem"], problem["record"]), ("damaged", "0x01000010"))
        self.assertEqual((lines[-1]["read"], lines[-1]["problems"]), (29, 1))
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
