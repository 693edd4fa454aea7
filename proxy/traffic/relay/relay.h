/* Forwards the game's two UDP ports between any number of clients and one server:
 *
 *     client --> listen port + k --> that client's own socket --> server port + k     (k is 0 or 1)
 *
 * and back the same way. Without an editor it changes no datagram. It never waits for anything. */
#pragma once

#include "proxy/support/base/tap.h"
#include "proxy/support/base/text.h"
#include "proxy/traffic/relay/allow_list.h"
#include "proxy/traffic/relay/impairment.h"

/* Where an editor puts datagrams, which may be of its own making, and says what it changed. */
typedef struct relay_outlet {
    void (*send)(void *context, const datagram *edited);
    void (*mark)(void *context, const char *note);
    void *context;
} relay_outlet;

/* Is given each datagram in place of its being forwarded, between the client's address and the
 * server's. Times are microseconds on a steady clock. A zeroed one is switched off. */
typedef struct relay_editor {
    void (*take)(void *context, const datagram *seen, int64_t now, const relay_outlet *out);
    void (*tick)(void *context, int64_t now, const relay_outlet *out);
    /* Sends what it still holds, and adds lines for the user. */
    void (*finish)(void *context, const relay_outlet *out, text *summary);
    void *context;
} relay_editor;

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

/* Call before the relay runs. */
void relay_set_editor(relay *self, relay_editor editor);

/* With the port that was picked: `listen` is where clients log in. */
const relay_settings *relay_settings_of(const relay *self);

/* The tap gets each datagram as the client's side of the impaired link has it, between the client's
 * address and the real server's. */
live_source relay_source(relay *self);
