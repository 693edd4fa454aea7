/* Works a body's keys to carry out a server's MoveTo or TurnTo: face the target, travel while
 * correcting the course, and then take the final heading.
 *
 * Like a body, a steering is a plain value. Call steering_update() after each of the body's steps.
 * It ends on arrival; sticking to the target afterwards is not modelled. */
#pragma once

#include "physics/body/body.h"

/* The bits of the wire's movement parameters that steering reads. */
enum {
    STEERING_MAY_WALK = 0x1,
    STEERING_MAY_RUN = 0x2,
    STEERING_MAY_CHARGE = 0x10,
    STEERING_USE_FINAL_HEADING = 0x40,
    STEERING_MOVE_AWAY = 0x100,
    STEERING_MOVE_TOWARDS = 0x200,
    STEERING_USE_SPHERES = 0x400,
};

typedef enum steering_kind {
    STEERING_MOVE_TO_OBJECT,
    STEERING_MOVE_TO_POSITION,
    STEERING_TURN_TO_OBJECT,
    STEERING_TURN_TO_HEADING,
} steering_kind;

/* Lengths are in metres. The body's own run rate applies, so set that first. */
typedef struct steering_order {
    steering_kind kind;
    uint32_t flags;
    position target;     /* not for STEERING_TURN_TO_HEADING */
    float radii;         /* the body's and the target's together, for STEERING_USE_SPHERES */
    float distance;      /* how near to come */
    float min_distance;  /* how far to get, when moving away */
    float fail_distance; /* give up this far from the start; 0 for never */
    float speed;         /* a factor on walking, running and turning */
    float run_beyond;    /* walk if there is less than this to go */
    float heading;       /* degrees: absolute, or relative to the bearing of an object */
    motion_hold hold;    /* a player's run key, which sets the pace of turns on the spot */
} steering_order;

typedef enum steering_stage {
    STEERING_DONE,
    STEERING_FACING,
    STEERING_TRAVELLING,
    STEERING_FINISHING,
} steering_stage;

/* All zeros is done. */
typedef struct steering {
    steering_order order; /* `target` may be changed as an object moves */
    steering_stage stage;
    position start;
    float facing;        /* the heading that the present turn is to end on */
    float final_heading; /* the one for STEERING_FINISHING */
    float last_distance;
    bool is_retreating;
    motion_raw keys;
} steering;

/* Stops whatever the body is doing, and begins. */
steering steering_begin(body *mover, const steering_order *order);

void steering_update(steering *self, body *mover);
