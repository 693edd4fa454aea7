/* Inside proxy/traffic/relay: what its parts share. A datagram comes in by from_client.c or
 * from_server.c and leaves by sending.c. relay.c runs the loop. */
#pragma once

#include <event2/event.h>

#include "proxy/traffic/relay/addressing.h"
#include "proxy/traffic/relay/clients.h"
#include "proxy/traffic/relay/outbox.h"
#include "proxy/traffic/relay/refusals.h"
#include "proxy/traffic/relay/silence.h"

enum {
    RECEIVE_BATCH = OS_UDP_BATCH_LIMIT,
    /* A round that begins later than this after the last had to wait for its datagram. */
    LULL_MICROSECONDS = 8,
};

/* A client's own socket towards the server. */
struct relay_upstream {
    relay *owner;
    relay_client *user;
    os_socket socket;
    struct event *readable;
};

struct relay {
    relay_settings settings;
    os_socket listeners[GAME_PORTS];
    struct event_base *loop;
    struct event *listener_readable[GAME_PORTS];
    struct event *chores_due;
    struct event *release_due;
    relay_editor editor;
    relay_outlet edited;
    client_table clients;
    impairment *link; /* NULL for a perfect one */
    silence server_silence;
    refusals refused;
    uint64_t told_referral; /* the cookie of the last one */
    uint64_t displaced;     /* clients that gave way to newcomers */
    uint64_t overflowed;    /* datagrams that the system dropped at sockets now closed */
    int64_t lull_began;     /* when the last round ended, or INT64_MAX if that was a busy one */
    bool stopping;
    const tap *out;
    outbox outgoing;
    uint8_t room[RECEIVE_BATCH * DATAGRAM_SIZE_LIMIT];
};

static inline void relay_refuse(relay *self, refusal kind, const endpoint *sender,
                                const char *detail) {
    refusals_note(&self->refused, kind, sender, detail, self->out);
}

/* After a lull a datagram most likely comes alone, and asking for a second would only delay it. If
 * there are more, the next round begins at once and takes them. */
static inline size_t relay_worth_asking_for(const relay *self, int64_t now) {
    return now - LULL_MICROSECONDS > self->lull_began ? 1 : RECEIVE_BATCH;
}

static inline struct event *relay_watch(relay *self, os_socket socket, event_callback_fn call,
                                        void *context) {
    struct event *readable =
        event_new(self->loop, (evutil_socket_t)socket, EV_READ | EV_PERSIST, call, context);
    if (readable && event_add(readable, NULL) != 0) {
        event_free(readable);
        return NULL;
    }
    return readable;
}

static inline void relay_unwatch(struct event *watched) {
    if (watched) {
        event_free(watched);
    }
}

/* sending.c */

/* Gives a datagram to the editor, or else puts it in the outbox or on the impaired link. */
void relay_forward(relay *self, const relay_client *who, const passage *moving, int64_t now);
void relay_send_outgoing(relay *self);

/* Moves what the impaired link has due by `time` to the outbox. */
void relay_release_until(relay *self, int64_t time);
void relay_on_release_due(evutil_socket_t unused, short what, void *context);

/* from_client.c */

void relay_on_listener_readable(evutil_socket_t socket, short what, void *context);

/* from_server.c */

/* Adds a client, with its own socket towards the server. NULL if there is none to be had. */
relay_client *relay_connect_client(relay *self, const endpoint *address, int64_t now);
void relay_forget_client(relay *self, relay_client *who);
