/* Sends datagrams on, through the impaired link if there is one, and shows them to the tap. */
#include "proxy/support/os/clock.h"
#include "proxy/traffic/relay/state.h"

static endpoint server_port(const relay *self, unsigned port_offset) {
    endpoint server = self->settings.server;
    server.port = (uint16_t)(server.port + port_offset);
    return server;
}

static const endpoint *sender_of(const relay *self, const passage *moving) {
    return moving->way == TO_SERVER ? &moving->client : &self->settings.server;
}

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

static void on_send_refused(void *context, const outbox_delivery *refused) {
    relay *self = context;
    relay_refuse(self, REFUSED_BY_SYSTEM, sender_of(self, &refused->moving), os_socket_error());
}

/* Datagrams are shown once they have left, so that showing delays none. */
void relay_send_outgoing(relay *self) {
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

static void deliver(relay *self, const relay_client *who, const passage *moving) {
    outbox_delivery next = {.moving = *moving};
    if (moving->way == TO_SERVER) {
        next.socket = who->upstream->socket;
        next.to = server_port(self, moving->port_offset);
    } else {
        next.socket = self->listeners[moving->port_offset];
        next.from = who->reached_us_at;
        next.to = who->address;
    }
    while (!outbox_add(&self->outgoing, &next)) {
        relay_send_outgoing(self);
    }
}

void relay_release_until(relay *self, int64_t time) {
    for (const passage *due; (due = impairment_release(self->link, time));) {
        const relay_client *who = client_table_find(&self->clients, &due->client);
        if (who) {
            deliver(self, who, due);
        }
    }
}

static void release_and_rearm(relay *self) {
    int64_t now = os_monotonic_microseconds();
    relay_release_until(self, now);
    int64_t due = impairment_next_due(self->link);
    if (due != INT64_MAX) {
        struct timeval wait = {.tv_sec = (long)((due - now) / MICROSECONDS_PER_SECOND),
                               .tv_usec = (int)((due - now) % MICROSECONDS_PER_SECOND)};
        event_base_update_cache_time(self->loop);
        event_add(self->release_due, &wait);
    }
}

void relay_on_release_due(evutil_socket_t unused, short what, void *context) {
    (void)unused;
    (void)what;
    release_and_rearm(context);
}

static void pass_on(relay *self, const relay_client *who, const passage *moving, int64_t now) {
    if (!self->link) {
        deliver(self, who, moving);
        return;
    }
    if (moving->way == TO_SERVER) {
        show(self, moving);
    }
    if (!impairment_hold(self->link, moving, now)) {
        relay_refuse(self, REFUSED_LINK_FULL, sender_of(self, moving), NULL);
    }
    release_and_rearm(self);
}

static void send_edited(void *context, const datagram *edited) {
    relay *self = context;
    bool is_answer = addressing_in_pair(&self->settings.server, &edited->source);
    const endpoint *server = is_answer ? &edited->source : &edited->destination;
    passage moving = {
        is_answer ? edited->destination : edited->source, is_answer ? TO_CLIENT : TO_SERVER,
        (unsigned)(server->port - self->settings.server.port), edited->bytes, edited->size};
    const relay_client *who = client_table_find(&self->clients, &moving.client);
    if (who) {
        pass_on(self, who, &moving, os_monotonic_microseconds());
    }
}

/* What is waiting to leave is shown first, so that the marker comes just before its datagram. */
static void mark_edit(void *context, const char *note) {
    relay *self = context;
    relay_send_outgoing(self);
    self->out->mark(self->out->context, note);
}

void relay_set_editor(relay *self, relay_editor editor) {
    self->editor = editor;
    self->edited = (relay_outlet){send_edited, mark_edit, self};
}

void relay_forward(relay *self, const relay_client *who, const passage *moving, int64_t now) {
    if (!self->editor.take) {
        pass_on(self, who, moving, now);
        return;
    }
    endpoint server = server_port(self, moving->port_offset);
    datagram seen = {.source = moving->way == TO_SERVER ? moving->client : server,
                     .destination = moving->way == TO_SERVER ? server : moving->client,
                     .bytes = moving->bytes,
                     .size = moving->size};
    self->editor.take(self->editor.context, &seen, now, &self->edited);
}
