/* Moves a body's spheres through the world and says where they end up.
 *
 * A sweep depends on its request and the world alone. It calls world_trim(), so hold no cell or
 * object across it. It slides along walls, steps up and down, stops at ledges, lands, and follows
 * the body from cell to cell. Velocity is the caller's business; the result says what should become
 * of it. docs/collision.md has the rules. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "physics/math/position.h"

typedef struct world_map world_map;
typedef struct sweep_observer sweep_observer;

enum { SWEEP_MAX_SPHERES = 2 };

/* The body that moves. Sizes come from its setup, already multiplied by its scale. */
typedef struct sweep_mover {
    uint32_t id;     /* the object never to collide with: itself; 0 for none */
    uint32_t traits; /* WORLD_TRAIT_ bits, which decide whether players collide; 0 is a player */
    sphere spheres[SWEEP_MAX_SPHERES]; /* about the feet, in body axes, lowest first */
    int sphere_count;
    float step_up;   /* metres */
    float step_down; /* metres */
    bool edge_slide; /* slides along a ledge that it may not step off, in place of walking off */
} sweep_mover;

/* Each turns one mechanism off, for an A/B run. All false is the client's behaviour. */
typedef struct sweep_switches {
    bool no_sweep;      /* nothing blocks or deflects the body; it only rests on the ground */
    bool no_step_down;  /* no probing for ground that has dropped away */
    bool no_edge_slide; /* as if the mover did not have edge_slide */
} sweep_switches;

/* What a body carries from one sweep to the next. All zero is a body in the air. */
typedef struct sweep_footing {
    bool contact;   /* touching `ground` */
    bool walkable;  /* and level enough to stand on; contact without this is a steep face */
    bool water;     /* wading: the feet lie below `ground` by the water's depth */
    bool rounded;   /* `ground` is a tangent to a sphere or to a cylinder's top */
    plane ground;   /* in the coordinates of the body's landblock */
    bool sliding;   /* still pressed against what it last hit */
    bool may_yield; /* and that was a server's object, which can move or open */
    vec3 sliding_normal;
    int stalls; /* consecutive pieces of a fall that got nowhere; private to the sweep */
} sweep_footing;

typedef enum sweep_shape_kind {
    SWEEP_SHAPE_NONE,
    SWEEP_SHAPE_TERRAIN,
    SWEEP_SHAPE_CELL,     /* an indoor cell's walls, floor and ceiling */
    SWEEP_SHAPE_BUILDING, /* a building's shell */
    SWEEP_SHAPE_BSP,      /* the polygons of an object's part */
    SWEEP_SHAPE_CYLINDER,
    SWEEP_SHAPE_SPHERE,
    SWEEP_SHAPE_LEDGE,     /* the brink of a drop; the ids are those of the floor that ends */
    SWEEP_SHAPE_DEEP_SEA,  /* a landblock that is all water */
    SWEEP_SHAPE_VOID,      /* no cell: the edge of the world, or of the game's data */
    SWEEP_SHAPE_DRAWN_ONLY /* an object or part with nothing to collide with; only ever skipped */
} sweep_shape_kind;

/* Names one shape of the world. */
typedef struct sweep_shape {
    sweep_shape_kind kind;
    cell_id cell;    /* where it was met */
    uint32_t object; /* the object's id on the wire; 0 if it comes from the game's files */
    uint32_t model;  /* the setup, model or environment that gives its shape; 0 for terrain */
    int index;       /* which part, cylinder or sphere of the model */
    vec3 origin;     /* where the model stands, in the landblock of `cell`: it tells copies apart */
} sweep_shape;

typedef struct sweep_request {
    world_map *world;  /* NULL for an empty world with `open_ground` as its terrain */
    plane open_ground; /* endless, in from's landblock; a zero normal means no ground at all */
    const sweep_mover *mover;
    position from;
    frame target;          /* where the body would be if nothing were in the way, in from's block */
    vec3 velocity;         /* free velocity; if it leads away from the ground, contact is let go */
    sweep_footing footing; /* as the last sweep left it */
    sweep_switches switches;
    const sweep_observer *observer; /* told of every decision (observer.h); may be NULL */
} sweep_request;

typedef enum sweep_status {
    SWEEP_DONE,     /* `position` is where the body got to, which may be where it began */
    SWEEP_STILL,    /* the target is within 0.2 mm of the start: only the rotation was taken */
    SWEEP_REFUSED,  /* all of the move led into what the body is pressed against */
    SWEEP_NO_CELL,  /* the start is in no cell that the world has */
    SWEEP_BAD_INPUT /* a number is not finite, the mover has no size, or the move is too long */
} sweep_status;

/* Unless the status is SWEEP_DONE, the origin and footing are those of the request, `hit` and
 * `halt` are false, and the body should keep its velocity. Only bad input loses the new rotation.
 *
 * After SWEEP_DONE, the body should: zero its velocity if `halt`; let its motion respond to any
 * change in footing.walkable (which may set a launch velocity); then zero its velocity if
 * `wedged`, or else, if `hit` and it was not on walkable ground both before and after, bounce off
 * `normal`. */
typedef struct sweep_result {
    sweep_status status;
    position position;
    sweep_footing footing;
    bool hit;          /* something stopped or deflected the body, or terrain ended a fall */
    vec3 normal;       /* if hit or refused: the last such surface's unit normal, facing the body */
    sweep_shape shape; /* if hit: whose surface that was */
    bool halt;         /* a piece of the move was blocked while the body had ground to stand on */
    bool wedged;       /* a falling body is caught between surfaces */
    int pieces;        /* how many pieces of the move were tried */
} sweep_result;

sweep_result sweep(const sweep_request *request);

/* Finds the footing of a body that was put at request->from without moving there: the start of a
 * script, a teleport, a reported position. Only world, open_ground, mover and from are read.
 *
 * The cell is corrected if the point lies in a neighbour. If the body would rest on something up
 * to `above` metres higher or `below` metres lower, it is moved there, straight up or down, and
 * has contact; otherwise it is left in the air. Walls do not push it. */
sweep_result sweep_settle(const sweep_request *request, float above, float below);

/* "terrain", "cell", "building", "bsp", "cylinder", "sphere", "ledge", "deep_sea", ... */
const char *sweep_shape_kind_name(sweep_shape_kind kind);

/* "done", "still", "refused", "no_cell" or "bad_input". */
const char *sweep_status_name(sweep_status status);
