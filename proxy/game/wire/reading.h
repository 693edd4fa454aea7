/* Reads the movement messages as physics understands them, and refuses impossible values. */
#pragma once

#include "physics/body/steering.h"
#include "protocol/movement/movement.h"
#include "proxy/support/base/failure.h"

typedef enum report_kind { REPORT_KEYS, REPORT_POSITION, REPORT_JUMP } report_kind;

/* The counters that a server keeps for a body, and that its client repeats. */
typedef struct body_stamps {
    uint16_t instance, server_control, teleport, force_position;
} body_stamps;

/* Whether the id is in the range that servers give to player characters. */
static inline bool is_player_id(uint32_t id) {
    return id >> 28 == 5;
}

enum { MOST_QUEUED_ACTIONS = 6 }; /* that a body can have queued */

typedef struct action_list {
    motion_slot actions[MOST_QUEUED_ACTIONS];
    size_t count;
} action_list;

/* MoveToState, AutonomousPosition or Jump. */
typedef struct client_report {
    report_kind kind;
    uint32_t order;
    body_stamps stamps;
    bool has_place; /* some clients leave it out of a Jump */
    position place;
    bool on_ground;
    bool long_jump;
    motion_raw keys;
    bool has_turn_speed; /* ACE tells a speed of 1 that is sent from one that is left out */
    action_list actions;
    float extent;
    vec3 velocity; /* in body axes */
} client_report;

/* UpdatePosition, or the first half of PositionAndMovement. */
typedef struct server_position {
    body_stamps stamps;
    uint16_t sequence;
    position place;
    bool on_ground;
} server_position;

/* UpdateMotion, the second half of PositionAndMovement, or the movement in a CreateObject. */
typedef struct server_motion {
    body_stamps stamps;
    uint16_t sequence;
    bool is_autonomous; /* it relays the body's own client */
    bool is_sticky;
    bool long_jump;
    motion_state state;
    action_list actions;
    bool is_order; /* a MoveTo or TurnTo: `state` is at rest, and the rest apply */
    steering_order order;
    uint32_t target;      /* an object, or 0 */
    float target_heading; /* of a TurnToObject, for a client that does not know the object */
    float run_rate;       /* 0 if it gives none */
} server_motion;

static inline bool is_client_report(const wire_message *given) {
    return given->opcode == WIRE_MOVE_TO_STATE || given->opcode == WIRE_AUTONOMOUS_POSITION ||
           given->opcode == WIRE_JUMP;
}

/* Fails for a number that is not finite, a zero quaternion or a cell that cannot exist. */
bool read_position(wire_position given, position *place, failure *why);

/* Each of these reads all that it can, and fails if some of it is impossible. A report is then left
 * without its place. */
bool read_client_report(const wire_message *given, client_report *report, failure *why);
bool read_server_position(const wire_message *given, server_position *update, failure *why);
bool read_server_motion(const wire_message *given, server_motion *update, failure *why);
bool read_velocity(const wire_message *given, vec3 *velocity, failure *why);
