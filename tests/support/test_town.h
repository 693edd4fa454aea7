/* A small world with what the reference files lack. The ground is at z = 20 throughout.
 *
 * TOWN     A house, 8 x 12 m outside, from (56, 54) to (64, 66), its walls 0.3 m thick. The south
 *          wall has a doorway 2 m wide and 2.5 m high at x = 60, into TOWN_HALL. At y = 60 another
 *          leads to TOWN_BACK_ROOM, where a crate of 1 m stands at (62, 64).
 *          A wall, 1 m thick and 3 m high, runs along y = 100 from x = 181 to 201: into EAST_FIELD.
 *          A bush at (100, 100) is only drawn.
 * WOOD     North of the town. Trees (cylinders, radius 0.5 m times a scale of 1 to 2) and rocks
 *          (boxes), with a road along x = 96.
 * SHORE    West of the town. Every vertex with x <= 96 is water: flooded below x = 96, a shore to
 *          x = 120, then dry.
 * SEA      West of the shore, and all water.
 * TERRACE  Far from the rest. A stair, 3 m wide about x = 96, rises 3 m from y = 60 to 66, to a
 *          landing that ends at y = 74. Its 12 steps are only drawn, over a ramp that is solid. */
#pragma once

#include "tests/support/test_dat.h"

#define TOWN 0x50500000U
#define EAST_FIELD 0x51500000U
#define WOOD 0x50510000U
#define SHORE 0x4F500000U
#define SEA 0x4E500000U
#define TERRACE 0x60600000U
#define TOWN_HALL (TOWN | 0x100U)
#define TOWN_BACK_ROOM (TOWN | 0x101U)
#define TOWN_GROUND 20.0F

#define TOWN_HOUSE 0x01000010U
#define TOWN_WALL 0x01000011U
#define TOWN_BUSH 0x01000012U
#define TOWN_ROCK 0x01000013U
#define TOWN_CRATE 0x01000014U
#define TERRACE_STEP 0x01000030U
#define TERRACE_RAMP 0x01000031U
#define TERRACE_LANDING 0x01000032U
#define TOWN_TREE 0x02000010U
#define TOWN_DOOR 0x02000011U
#define TOWN_DOOR_TABLE 0x09000010U
#define TOWN_ROOMS 0x0D000001U

/* The human's motion table runs at 4 m/s and turns at 1.5 rad/s. Its start is 10 frames of 0.05 m,
 * and its stop 10 frames of 0.08 m, both at 30 frames a second. */
test_dat *test_town(void);

/* A closed door, 2 x 0.2 x 2.5 m, in the house's doorway. Its setup alone would leave it ajar; its
 * motion table shuts it. Adding WORLD_STATE_ETHEREAL opens it, as a server does. */
world_object_def test_town_door(uint32_t id);
