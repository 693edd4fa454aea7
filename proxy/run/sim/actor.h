/* A simulated player: a body worked by a scenario, which reports as the retail client does.
 *
 *     MoveToState         on entering, on each key event, and when a jump begins to charge
 *     Jump                when the jump key is let go
 *     AutonomousPosition  only on walkable ground: at once in a new cell, on a new plane or after a
 *                         forced position; otherwise after a second's silence, if it has moved
 *
 * It can be made to go wrong in each of the ways that a comparison names. */
#pragma once

#include "proxy/analysis/findings/finding.h"
#include "proxy/run/sim/scenario.h"

typedef enum actor_report_kind { ACTOR_KEYS, ACTOR_POSITION, ACTOR_JUMP } actor_report_kind;

/* What a client tells the server of its own movement. */
typedef struct actor_report {
    actor_report_kind kind;
    position place;
    bool on_ground;
    motion_raw keys; /* ACTOR_KEYS */
    bool long_jump;  /* ACTOR_KEYS */
    float power;     /* ACTOR_JUMP */
    vec3 velocity;   /* ACTOR_JUMP, in body axes */
} actor_report;

typedef struct planted_fault {
    bool is_planted;
    finding_kind kind;
    double from; /* seconds into play */
} planted_fault;

static inline bool fault_is_active(planted_fault fault, finding_kind kind, double seconds) {
    return fault.is_planted && fault.kind == kind && seconds >= fault.from;
}

/* Everything about a player but where it starts. */
typedef struct actor_role {
    body_def def;
    world_map *world; /* NULL for level ground through the start */
    unsigned jump_skill;
    float burden;
    const scenario_plan *plan;
    uint64_t seed;
    planted_fault fault;
} actor_role;

typedef struct actor_listener {
    void (*hear)(void *context, const actor_report *report);
    void *context;
} actor_listener;

typedef struct actor {
    actor_role role;
    actor_listener listener;
    body body;
    body_surroundings around;
    scenario_run playing;
    double seconds; /* of play so far */

    bool has_reported;
    double reported_at;
    position reported_place; /* by the last AutonomousPosition; at first, the start */
    plane reported_ground;
    bool owes_report;
} actor;

actor actor_make(const actor_role *role, position start, actor_listener listener);

/* Draws one of the client's frames, `seconds` into play: physics, then keys, then reports. */
void actor_frame(actor *self, double seconds);

/* The server has put the player somewhere else. It keeps its heading. */
void actor_force(actor *self, position place);
