/* What comes to the listening ports, and which senders are let in. */
#include "proxy/support/os/clock.h"
#include "proxy/traffic/relay/state.h"

/* Every client's datagrams come through the listeners, so those are read for longer. */
enum { LISTENER_BATCHES = 4 };

static bool make_room(relay *self, int64_t now) {
    relay_client *expendable = client_table_most_expendable(&self->clients, now);
    if (!expendable) {
        return false;
    }
    relay_forget_client(self, expendable);
    if (self->displaced++ == 0) {
        tap_tell(self->out,
                 "the limit of %d clients is reached: those with no session give way to new ones",
                 CLIENT_LIMIT);
    }
    return true;
}

static relay_client *admit(relay *self, const endpoint *address, int64_t now) {
    if (!allow_list_admits(&self->settings.allowed, address)) {
        relay_refuse(self, REFUSED_NOT_ALLOWED, address, NULL);
    } else if (addressing_would_loop(&self->settings, address)) {
        relay_refuse(self, REFUSED_LOOP, address, NULL);
    } else if (self->clients.count == CLIENT_LIMIT && !make_room(self, now)) {
        relay_refuse(self, REFUSED_TABLE_FULL, address, NULL);
    } else {
        return relay_connect_client(self, address, now);
    }
    return NULL;
}

static void take_from_client(relay *self, unsigned port_offset, const datagram *received,
                             int64_t now) {
    relay_client *who = client_table_find(&self->clients, &received->source);
    if (!who && !(who = admit(self, &received->source, now))) {
        return;
    }
    who->reached_us_at = received->destination;
    relay_forward(self, who,
                  &(passage){who->address, TO_SERVER, port_offset, received->bytes, received->size},
                  now);
    who->sent++;
    who->last_active = now;
    silence_note_sent(&self->server_silence, who->answers == 0, now);
}

void relay_on_listener_readable(evutil_socket_t socket, short what, void *context) {
    (void)what;
    relay *self = context;
    datagram received[RECEIVE_BATCH];
    size_t count = RECEIVE_BATCH;
    for (int batch = 0; batch < LISTENER_BATCHES && count == RECEIVE_BATCH; batch++) {
        int64_t now = os_monotonic_microseconds();
        count = os_udp_receive(socket, received, relay_worth_asking_for(self, now), self->room);
        for (size_t i = 0; i < count; i++) {
            take_from_client(self, socket == self->listeners[1], &received[i], now);
        }
    }
}
