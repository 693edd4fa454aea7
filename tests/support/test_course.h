/* An obstacle course for collision tests, and a human to send through it.
 *
 * COURSE is level at z = 20. Each obstacle is centred on its x, with its near side at y = 20.
 * HILLS, north of it, is rough land 400 m up, some of it too steep to walk on. BANK, east of it,
 * is level to x = 72 and then rises at 51 degrees to a plateau at x = 120, z = 80. */
#pragma once

#include "physics/body/body.h"
#include "tests/support/test_dat.h"

#define COURSE 0x70700000U
#define HILLS 0x70710000U
#define BANK 0x71700000U
#define COURSE_GROUND 20.0F

#define COURSE_WALL_X 20.0F      /* 16 m long, 2 cm thick and 12 m high */
#define COURSE_KERB_X 40.0F      /* 0.5 m high and 4 m square */
#define COURSE_BLOCK_X 50.0F     /* 1 m high and 4 m square */
#define COURSE_TOWER_X 66.0F     /* 3 m high and 20 m square */
#define COURSE_ARCH_X 90.0F      /* 2 m wide and 2.5 m high, in a wall 6 m high */
#define COURSE_LOW_ARCH_X 105.0F /* 1.5 m high */
#define COURSE_PILLAR_X 120.0F   /* a cylinder of radius 1 m */
#define COURSE_BOULDER_X 130.0F  /* a sphere of radius 1 m, resting on the ground */
#define COURSE_STATUE_X 140.0F   /* a mesh 1 m square inside a cylinder of radius 2 m */
#define COURSE_STAIRS_X 150.0F   /* 8 steps, each 0.25 m up and 0.4 m on, then a landing */
#define COURSE_PICTURE_X 160.0F  /* the same, only drawn */

/* A closed box with sides, a roof and a loft floor 2 cm thick, and one of each shape inside. */
#define COURSE_PEN ((dat_box){{140, 140, 20}, {152, 152, 32}})
#define COURSE_LOFT_Z 26.0F

#define COURSE_WALL 0x01000020U
#define COURSE_STAIRS 0x01000021U
#define COURSE_PICTURE 0x01000022U
#define COURSE_PILLAR 0x02000020U
#define COURSE_BOULDER 0x02000021U
#define COURSE_STATUE 0x02000022U

test_dat *test_course(void);

typedef struct walker {
    body body;
    body_surroundings around;
    cell_id start;
    body_report last;
} walker;

/* A human at `feet`, whose z counts from COURSE_GROUND, put on any ground within 1 m below.
 * Outdoors, `cell` need only name the landblock. */
walker walker_at(world_map *world, cell_id cell, vec3 feet, float heading);

/* Where it is, in the landblock where it began. */
vec3 walker_feet(const walker *self);

/* Presses or releases the run key. It runs at 4 m/s. */
void walker_hold_run(walker *self, bool held);

/* Lets ticks pass with the keys as they are. */
void walker_pass(walker *self, float seconds);

/* Holds the run key, and lets ticks pass. */
void walker_run(walker *self, float seconds);
