/* Another player or a creature, known only from what the server says of it. */
#pragma once

#include "proxy/analysis/compare/following/follower.h"
#include "proxy/analysis/compare/prediction/learned_gait.h"

/* It must stay where it was made. */
typedef struct remote {
    follower follower;
    double heard; /* `t` */
    bool has_motion;
    server_motion motion; /* the one in force */
    bool is_controlled; /* a player whom the server moves, or whose held keys may have come back */

    /* A player's position and jump each follow an UpdateMotion of the same instant, so that is held
     * until it is known what comes next. */
    bool has_held;
    server_motion held;
    double held_time;
    double jump_time;
    bool was_scored;     /* its last position was, so what it was doing then is known */
    bool is_launch_sure; /* the last jump began where a report had left the body standing */

    bool learns_gait;
    learned_gait gait;
    bool has_halt;
    float halts_at;     /* metres from its goal at which its last MoveTo ended */
    bool was_moving;    /* or turning, between its last two positions */
    bool has_travelled; /* under the order in force */

    bool has_position_stamps, has_motion_stamps;
    body_stamps stamps;
    uint16_t position_sequence, motion_sequence;
} remote;

/* It starts from the scene's place for the object, if there is one. */
void remote_init(remote *self, scene *objects, uint32_t id, bool runs_free);

/* `is_late` is for a datagram that was resent or overtaken. */
void remote_hear_motion(remote *self, const server_motion *update, bool is_late);
void remote_hear_position(remote *self, const server_position *update, bool is_late);

/* `velocity` is in world axes. */
void remote_hear_velocity(remote *self, vec3 velocity);
