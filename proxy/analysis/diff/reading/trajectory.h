/* One body's movement as one file has it: what it was told to do, and where it was. */
#pragma once

#include "physics/math/position.h"
#include "physics/motion/motion.h"
#include "proxy/analysis/tolerances.h"
#include "proxy/support/base/text.h"

/* Seconds between two poses, within which the line between them counts as the path: one of a
 * client's reports may be missing. */
#define TRAJECTORY_LONGEST_LEG (2.5 * TOLERANCE_ANSWER)

typedef enum trajectory_kind {
    TRAJECTORY_CLIENT,      /* a recording's own player: what its client sent */
    TRAJECTORY_OBSERVED,    /* another body in a recording: what the server told of it */
    TRAJECTORY_POSE_LINES,  /* a trace in the form that `predict` writes */
    TRAJECTORY_RESOLVE_LOG, /* acdream's log of its sweeps */
} trajectory_kind;

typedef struct trajectory_moment {
    double t;      /* seconds, on the trajectory's own clock */
    uint64_t item; /* the packet of a recording, or the line of a trace */
} trajectory_moment;

/* A message of a recording, in its trajectory's `messages`. */
typedef struct trajectory_message {
    size_t offset;
    size_t size; /* 0 for none */
} trajectory_message;

typedef enum trajectory_footing {
    FOOTING_UNKNOWN,
    FOOTING_GROUND,
    FOOTING_STEEP,
    FOOTING_AIR
} trajectory_footing;

typedef struct trajectory_pose {
    trajectory_moment when;
    position place;
    trajectory_footing footing;
    bool is_report;     /* an AutonomousPosition, which no input prompted */
    bool follows_break; /* the body did not move here from the pose before */
    bool has_velocity;
    bool has_aim;
    const char *placed; /* why no input leads to it, as a constant such as "teleport"; or NULL */
    float run_rate;     /* on the way to it; 0 if the file does not say */
    trajectory_message message; /* unless an action has it */
    vec3 velocity;              /* free velocity, in world axes */
    vec3 aim;           /* the move that the engine tried, of which this pose is the result */
    vec3 normal;        /* of what that move hit, or zero */
    vec3 ground_normal; /* of what it stands on, or zero if the file does not say */
} trajectory_pose;

/* What lining up goes by: a byte for each of the three slots, the stance, charging and jumping. */
typedef uint64_t trajectory_gesture;

#define GESTURE_JUMP ((trajectory_gesture)1 << 40)

typedef struct trajectory_action {
    trajectory_moment when;
    bool is_jump;
    bool is_charging;   /* a standing long jump */
    motion_raw keys;    /* unless observed */
    motion_state state; /* as observed, or else what the keys give at a run rate of 1 */
    bool has_velocity;
    vec3 velocity; /* of a jump: in world axes if observed, and otherwise in the body's */
    float extent;  /* of a jump; 0 if the file does not say */
    trajectory_message message;

    /* Worked out by trajectory_finish(). */
    trajectory_gesture held;
    trajectory_gesture change; /* the bytes of `held` that are new, each plus 1 */
    bool is_repeat;            /* it changes nothing */
} trajectory_action;

/* One line of a resolve log. Its outcome is the pose at `result`. */
typedef struct trajectory_sweep {
    position from;
    size_t result;
    bool on_ground;
    bool edge_slide;
    float radius, step_up, step_down; /* 0 where the log does not say */
} trajectory_sweep;

/* The arrays are in order of time. */
typedef struct trajectory {
    trajectory_kind kind;
    uint32_t session; /* 0 in a trace */
    uint32_t object;  /* 0 if the file does not say */
    double begins;    /* the file was recording from then */
    double ends;      /* until then */
    float run_rate;   /* 0 if the file does not say */
    uint32_t setup;   /* likewise */
    uint32_t motion_table;
    bool is_fixture; /* its poses are a client's reports, as `compare --export` writes them */
    bool has_keys;
    bool has_headings;

    trajectory_pose *poses;
    size_t pose_count, pose_capacity;
    trajectory_action *actions;
    size_t action_count, action_capacity;
    trajectory_sweep *sweeps;
    size_t sweep_count, sweep_capacity;
    text messages;

    /* While a recording is read: until when the server, and no key, may be moving the body. */
    double driven_until;
    bool is_ordered;   /* its last motion from the server was a MoveTo or a TurnTo */
    double busy_until; /* with an animation that the server began, whatever keys are pressed */
} trajectory;

static inline bool trajectory_is_trace(const trajectory *self) {
    return self->kind == TRAJECTORY_POSE_LINES || self->kind == TRAJECTORY_RESOLVE_LOG;
}

void trajectory_add_pose(trajectory *self, trajectory_pose pose);
void trajectory_add_action(trajectory *self, trajectory_action action);
void trajectory_add_sweep(trajectory *self, trajectory_sweep swept);

trajectory_message trajectory_keep_message(trajectory *self, const uint8_t *bytes, size_t size);

/* Call it once, when everything has been added. */
void trajectory_finish(trajectory *self);
void trajectory_destroy(trajectory *self);

/* Leaves out what is not between two times. The keys that are held at `from` count as pressed then.
 */
void trajectory_cut(trajectory *self, double from, double to);

/* How many poses come at or before `t`. */
size_t trajectory_poses_until(const trajectory *self, double t);

/* The last action at or before `t`, or NULL. */
const trajectory_action *trajectory_action_at(const trajectory *self, double t);

/* Whether a pose between two times was placed. */
bool trajectory_is_placed(const trajectory *self, double from, double to);

/* The jump nearest to `t`, within `seconds` of it; or NULL. */
const trajectory_action *trajectory_jump_near(const trajectory *self, double t, double seconds);

/* The velocity of a jump that has one, in world axes. */
vec3 trajectory_launch_in_world(const trajectory *self, const trajectory_action *jump);

typedef struct trajectory_estimate {
    position place; /* on the straight line between the poses on either side */
    const trajectory_pose *nearest;
    double gap;     /* seconds to `nearest` */
    float speed;    /* metres a second along that line */
    double seconds; /* from one end of that line to the other */
} trajectory_estimate;

/* Where the body was at `t`. The trajectory must have a pose. */
trajectory_estimate trajectory_estimate_at(const trajectory *self, double t);

/* Metres from `place` to the body's path between two times. */
float trajectory_distance_to_path(const trajectory *self, position place, double from, double to);

/* In how many of their bytes two gestures differ. */
int gesture_distance(trajectory_gesture a, trajectory_gesture b);

/* Whether the action leaves a key held that moves the body along, or that turns it. */
bool action_travels(const trajectory_action *action);
bool action_turns(const trajectory_action *action);

/* "run + sidestep right", "jump" or "still". */
void action_add_name(text *out, const trajectory_action *action);
