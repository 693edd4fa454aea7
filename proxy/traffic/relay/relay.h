/* Forwards the game's two UDP ports between any number of clients and one server:
 *
 *     client --> listen port + k --> that client's own socket --> server port + k     (k is 0 or 1)
 *
 * and back the same way. It changes no datagram, and never waits for anything. */
#pragma once

#include "proxy/support/base/tap.h"
#include "proxy/traffic/relay/allow_list.h"
#include "proxy/traffic/relay/impairment.h"

typedef struct relay_settings {
    endpoint listen; /* port 0 asks for a free pair */
    endpoint server;
    allow_list allowed; /* must name something when `listen` is not a loopback address */
    impairment_settings link;
} relay_settings;

typedef struct relay relay;

/* Binds both ports. Refuses a server that is the relay itself. */
relay *relay_create(const relay_settings *settings, failure *why);
void relay_destroy(relay *self);

/* With the port that was picked: `listen` is where clients log in. */
const relay_settings *relay_settings_of(const relay *self);

/* The tap gets each datagram as the client's side of the impaired link has it, between the client's
 * address and the real server's. */
live_source relay_source(relay *self);
