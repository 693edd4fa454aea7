/* The messages that move bodies, as plain structs for code that computes with them. They are read
 * from a decoded message's field tree and written through its layout, so the bytes are described
 * only once. Members are named as the fields are. */
#pragma once

#include "protocol/codec/message.h"

/* Whether `later` comes after `earlier` in a count that wraps. */
static inline bool wire_stamp_is_newer(uint16_t later, uint16_t earlier) {
    return later != earlier && (uint16_t)(later - earlier) < 0x8000U;
}

typedef enum wire_opcode {
    /* Actions, from the client. */
    WIRE_JUMP = 0xF61B,
    WIRE_MOVE_TO_STATE = 0xF61C,
    WIRE_DO_MOVEMENT_COMMAND = 0xF61E,
    WIRE_STOP_MOVEMENT_COMMAND = 0xF661,
    WIRE_AUTONOMOUS_POSITION = 0xF753,
    WIRE_JUMP_NON_AUTONOMOUS = 0xF7C9,
    /* From the server. */
    WIRE_POSITION_AND_MOVEMENT = 0xF619,
    WIRE_CREATE_OBJECT = 0xF745,
    WIRE_PLAYER_CREATE = 0xF746,
    WIRE_DELETE_OBJECT = 0xF747,
    WIRE_UPDATE_POSITION = 0xF748,
    WIRE_PARENT_EVENT = 0xF749,
    WIRE_PICKUP_EVENT = 0xF74A,
    WIRE_SET_STATE = 0xF74B,
    WIRE_UPDATE_MOTION = 0xF74C,
    WIRE_VECTOR_UPDATE = 0xF74E,
    WIRE_PLAYER_TELEPORT = 0xF751,
    WIRE_UPDATE_OBJECT = 0xF7DB,
} wire_opcode;

typedef struct wire_vec3 {
    float x, y, z;
} wire_vec3;

/* An origin leaves the rotation at its default, facing north. */
typedef struct wire_position {
    uint32_t cell;
    float x, y, z;
    float qw, qx, qy, qz;
} wire_position;

/* Commands and styles are always whole 32-bit values, even where the wire has only an index. Index
 * 0, which stands for no style, gives WIRE_INVALID_COMMAND. */
#define WIRE_INVALID_COMMAND 0x80000000U
#define WIRE_NON_COMBAT 0x8000003DU
#define WIRE_READY 0x41000003U

enum { WIRE_HOLDKEY_INVALID, WIRE_HOLDKEY_NONE, WIRE_HOLDKEY_RUN };

typedef struct wire_action {
    uint32_t command;
    uint16_t stamp;
    bool autonomous;
    float speed;
} wire_action;

/* All that the server's five-bit count allows. A client's later actions are left in the tree. */
enum { WIRE_ACTION_LIMIT = 31 };

typedef struct wire_actions {
    size_t count;
    wire_action items[WIRE_ACTION_LIMIT];
} wire_actions;

typedef struct wire_slot {
    uint32_t command; /* 0 for none; the forward slot rests at WIRE_READY */
    uint32_t holdkey; /* only in a raw state */
    float speed;
} wire_slot;

/* A raw state (the client's keys) or an interpreted one (the server's version of them). A member
 * that `flags` says is absent has its default. */
typedef struct wire_motion {
    uint32_t flags;
    uint32_t current_holdkey; /* only in a raw state */
    uint32_t current_style;
    wire_slot forward, sidestep, turn;
    wire_actions actions;
} wire_motion;

enum {
    WIRE_RAW_CURRENT_HOLDKEY = 0x001,
    WIRE_RAW_CURRENT_STYLE = 0x002,
    WIRE_RAW_FORWARD_COMMAND = 0x004,
    WIRE_RAW_FORWARD_HOLDKEY = 0x008,
    WIRE_RAW_FORWARD_SPEED = 0x010,
    WIRE_RAW_SIDESTEP_COMMAND = 0x020,
    WIRE_RAW_SIDESTEP_HOLDKEY = 0x040,
    WIRE_RAW_SIDESTEP_SPEED = 0x080,
    WIRE_RAW_TURN_COMMAND = 0x100,
    WIRE_RAW_TURN_HOLDKEY = 0x200,
    WIRE_RAW_TURN_SPEED = 0x400,
};

enum {
    WIRE_INTERPRETED_CURRENT_STYLE = 0x01,
    WIRE_INTERPRETED_FORWARD_COMMAND = 0x02,
    WIRE_INTERPRETED_FORWARD_SPEED = 0x04,
    WIRE_INTERPRETED_SIDESTEP_COMMAND = 0x08,
    WIRE_INTERPRETED_SIDESTEP_SPEED = 0x10,
    WIRE_INTERPRETED_TURN_COMMAND = 0x20,
    WIRE_INTERPRETED_TURN_SPEED = 0x40,
};

enum {
    WIRE_INTERPRETED = 0,
    WIRE_MOVE_TO_OBJECT = 6,
    WIRE_MOVE_TO_POSITION = 7,
    WIRE_TURN_TO_OBJECT = 8,
    WIRE_TURN_TO_HEADING = 9,
};

enum { WIRE_OPTION_STICKY = 0x1, WIRE_OPTION_STANDING_LONG_JUMP = 0x2 };

/* A turn has only flags, speed and desired_heading. */
typedef struct wire_move_params {
    uint32_t flags;
    float distance_to_object, min_distance, fail_distance;
    float speed, walk_run_threshold;
    float desired_heading;
} wire_move_params;

/* What the server has a body do. */
typedef struct wire_movement {
    uint32_t type; /* WIRE_INTERPRETED and the like */
    uint32_t options;
    uint32_t style;
    wire_motion state;
    uint32_t sticky_object;
    uint32_t target;
    wire_position origin;
    float heading;
    wire_move_params params;
    float run_rate;
} wire_movement;

typedef struct wire_sequences {
    uint16_t instance, position, movement, state, vector;
    uint16_t teleport, server_control, force_position, visual_desc;
} wire_sequences;

/* `flags` in UpdatePosition and PositionAndMovement. */
enum {
    WIRE_POSITION_HAS_VELOCITY = 0x01,
    WIRE_POSITION_HAS_PLACEMENT = 0x02,
    WIRE_POSITION_CONTACT = 0x04,
    WIRE_POSITION_NO_QW = 0x08,
    WIRE_POSITION_NO_QX = 0x10,
    WIRE_POSITION_NO_QY = 0x20,
    WIRE_POSITION_NO_QZ = 0x40,
};

/* `flags` in CreateObject and UpdateObject. Those for fields with no member here are left out. */
enum {
    WIRE_PHYSICS_SETUP = 0x1,
    WIRE_PHYSICS_MOTION_TABLE = 0x2,
    WIRE_PHYSICS_VELOCITY = 0x4,
    WIRE_PHYSICS_ACCELERATION = 0x8,
    WIRE_PHYSICS_OMEGA = 0x10,
    WIRE_PHYSICS_PARENT = 0x20,
    WIRE_PHYSICS_SCALE = 0x80,
    WIRE_PHYSICS_FRICTION = 0x100,
    WIRE_PHYSICS_ELASTICITY = 0x200,
    WIRE_PHYSICS_POSITION = 0x8000,
    WIRE_PHYSICS_MOVEMENT = 0x10000,
    WIRE_PHYSICS_PLACEMENT = 0x20000,
};

/* Windows-1252, borrowed, and not ended by a NUL. */
typedef struct wire_text {
    const uint8_t *bytes;
    uint32_t length;
} wire_text;

/* Any of the messages above. Each uses the members that it has fields for, and a created object's
 * `physics.*` fields are members too. */
typedef struct wire_message {
    wire_opcode opcode;
    uint32_t order_sequence; /* of an action */
    uint32_t object_id;
    uint32_t flags;
    wire_sequences sequences;

    /* Whether the message had these. Writing goes by `flags` instead. */
    bool has_position, has_velocity, has_movement;

    wire_position position;
    bool contact;
    bool standing_long_jump;
    wire_vec3 velocity; /* a Jump's is in the body's own frame */
    wire_vec3 acceleration, omega;
    uint32_t placement;

    wire_motion motion; /* MoveToState */
    float extent;       /* Jump */
    wire_slot slot;     /* DoMovementCommand and StopMovementCommand */

    wire_movement movement;
    bool autonomous; /* the movement began with the object's own client */

    uint32_t state; /* physics state bits */
    uint32_t setup, motion_table;
    uint32_t parent_id, parent_location;
    float scale, friction, elasticity;
    wire_text name;
    uint32_t weenie_class, item_type, behavior;
} wire_message;

/* A message with every member at its default: at rest, facing north, at scale 1. */
wire_message wire_message_default(wire_opcode opcode);

/* Whether it is a client's report that ends at its contact byte. */
bool wire_message_lacks_only_padding(const message *decoded);

/* False, leaving `out` alone, when `decoded` is malformed or is none of the messages above. Bytes
 * left over after a whole message do not matter, and nor does a report's last padding. */
bool wire_message_read(const message *decoded, wire_message *out);

/* Writes a whole message, opcodes included. The flag words say which members are sent, and a Jump
 * whose position has cell 0 goes without one. False when the writer is full, or a flag asks for a
 * field that has no member. */
bool wire_message_write(const catalogue *layouts, const wire_message *source, byte_writer *out);

/* The flags that send just the members which differ from their defaults. */
uint32_t wire_raw_motion_flags(const wire_motion *motion);
uint32_t wire_interpreted_motion_flags(const wire_motion *motion);
/* Likewise from position, contact, velocity and placement. */
uint32_t wire_position_flags(const wire_message *update);
