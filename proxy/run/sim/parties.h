/* Private to proxy/run/sim: a simulation's two parties and the link between them, whatever carries
 * their datagrams and whichever clock they run on. */
#pragma once

#include "proxy/run/sim/simulation.h"
#include "proxy/support/os/socket.h"
#include "proxy/traffic/record/redactor.h"

/* Microseconds between frames. Physics waits for a whole tick, so it runs on every fourth. */
enum { PARTIES_FRAME = 8500 };

/* The client's socket, and then the server's two. */
enum { PARTIES_CLIENT, PARTIES_LOGIN_PORT, PARTIES_SECOND_PORT, PARTIES_SOCKETS };

struct simulation {
    simulation_settings settings;
    sim_client *client; /* or NULL */
    host *server;       /* or NULL */
    sim_server games;
    endpoint client_address;
    endpoint client_target; /* the login port that the client talks to */
    endpoint server_address;
    os_socket sockets[PARTIES_SOCKETS];

    impairment *link;     /* or NULL */
    datagram_sink onward; /* takes the client's datagrams once they have crossed the link */

    int64_t began, now; /* Unix time in microseconds, running as a monotonic clock does */
    int64_t frame_due;
    uint64_t datagrams;
    redactor secrets;
};

void parties_add_client(simulation *self, endpoint local, endpoint server, datagram_sink onward);
void parties_add_server(simulation *self, endpoint local, datagram_sink sink);

/* A datagram has reached the far end of the client's link, or the server. */
void parties_to_client(simulation *self, const datagram *in);
void parties_to_server(simulation *self, const datagram *in);

/* Does all that is due by `self->now`, and returns when the next thing will be. */
int64_t parties_run(simulation *self);

/* Whether the client has finished; or, with no client, whether the user has asked to stop. */
bool parties_are_done(const simulation *self);

/* False if the client failed, or a game file that it needed is damaged. */
bool parties_verdict(const simulation *self, failure *why);
