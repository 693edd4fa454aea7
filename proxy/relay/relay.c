#include "proxy/relay/relay.h"

#include <event2/event.h>
#include <inttypes.h>
#include <stdlib.h>

#include "proxy/base/memory.h"
#include "proxy/os/clock.h"
#include "proxy/os/process.h"
#include "proxy/os/socket.h"
#include "proxy/relay/addressing.h"
#include "proxy/relay/clients.h"
#include "proxy/relay/outbox.h"
#include "proxy/relay/refusals.h"
#include "proxy/relay/silence.h"

enum {
    RECEIVE_BATCH = OS_UDP_BATCH_LIMIT,
    /* Every client's datagrams come through the listeners, so those are read for longer. */
    LISTENER_BATCHES = 4,
    /* A round that begins later than this after the last had to wait for its datagram. */
    LULL_MICROSECONDS = 8,
    CHORE_MICROSECONDS = 100000,
    /* A backlog that is still there after this many rounds is a flood, not the end of a session. */
    FINAL_ROUNDS = 64,
};

/* A client's own socket towards the server. */
struct upstream {
    relay *owner;
    client *user;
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
    client_table clients;
    impairment *link; /* NULL for a perfect one */
    silence server_silence;
    refusals refused;
    uint64_t displaced;  /* clients that gave way to newcomers */
    uint64_t overflowed; /* datagrams that the system dropped at sockets now closed */
    int64_t lull_began;  /* when the last round ended, or INT64_MAX if that was a busy one */
    bool stopping;
    const tap *out;
    outbox outgoing;
    uint8_t room[RECEIVE_BATCH * DATAGRAM_SIZE_LIMIT];
};

static void refuse(relay *self, refusal kind, const endpoint *sender, const char *detail) {
    refusals_note(&self->refused, kind, sender, detail, self->out);
}

static endpoint server_port(const relay *self, unsigned port_offset) {
    endpoint server = self->settings.server;
    server.port = (uint16_t)(server.port + port_offset);
    return server;
}

static const endpoint *sender_of(const relay *self, const passage *moving) {
    return moving->way == TO_SERVER ? &moving->client : &self->settings.server;
}

/* Forwarding */

static void show(relay *self, const passage *moving) {
    endpoint client_end = moving->client;
    endpoint server_end = server_port(self, moving->port_offset);
    if (client_end.version != server_end.version) { /* a recorded frame has one version of IP */
        client_end = os_address_as_ipv6(&client_end);
        server_end = os_address_as_ipv6(&server_end);
    }
    datagram seen = {.source = moving->way == TO_SERVER ? client_end : server_end,
                     .destination = moving->way == TO_SERVER ? server_end : client_end,
                     .bytes = moving->bytes,
                     .size = moving->size};
    self->out->accept(self->out->context, &seen);
}

static void on_send_refused(void *context, const delivery *refused) {
    relay *self = context;
    refuse(self, REFUSED_BY_SYSTEM, sender_of(self, &refused->moving), os_socket_error());
}

/* Datagrams are shown once they have left, so that showing delays none. */
static void send_outgoing(relay *self) {
    outbox_send(&self->outgoing, on_send_refused, self);
    for (size_t i = 0; i < self->outgoing.count; i++) {
        const passage *moving = &self->outgoing.waiting[i].moving;
        bool shown_before_the_link = self->link && moving->way == TO_SERVER;
        if (!shown_before_the_link) {
            show(self, moving);
        }
    }
    outbox_clear(&self->outgoing);
}

static void deliver(relay *self, const client *who, const passage *moving) {
    delivery next = {.moving = *moving};
    if (moving->way == TO_SERVER) {
        next.socket = who->upstream->socket;
        next.to = server_port(self, moving->port_offset);
    } else {
        next.socket = self->listeners[moving->port_offset];
        next.from = who->reached_us_at;
        next.to = who->address;
    }
    while (!outbox_add(&self->outgoing, &next)) {
        send_outgoing(self);
    }
}

static void release_until(relay *self, int64_t time) {
    for (const passage *due; (due = impairment_release(self->link, time));) {
        const client *who = client_table_find(&self->clients, &due->client);
        if (who) {
            deliver(self, who, due);
        }
    }
}

static void release_and_rearm(relay *self) {
    int64_t now = os_monotonic_microseconds();
    release_until(self, now);
    int64_t due = impairment_next_due(self->link);
    if (due != INT64_MAX) {
        struct timeval wait = {.tv_sec = (long)((due - now) / MICROSECONDS_PER_SECOND),
                               .tv_usec = (int)((due - now) % MICROSECONDS_PER_SECOND)};
        event_base_update_cache_time(self->loop);
        event_add(self->release_due, &wait);
    }
}

static void on_release_due(evutil_socket_t unused, short what, void *context) {
    (void)unused;
    (void)what;
    release_and_rearm(context);
}

static void forward(relay *self, const client *who, const passage *moving, int64_t now) {
    if (!self->link) {
        deliver(self, who, moving);
        return;
    }
    if (moving->way == TO_SERVER) {
        show(self, moving);
    }
    if (!impairment_hold(self->link, moving, now)) {
        refuse(self, REFUSED_LINK_FULL, sender_of(self, moving), NULL);
    }
    release_and_rearm(self);
}

static void take_from_server(relay *self, client *who, const datagram *received, int64_t now) {
    const endpoint *server = &self->settings.server;
    if (!addressing_in_pair(server, &received->source)) {
        refuse(self, REFUSED_STRANGER, &received->source, NULL);
        return;
    }
    unsigned port_offset = (unsigned)(received->source.port - server->port);
    forward(self, who,
            &(passage){who->address, TO_CLIENT, port_offset, received->bytes, received->size}, now);
    who->answers++;
    who->last_active = now;
    if (silence_note_answer(&self->server_silence)) {
        tap_tell(self->out, "the server at %s answers again", endpoint_format(server).text);
    }
}

/* After a lull a datagram most likely comes alone, and asking for a second would only delay it. If
 * there are more, the next round begins at once and takes them. */
static size_t worth_asking_for(const relay *self, int64_t now) {
    return now - LULL_MICROSECONDS > self->lull_began ? 1 : RECEIVE_BATCH;
}

static void on_upstream_readable(evutil_socket_t socket, short what, void *context) {
    (void)what;
    const upstream *through = context;
    datagram received[RECEIVE_BATCH];
    relay *self = through->owner;
    int64_t now = os_monotonic_microseconds();
    size_t count = os_udp_receive(socket, received, worth_asking_for(self, now), self->room);
    for (size_t i = 0; i < count; i++) {
        take_from_server(self, through->user, &received[i], now);
    }
}

/* Clients coming and going */

static struct event *watch(relay *self, os_socket socket, event_callback_fn call, void *context) {
    struct event *readable =
        event_new(self->loop, (evutil_socket_t)socket, EV_READ | EV_PERSIST, call, context);
    if (readable && event_add(readable, NULL) != 0) {
        event_free(readable);
        return NULL;
    }
    return readable;
}

static void unwatch(struct event *watched) {
    if (watched) {
        event_free(watched);
    }
}

static void forget(relay *self, client *who) {
    send_outgoing(self); /* while the client's socket is still open */
    upstream *through = who->upstream;
    if (through->socket != OS_NO_SOCKET) {
        self->overflowed += os_udp_overflowed(through->socket);
    }
    unwatch(through->readable);
    os_socket_close(through->socket);
    free(through);
    client_table_remove(&self->clients, who);
}

static client *connect_client(relay *self, const endpoint *address, int64_t now) {
    failure why = {"libevent cannot watch it"};
    client *who = client_table_add(&self->clients, address, now);
    upstream *through = who->upstream = memory_new(1, sizeof *through);
    *through = (upstream){.owner = self,
                          .user = who,
                          .socket = addressing_open_towards(&self->settings.server, &why)};
    if (through->socket != OS_NO_SOCKET) {
        through->readable = watch(self, through->socket, on_upstream_readable, through);
    }
    if (!through->readable) {
        forget(self, who);
        refuse(self, REFUSED_NO_SOCKET, address, why.text);
        return NULL;
    }
    return who;
}

static bool make_room(relay *self, int64_t now) {
    client *expendable = client_table_most_expendable(&self->clients, now);
    if (!expendable) {
        return false;
    }
    forget(self, expendable);
    if (self->displaced++ == 0) {
        tap_tell(self->out,
                 "the limit of %d clients is reached: those with no session give way to new ones",
                 CLIENT_LIMIT);
    }
    return true;
}

static client *admit(relay *self, const endpoint *address, int64_t now) {
    if (!allow_list_admits(&self->settings.allowed, address)) {
        refuse(self, REFUSED_NOT_ALLOWED, address, NULL);
    } else if (addressing_would_loop(&self->settings, address)) {
        refuse(self, REFUSED_LOOP, address, NULL);
    } else if (self->clients.count == CLIENT_LIMIT && !make_room(self, now)) {
        refuse(self, REFUSED_TABLE_FULL, address, NULL);
    } else {
        return connect_client(self, address, now);
    }
    return NULL;
}

static void take_from_client(relay *self, unsigned port_offset, const datagram *received,
                             int64_t now) {
    client *who = client_table_find(&self->clients, &received->source);
    if (!who && !(who = admit(self, &received->source, now))) {
        return;
    }
    who->reached_us_at = received->destination;
    forward(self, who,
            &(passage){who->address, TO_SERVER, port_offset, received->bytes, received->size}, now);
    who->sent++;
    who->last_active = now;
    silence_note_sent(&self->server_silence, who->answers == 0, now);
}

static void on_listener_readable(evutil_socket_t socket, short what, void *context) {
    (void)what;
    relay *self = context;
    datagram received[RECEIVE_BATCH];
    size_t count = RECEIVE_BATCH;
    for (int batch = 0; batch < LISTENER_BATCHES && count == RECEIVE_BATCH; batch++) {
        int64_t now = os_monotonic_microseconds();
        count = os_udp_receive(socket, received, worth_asking_for(self, now), self->room);
        for (size_t i = 0; i < count; i++) {
            take_from_client(self, socket == self->listeners[1], &received[i], now);
        }
    }
}

/* The loop */

static void on_chores_due(evutil_socket_t unused, short what, void *context) {
    (void)unused;
    (void)what;
    relay *self = context;
    int64_t now = os_monotonic_microseconds();
    for (size_t i = self->clients.count; i-- > 0;) {
        if (client_has_expired(self->clients.sorted[i], now)) {
            forget(self, self->clients.sorted[i]);
        }
    }
    if (silence_declare(&self->server_silence, now)) {
        tap_tell(self->out, "the server at %s does not answer; is it running, and on that port?",
                 endpoint_format(&self->settings.server).text);
    }
    self->stopping = !self->out->wants_more(self->out->context);
}

/* Reads every socket that is ready, and then sends. False if the sockets cannot be waited on. */
static bool run_round(relay *self, int flags) {
    bool waited = event_base_loop(self->loop, EVLOOP_ONCE | flags) == 0;
    bool busy = self->outgoing.count > 1;
    send_outgoing(self);
    self->lull_began = busy ? INT64_MAX : os_monotonic_microseconds();
    return waited;
}

/* What has reached the relay is still passed on, so that the recording and the peers agree. */
static void pass_on_the_rest(relay *self) {
    event_del(self->chores_due);
    for (int round = 0; round < FINAL_ROUNDS; round++) {
        run_round(self, EVLOOP_NONBLOCK);
    }
    if (self->link) {
        release_until(self, INT64_MAX);
        send_outgoing(self);
    }
}

static void forget_all(relay *self) {
    while (self->clients.count > 0) {
        forget(self, self->clients.sorted[self->clients.count - 1]);
    }
}

static void sum_up(relay *self) {
    refusals_sum_up(&self->refused, self->out);
    uint64_t overflowed = self->overflowed + os_udp_overflowed(self->listeners[0]) +
                          os_udp_overflowed(self->listeners[1]);
    if (overflowed > 0) {
        tap_tell(self->out, "%" PRIu64 " not forwarded: they came faster than they could be read",
                 overflowed);
    }
    if (self->displaced > 0) {
        tap_tell(self->out, "%" PRIu64 " clients with no session gave way", self->displaced);
    }
    if (self->link && self->settings.link.loss > 0) {
        tap_tell(self->out, "%" PRIu64 " lost on purpose, by --loss", impairment_lost(self->link));
    }
}

static bool run(void *context, const tap *out, failure *why) {
    relay *self = context;
    self->out = out;
    os_thread_set_pace(OS_THREAD_PROMPT);
    struct timeval interval = {.tv_usec = CHORE_MICROSECONDS};
    bool working = event_add(self->chores_due, &interval) == 0;
    while (working && !self->stopping) {
        working = run_round(self, 0);
    }
    if (!working) {
        return fail(why, "the proxy cannot wait for datagrams: %s", os_socket_error());
    }
    pass_on_the_rest(self);
    forget_all(self);
    sum_up(self);
    return true;
}

live_source relay_source(relay *self) {
    return (live_source){run, self};
}

/* Precise timers cost a system call each round, so only an impaired link has them. */
static struct event_base *create_loop(bool precise) {
    struct event_config *config = event_config_new();
    if (!config) {
        return NULL;
    }
    event_config_set_flag(config,
                          EVENT_BASE_FLAG_NOLOCK | (precise ? EVENT_BASE_FLAG_PRECISE_TIMER : 0));
    struct event_base *loop = event_base_new_with_config(config);
    event_config_free(config);
    return loop;
}

static bool create_events(relay *self, failure *why) {
    self->loop = create_loop(self->link != NULL);
    if (self->loop) {
        self->chores_due = event_new(self->loop, -1, EV_PERSIST, on_chores_due, self);
        self->release_due = event_new(self->loop, -1, 0, on_release_due, self);
        for (size_t i = 0; i < GAME_PORTS; i++) {
            self->listener_readable[i] =
                watch(self, self->listeners[i], on_listener_readable, self);
        }
    }
    return (self->chores_due && self->release_due && self->listener_readable[0] &&
            self->listener_readable[1]) ||
           fail(why, "cannot start libevent: %s", os_socket_error());
}

relay *relay_create(const relay_settings *settings, failure *why) {
    if (!addressing_check(settings, why)) {
        return NULL;
    }
    os_raise_open_file_limit();
    relay *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->link = impairment_create(&settings->link);
    /* Checked again, now that a port left to the system is known. */
    if (!os_udp_open_pair(&self->settings.listen, self->listeners, why) ||
        !addressing_check(&self->settings, why) || !create_events(self, why)) {
        relay_destroy(self);
        return NULL;
    }
    return self;
}

void relay_destroy(relay *self) {
    if (!self) {
        return;
    }
    forget_all(self);
    unwatch(self->chores_due);
    unwatch(self->release_due);
    for (size_t i = 0; i < GAME_PORTS; i++) {
        unwatch(self->listener_readable[i]);
        os_socket_close(self->listeners[i]);
    }
    if (self->loop) {
        event_base_free(self->loop);
    }
    impairment_destroy(self->link);
    free(self);
}

const relay_settings *relay_settings_of(const relay *self) {
    return &self->settings;
}
