/* One moving thing: a player or a creature. A step takes it from one state to the next.
 *
 * A body is a plain value that owns nothing. Copy it to try something out; the copy goes on by
 * itself for as long as the gait table lives. The same calls give the same bits on every platform.
 * Fields may be read freely. Change them through these functions, except where a comment says so.
 *
 *     body runner = body_make(&def, start);
 *     body_settle(&runner, &level, 0.1F, 0.1F);
 *     body_set_keys(&runner, &keys);
 *     body_step(&runner, &level, PHYSICS_TICK); */
#pragma once

#include "physics/collision/sweep.h"
#include "physics/constants.h"
#include "physics/gait/gait.h"

/* Whose physics to follow where the two differ: the longest step, and whether a key event applies
 * that key alone (retail) or the whole state again (ACE). */
typedef enum body_rules { BODY_RULES_RETAIL, BODY_RULES_ACE } body_rules;

/* What kind of body it is. Start from body_human_def() and change what matters. */
typedef struct body_def {
    const gait_table *gait;
    sweep_mover mover;
    float scale;    /* multiplies the gait's travel, but not its turning */
    float run_rate; /* scales running keys, and caps a launch at 4 m/s times this */
    float friction;
    float elasticity;
    bool gravity;
    body_rules rules;
} body_def;

/* What a body moves through. Bodies may share one, and it may change between steps. */
typedef struct body_surroundings {
    world_map *world;    /* NULL for no game data: then there is only `ground` */
    plane ground;        /* endless; a zero normal means none */
    cell_id ground_cell; /* `ground` is in the coordinates of this cell's landblock */
    sweep_switches switches;
    const sweep_observer *observer; /* may be NULL */
} body_surroundings;

typedef struct body {
    body_def def;   /* all but `gait` and `run_rate` may be changed between steps */
    position place; /* may be changed between steps; call body_settle() after a change of origin */
    vec3 velocity;  /* free velocity in world axes, without the gait's travel; may be changed */
    sweep_footing footing;
    motion_state motion;
    motion_raw keys; /* what `motion` was made from, if `is_keyed` */
    bool is_keyed;   /* the last motion came from body_set_keys() */
    bool long_jump;  /* charging a standing long jump: keys are noted, and only turning is done */
    double waited;   /* seconds that body_advance() has yet to step; may be changed */
    sweep_shape struck; /* the last thing that stopped or deflected it */
    gait gait;
    /* The last share of its velocity that friction left, and what that was worked out from. */
    struct {
        float friction, seconds, kept;
    } braking;
} body;

/* What happened in a step, or in all the steps of one body_advance(). */
typedef struct body_report {
    int steps;
    sweep_status status; /* of the last step */
    float travelled;     /* metres, horizontal, that it went */
    bool obstructed;     /* it hit something or landed, or was refused a move; see body.struck */
    vec3 normal;         /* if obstructed: the last such surface's */
    bool landed;         /* it gained walkable ground */
    bool left_ground;    /* it lost it */
} body_report;

/* A player of run rate 1 with the built-in gait and the human setup's shape, by retail's rules. */
body_def body_human_def(void);

/* No game data, and level ground on which a human at `feet` is standing. */
body_surroundings body_level_ground(position feet);

/* At rest at `place`, and in the air until body_settle() or a step finds it ground. */
body body_make(const body_def *def, position place);

/* Finds the footing of a body that was put somewhere without moving there. If it would rest on
 * something up to `above` metres higher or `below` metres lower, it is moved there. The gait goes
 * on undisturbed unless this changes whether the body is on the ground; velocity is kept. */
sweep_status body_settle(body *self, const body_surroundings *around, float above, float below);

static inline bool body_is_on_ground(const body *self) {
    return self->footing.walkable;
}

/* ---- Inputs. Each takes effect in the next step. ---- */

/* Replaces the whole raw state, as the body's own client does on a key event. */
void body_set_keys(body *self, const motion_raw *keys);

/* Replaces the whole interpreted state, as an UpdateMotion does. */
void body_set_motion(body *self, const motion_state *motion);

/* Keys that are held take up the new rate at once. A rate that is not finite is ignored. */
void body_set_run_rate(body *self, float run_rate);

/* Queues a swing, a wave or the like. False if the gait has no such action, or in the air. */
bool body_do_action(body *self, motion_command action, float speed);

/* The jump key goes down: a standing long jump begins if the body is on the ground, and no key
 * is held. */
void body_charge_jump(body *self);

/* Sets or clears the standing long jump outright, as the wire states it. A jump also clears it. */
void body_set_long_jump(body *self, bool charging);

/* Jumps at `upward_speed` (see rates_jump_speed) with the horizontal velocity that the keys give.
 * False, with nothing changed, unless the body is on the ground. */
bool body_jump(body *self, float upward_speed);

/* Leaves the ground, if on it, with exactly this velocity in body axes: a Jump message's. For a
 * VectorUpdate, which is in world axes, set `velocity` afterwards. */
void body_launch(body *self, vec3 velocity);

/* ---- Time ---- */

/* One step of `seconds`, which is at most PHYSICS_STALL. Zero, less or NaN does nothing. */
body_report body_step(body *self, const body_surroundings *around, float seconds);

/* Lets `seconds` pass on the body's clock. Nothing happens until more than a tick has built up;
 * a long wait is cut into steps as its rules say, and one over PHYSICS_STALL is thrown away. */
body_report body_advance(body *self, const body_surroundings *around, double seconds);

/* Whether steps would change nothing but the phase of a cycle, so that they may be skipped. */
bool body_is_idle(const body *self);
