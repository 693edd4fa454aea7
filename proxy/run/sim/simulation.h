/* Runs a setup's client, its server or both:
 *
 *     client -- recorder -- impaired link -- (sockets, or nothing) -- server
 *
 * Over sockets it runs in real time. Without them it runs on a virtual clock, as fast as it can,
 * and the same settings always give the same bytes. */
#pragma once

#include "proxy/run/sim/sim_setup.h"
#include "proxy/traffic/record/recorder.h"
#include "proxy/traffic/relay/impairment.h"

typedef struct simulation_settings {
    const sim_setup *setup;
    impairment_settings link; /* at the client's end */
    recorder *recorder;       /* of the client's datagrams, without its password; may be NULL */
} simulation_settings;

typedef struct simulation_summary {
    int64_t duration;   /* microseconds */
    uint64_t datagrams; /* that the client sent and received; with no client, the server */
    uint64_t messages;  /* likewise */
    uint64_t lost;      /* on purpose */
    uint64_t resent;    /* by whichever sides ran here */
    uint64_t rejected;  /* likewise: malformed, or with a wrong checksum */
} simulation_summary;

typedef struct simulation simulation;

/* It borrows what the settings point to. */
simulation *simulation_create(const simulation_settings *settings);
void simulation_destroy(simulation *self); /* accepts NULL */

/* Adds the server, on a pair of sockets. Port 0 asks for a free pair, which is written back. */
bool simulation_listen(simulation *self, endpoint *local, failure *why);

/* Adds the client, on a socket. It will log in at `server`, and hears no other host. */
bool simulation_connect(simulation *self, endpoint server, failure *why);

/* Runs what was added until the client is done, or the user asks to stop. A server by itself also
 * stops after `longest` microseconds, unless that is 0. */
bool simulation_run(simulation *self, int64_t longest, failure *why);

/* Runs both sides with no sockets. Nothing may have been added. */
bool simulation_run_virtual(simulation *self, failure *why);

simulation_summary simulation_summarize(const simulation *self);
