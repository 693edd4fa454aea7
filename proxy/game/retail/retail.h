/* The retail client: given this body and its keys, what is sent, and when. wire_of_report() makes a
 * report into a message, to which the caller gives its order number and stamps. */
#pragma once

#include "proxy/game/wire/reading.h"

#define RETAIL_REPORT_INTERVAL 1.0 /* seconds; measured from recordings */

typedef struct retail_client {
    double reported_at; /* the last MoveToState or AutonomousPosition; a Jump does not count */
    position place;     /* of the last AutonomousPosition; at first, the start */
    plane ground;
    bool was_forced; /* set it when the server has moved the body */
} retail_client;

/* Whether a change of the keys is reported. That of the run key alone is not. */
bool retail_is_key_event(const motion_raw *before, const motion_raw *after);

/* How full the jump bar is, from 0.001 to 1, when the key has been held so long in that stance. */
float retail_jump_extent(double seconds_held, motion_command style);

/* MoveToState: on entering, on each key event, and when a jump begins to charge. */
client_report retail_report_keys(retail_client *self, const body *player, double now);

/* Jump: for a body that has just left the ground. */
client_report retail_report_jump(const body *player, float extent);

/* AutonomousPosition, if one is due in this frame. That is only on walkable ground: at once in a
 * new cell, on a new plane or when forced; otherwise after the interval, if the pose has changed.
 */
bool retail_report_position(retail_client *self, const body *player, double now,
                            client_report *report);
