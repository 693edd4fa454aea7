/* ACE's answers: given this message of a client, what is relayed.
 *
 *     MoveToState         UpdateMotion; then the position, but to others at most once a second
 *     AutonomousPosition  the position
 *     Jump                a blank UpdateMotion, then VectorUpdate */
#pragma once

#include "proxy/game/wire/reading.h"

/* What the server keeps of one player. */
typedef struct ace_player {
    uint32_t id;
    float run_rate;
    wire_sequences sequences;
    position place;
    double relayed_at; /* when others last had its position */
} ace_player;

typedef struct ace_answers {
    wire_message items[2];
    size_t count;
} ace_answers;

/* What the sender is told, or else what one of the others is. */
ace_answers ace_answer(ace_player *self, const client_report *report, bool to_sender, double now);

/* The body of the UpdateMotion for a MoveToState or a Jump. */
wire_movement ace_relayed_movement(const client_report *report, float run_rate);

/* That of a VectorUpdate, for a Jump of a body that was `last` there. */
vec3 ace_relayed_velocity(const client_report *jump, position last);

/* A message with nothing but the player's id and sequences. */
wire_message ace_about(const ace_player *self, wire_opcode opcode);

wire_message ace_update_position(ace_player *self, bool on_ground);
