/* From the keys that a player holds to what the body is told to do.
 *
 * A raw state is what the client sends in MoveToState. An interpreted state is what moves a body,
 * and what a server relays in UpdateMotion. Both have three independent slots. */
#pragma once

#include "physics/math/vec3.h"
#include "physics/motion/command.h"

/* Metres a second at speed 1. These decide a launch and nothing else: on the ground the gait's
 * animations move the body, and the human walk, for one, is slower than this. */
#define MOTION_WALK_SPEED 3.12F
#define MOTION_RUN_SPEED 4.0F
#define MOTION_SIDESTEP_SPEED 1.25F

/* The speed factors that keys give, as both the client and ACE apply them. A sidestep is half a
 * walk, and the run rate raises it only as far as the limit. */
#define MOTION_BACKWARDS_FACTOR 0.65F
#define MOTION_SIDESTEP_FACTOR (0.5F * (MOTION_WALK_SPEED / MOTION_SIDESTEP_SPEED))
#define MOTION_SIDESTEP_FACTOR_LIMIT 3.0F

/* How much faster a body turns with the run key held; measured from retail recordings. */
#define MOTION_RUNNING_TURN_FACTOR 1.5F

/* The largest speed factor obeyed, either way. Real play stays under 10. */
#define MOTION_FACTOR_LIMIT 100.0F

/* The values are those of the wire. A slot whose key is unset follows the state's. */
typedef enum motion_hold { MOTION_HOLD_UNSET, MOTION_HOLD_NONE, MOTION_HOLD_RUN } motion_hold;

typedef struct motion_raw_slot {
    motion_command command; /* MOTION_NONE when no key is down */
    motion_hold hold;
    float speed; /* 0 means 1 */
} motion_raw_slot;

/* All zeros is a valid state: standing still, out of combat. */
typedef struct motion_raw {
    motion_hold hold;
    motion_command style;
    motion_raw_slot forward, sidestep, turn;
} motion_raw;

typedef struct motion_slot {
    motion_command command;
    float speed; /* a factor on the animation's rate; negative is backwards or to the left */
} motion_slot;

/* Forward is never empty (it rests at Ready); sidestep and turn are empty or the right-hand
 * command. */
typedef struct motion_state {
    motion_command style;
    motion_slot forward, sidestep, turn;
} motion_state;

/* Standing still, out of combat. */
motion_state motion_at_rest(void);

/* What the client's physics makes of `raw` for a body with this run rate. */
motion_state motion_interpret(const motion_raw *raw, float run_rate);

/* What ACE relays to other players for `raw`. Unlike the client it ignores the slots' own hold
 * keys and the forward and sidestep speeds, and passes on a turn speed of up to 1.5 unscaled. */
motion_state motion_relayed_by_ace(const motion_raw *raw, float run_rate);

/* `state` made safe to obey: an empty style or forward slot gets its default, a left-hand command
 * becomes the right-hand one negated, a speed that is not finite becomes 1, and the rest are held
 * within MOTION_FACTOR_LIMIT. */
motion_state motion_normalize(motion_state state);

/* Whether the state asks for no walking, running or sidestepping. It may still turn. */
bool motion_is_stationary(const motion_state *state);

/* The horizontal velocity, in body axes, with which a body in this state leaves the ground: the
 * two slots added as vectors, and capped at the body's running speed. */
vec3 motion_launch_velocity(const motion_state *state, float run_rate);
