/* The numbers that every body obeys. Each is the same in the retail client and in ACE unless its
 * comment says otherwise. */
#pragma once

/* The general tolerance: metres for lengths, and the same figure for ratios. */
#define PHYSICS_EPSILON 0.0002F

/* Metres from a landblock's corner, beyond which a coordinate is refused. It is our own limit: the
 * whole world is 49 km across. */
#define PHYSICS_FARTHEST 100000.0F

/* Metres a second, each second, downwards. It is off while a body stands on walkable ground. */
#define PHYSICS_GRAVITY 9.8F

/* The least z of a walkable surface's normal: a slope of 48.4 degrees. */
#define PHYSICS_WALKABLE_Z 0.6641742F

/* The least z of a normal on which a falling body can touch down: a slope of 85 degrees. */
#define PHYSICS_LANDING_Z 0.0871557F

/* The human's body in metres, for use without the game's files: setup 0x02000001, as open-source
 * clients quote it. It is two spheres, one above the other. */
#define HUMAN_RADIUS 0.48F
#define HUMAN_LOWER_SPHERE_HEIGHT 0.475F
#define HUMAN_UPPER_SPHERE_HEIGHT 1.35F
#define HUMAN_STEP_UP 0.6F
#define HUMAN_STEP_DOWN 1.5F

/* Metres between a human's origin and the floor, since its lower sphere reaches below its origin.
 * Retail's recorded heights show it. */
#define PHYSICS_FOOT_CLEARANCE 0.005F

/* Metres a second. Free velocity is capped at the first and dropped below the second. */
#define PHYSICS_TOP_SPEED 50.0F
#define PHYSICS_REST_SPEED 0.25F

/* The share of its free velocity that a body on walkable ground loses in a second. */
#define PHYSICS_FRICTION 0.95F

/* The share of its speed into a surface that a body gets back. */
#define PHYSICS_ELASTICITY 0.05F

/* Seconds. Physics runs once a tick has built up, cuts a longer wait into steps, and throws away
 * a wait that is longer than the stall. */
#define PHYSICS_TICK_RATE 30 /* a second */
#define PHYSICS_TICK (1.0F / PHYSICS_TICK_RATE)
#define PHYSICS_LONGEST_STEP_RETAIL 0.2F
#define PHYSICS_LONGEST_STEP_ACE 0.1F
#define PHYSICS_STALL 2.0F
