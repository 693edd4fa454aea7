/* The messages from which a session learns about its objects. */
#pragma once

enum {
    OPCODE_PUBLIC_UPDATE_STRING = 0x02D6,
    OPCODE_POSITION_AND_MOVEMENT = 0xF619,
    OPCODE_CREATE_OBJECT = 0xF745,
    OPCODE_PLAYER_CREATE = 0xF746,
    OPCODE_UPDATE_POSITION = 0xF748,
    OPCODE_PARENT_EVENT = 0xF749,
    OPCODE_PICKUP_EVENT = 0xF74A,
    OPCODE_SET_STATE = 0xF74B,
    OPCODE_UPDATE_OBJECT = 0xF7DB,
};

/* A GameEvent's opcode, its recipient, its order number and the inner opcode. */
enum { GAME_EVENT_HEADER_SIZE = 16 };
