/* A scripted client. It logs in on the server's two ports, enters the world with the account's
 * first character, plays its role for a while, and logs off. It has no socket and reads no clock.
 */
#pragma once

#include "protocol/codec/message.h"
#include "protocol/connection/channel.h"
#include "proxy/run/sim/actor.h"
#include "proxy/run/sim/sink.h"

typedef struct sim_client_settings {
    const char *account; /* in Windows-1252, as is the password */
    const char *password;
    actor_role role;
    double duration; /* seconds of play */
    endpoint local;
    endpoint server; /* its login port */
} sim_client_settings;

typedef enum sim_client_stage {
    SIM_CLIENT_CONNECTING, /* until the server's first keyed datagram */
    SIM_CLIENT_ENTERING,   /* until its own body is created */
    SIM_CLIENT_PLAYING,
    SIM_CLIENT_LEAVING,
    SIM_CLIENT_DONE,
    SIM_CLIENT_FAILED,
} sim_client_stage;

typedef struct sim_client sim_client;

/* It borrows what the arguments point to. Times are microseconds on any one clock. */
sim_client *sim_client_create(const sim_client_settings *settings, const catalogue *layouts,
                              datagram_sink sink, int64_t now);
void sim_client_destroy(sim_client *self); /* accepts NULL */

void sim_client_receive(sim_client *self, const datagram *in, int64_t now);

/* One frame: moves the player, and sends all that is due. */
void sim_client_run(sim_client *self, int64_t now);

/* Logs off now, without finishing its role. */
void sim_client_leave(sim_client *self, int64_t now);

sim_client_stage sim_client_stage_of(const sim_client *self);

/* Why, once the stage is SIM_CLIENT_FAILED. */
const char *sim_client_problem(const sim_client *self);

channel_counts sim_client_counts(const sim_client *self);
