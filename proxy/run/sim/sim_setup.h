/* From what a user asks of a simulation to the settings of its client and server. */
#pragma once

#include "proxy/game/script/script_world.h"
#include "proxy/run/sim/client.h"
#include "proxy/run/sim/server.h"

/* The kinds of finding, as an option's choices. */
#define SIM_FAULT_NAMES                                                                            \
    "undeclared-sidestep|airborne-drift|blocked|speed-mismatch|snap-back|cadence|sequence|"        \
    "raw-state|contact|wrong-cell|jump-launch|relay-mismatch|missing-relay"

/* The account, and its password, unless the user gives others. */
#define SIM_CREDENTIAL "simulated"

/* All zeros asks for the tour, with no fault, on level ground. */
typedef struct sim_setup_request {
    const char *scenario;    /* one of SCENARIO_NAMES */
    const char *script_path; /* a script to play instead */
    const char *dat_folder;
    const char *fault; /* a finding's kind */
    const char *start; /* "CELL,X,Y[,Z[,HEADING]]" */
    double duration;   /* seconds; 0 for the scenario's own */
    uint64_t seed;
} sim_setup_request;

/* The two settings borrow from the rest, so a setup must stay where it was opened. Their addresses
 * are left for the caller. */
typedef struct sim_setup {
    sim_client_settings client;
    sim_server_settings server;
    catalogue *layouts;
    script_world game;
    scenario_plan scripted; /* if a script is played */
} sim_setup;

/* On failure there is nothing to close. */
bool sim_setup_open(sim_setup *self, const sim_setup_request *request, failure *why);
void sim_setup_close(sim_setup *self);
