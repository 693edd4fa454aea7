/* From what a user asks of a simulation to the settings of its client and server. */
#pragma once

#include "proxy/script/stage.h"
#include "proxy/sim/client.h"
#include "proxy/sim/server.h"

/* The kinds of finding, as an option's choices. */
#define CAST_FAULT_NAMES                                                                           \
    "undeclared-sidestep|airborne-drift|blocked|speed-mismatch|snap-back|cadence|sequence"

/* The account, and its password, unless the user gives others. */
#define CAST_CREDENTIAL "simulated"

/* All zeros asks for the tour, with no fault, on level ground. */
typedef struct cast_request {
    const char *scenario;    /* one of ROUTINE_NAMES */
    const char *script_path; /* a script to play instead */
    const char *dat_folder;
    const char *fault; /* a finding's kind */
    const char *start; /* "CELL,X,Y[,Z[,HEADING]]" */
    double duration;   /* seconds; 0 for the scenario's own */
    uint64_t seed;
} cast_request;

/* The two settings borrow from the rest, so a cast must stay where it was opened. Their addresses
 * are left for the caller. */
typedef struct cast {
    sim_client_settings client;
    sim_server_settings server;
    catalogue *layouts;
    stage stage;
    routine_plan scripted; /* if a script is played */
} cast;

/* On failure there is nothing to close. */
bool cast_open(cast *self, const cast_request *request, failure *why);
void cast_close(cast *self);
