/* Each client's own socket towards the server, and what comes back on it. */
#include <stdlib.h>

#include "protocol/transport/packet.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/clock.h"
#include "proxy/traffic/relay/state.h"

static void tell_of_referral(relay *self, const relay_client *who, const datagram *received) {
    packet parsed;
    packet_referral sent;
    if (packet_parse_leniently(&parsed, received->bytes, received->size) != PACKET_OK ||
        !packet_read_referral(&parsed, &sent) ||
        (sent.cookie == self->told_referral && sent.cookie != 0)) {
        return;
    }
    self->told_referral = sent.cookie;
    endpoint next = {.port = sent.port, .version = 4};
    memcpy(next.address, sent.address, sizeof sent.address);
    if (next.port != self->settings.listen.port ||
        !os_address_same_host(&next, &who->reached_us_at)) {
        tap_tell(self->out,
                 "a Referral leads the client at %s past the proxy, to %s: what it does there is "
                 "not seen (`acscope sniff` would follow it)",
                 endpoint_format(&who->address).text, endpoint_format(&next).text);
    }
}

static void take_from_server(relay *self, relay_client *who, const datagram *received,
                             int64_t now) {
    const endpoint *server = &self->settings.server;
    if (!addressing_in_pair(server, &received->source)) {
        relay_refuse(self, REFUSED_STRANGER, &received->source, NULL);
        return;
    }
    unsigned port_offset = (unsigned)(received->source.port - server->port);
    relay_forward(self, who,
                  &(passage){who->address, TO_CLIENT, port_offset, received->bytes, received->size},
                  now);
    if (received->size > PACKET_HEADER_SIZE && (load_u32(received->bytes + 4) & PACKET_REFERRAL)) {
        tell_of_referral(self, who, received);
    }
    who->answers++;
    who->last_active = now;
    if (silence_note_answer(&self->server_silence)) {
        tap_tell(self->out, "the server at %s answers again", endpoint_format(server).text);
    }
}

static void on_upstream_readable(evutil_socket_t socket, short what, void *context) {
    (void)what;
    const relay_upstream *through = context;
    datagram received[RECEIVE_BATCH];
    relay *self = through->owner;
    int64_t now = os_monotonic_microseconds();
    size_t count = os_udp_receive(socket, received, relay_worth_asking_for(self, now), self->room);
    for (size_t i = 0; i < count; i++) {
        take_from_server(self, through->user, &received[i], now);
    }
}

void relay_forget_client(relay *self, relay_client *who) {
    relay_send_outgoing(self); /* while the client's socket is still open */
    relay_upstream *through = who->upstream;
    if (through->socket != OS_NO_SOCKET) {
        self->overflowed += os_udp_overflowed(through->socket);
    }
    relay_unwatch(through->readable);
    os_socket_close(through->socket);
    free(through);
    client_table_remove(&self->clients, who);
}

relay_client *relay_connect_client(relay *self, const endpoint *address, int64_t now) {
    failure why = {"libevent cannot watch it"};
    relay_client *who = client_table_add(&self->clients, address, now);
    relay_upstream *through = who->upstream = memory_new(1, sizeof *through);
    endpoint bound;
    *through =
        (relay_upstream){.owner = self,
                         .user = who,
                         .socket = addressing_open_towards(&self->settings.server, &bound, &why)};
    if (through->socket != OS_NO_SOCKET) {
        through->readable = relay_watch(self, through->socket, on_upstream_readable, through);
    }
    if (!through->readable) {
        relay_forget_client(self, who);
        relay_refuse(self, REFUSED_NO_SOCKET, address, why.text);
        return NULL;
    }
    return who;
}
