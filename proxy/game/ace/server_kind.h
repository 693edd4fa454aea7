/* Which kind of server this is, told from the wire. ACE sends a player's reports back as they came.
 * Turbine's servers computed the player's position from the keys, and are right by definition. */
#pragma once

#include "protocol/movement/movement.h"

typedef enum server_kind {
    SERVER_UNKNOWN,
    SERVER_ACE,      /* it writes its motions as ACE does, and echoes */
    SERVER_COMPUTES, /* it gives the player positions of its own */
} server_kind;

/* Starts zeroed. Whoever matches positions with reports counts the last three. */
typedef struct server_traits {
    bool switches; /* it sent a ServerSwitch, which ACE never does */
    unsigned ace_motions, turbine_motions;
    unsigned echoes;
    unsigned strays;   /* positions of the player that were neither echoes nor relocations */
    unsigned unbidden; /* those of them with no report to answer */
} server_traits;

/* Takes the movement of an UpdateMotion about any object. */
void server_traits_see_motion(server_traits *self, const wire_movement *movement);

server_kind server_traits_kind(const server_traits *self);
