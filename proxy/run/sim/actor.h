/* A simulated player: a body worked by a scenario, with the retail model's reports of it. A planted
 * fault changes the body's travel or those reports. */
#pragma once

#include "proxy/game/retail/retail.h"
#include "proxy/run/sim/fault.h"
#include "proxy/run/sim/scenario.h"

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
    void (*hear)(void *context, const client_report *report);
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
    retail_client client;
} actor;

actor actor_make(const actor_role *role, position start, actor_listener listener);

/* Draws one of the client's frames, `seconds` into play: physics, then keys, then reports. */
void actor_frame(actor *self, double seconds);

/* The server has put the player somewhere else. It keeps its heading. */
void actor_force(actor *self, position place);
