#include "proxy/run/sim/parties.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/os/address.h"
#include "proxy/support/os/stop.h"

simulation *simulation_create(const simulation_settings *settings) {
    simulation *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->link = impairment_create(&settings->link);
    for (size_t i = 0; i < PARTIES_SOCKETS; i++) {
        self->sockets[i] = OS_NO_SOCKET;
    }
    return self;
}

void simulation_destroy(simulation *self) {
    if (self == NULL) {
        return;
    }
    sim_client_destroy(self->client);
    host_destroy(self->server);
    messenger_free(&self->games.messenger);
    redactor_free(&self->secrets);
    if (self->link != NULL) {
        impairment_destroy(self->link);
    }
    for (size_t i = 0; i < PARTIES_SOCKETS; i++) {
        os_socket_close(self->sockets[i]);
    }
    free(self);
}

static void record(simulation *self, const datagram *seen) {
    self->datagrams++;
    if (self->settings.recorder == NULL) {
        return;
    }
    datagram stamped = redactor_pass(&self->secrets, seen);
    stamped.time = self->now;
    stamped.packet = self->datagrams;
    recorder_write(self->settings.recorder, &stamped);
}

/* A datagram has crossed the link, one way or the other. */
static void emerge(simulation *self, const passage *crossed) {
    endpoint server = self->client_target;
    server.port = (uint16_t)(server.port + crossed->port_offset);
    bool is_outbound = crossed->way == TO_SERVER;

    /* Whoever takes it may send at once, and the link does not keep its bytes beyond that. */
    uint8_t bytes[DATAGRAM_SIZE_LIMIT];
    memcpy(bytes, crossed->bytes, crossed->size);
    datagram moving = {.source = is_outbound ? self->client_address : server,
                       .destination = is_outbound ? server : self->client_address,
                       .bytes = bytes,
                       .size = crossed->size};
    if (is_outbound) {
        self->onward.send(self->onward.context, &moving);
    } else {
        record(self, &moving);
        sim_client_receive(self->client, &moving, self->now);
    }
}

static void cross(simulation *self, direction way, uint16_t server_port, const datagram *moving) {
    passage entering = {self->client_address, way, server_port != self->client_target.port,
                        moving->bytes, moving->size};
    if (self->link != NULL) {
        impairment_hold(self->link, &entering, self->now);
    } else {
        emerge(self, &entering);
    }
}

static void from_client(void *context, const datagram *out) {
    record(context, out);
    cross(context, TO_SERVER, out->destination.port, out);
}

void parties_to_client(simulation *self, const datagram *in) {
    unsigned port_offset = (unsigned)in->source.port - self->client_target.port;
    if (os_address_same_host(&in->source, &self->client_target) && port_offset <= 1) {
        cross(self, TO_CLIENT, in->source.port, in);
    }
}

void parties_to_server(simulation *self, const datagram *in) {
    self->datagrams += self->client == NULL;
    host_receive(self->server, in, self->now);
}

void parties_add_client(simulation *self, endpoint local, endpoint server, datagram_sink onward) {
    const sim_setup *players = self->settings.setup;
    sim_client_settings settings = players->client;
    settings.local = self->client_address = local;
    settings.server = self->client_target = server;
    self->onward = onward;
    self->client = sim_client_create(&settings, players->layouts,
                                     (datagram_sink){from_client, self}, self->now);
}

void parties_add_server(simulation *self, endpoint local, datagram_sink sink) {
    const sim_setup *players = self->settings.setup;
    self->server_address = local;
    self->games = (sim_server){&players->server.game, {.layouts = players->layouts}};
    self->server =
        host_create(sim_server_game(&self->games), local.port, players->server.seed, sink);
}

static void run_frame(simulation *self) {
    if (self->client != NULL) {
        if (os_stop_requested()) {
            sim_client_leave(self->client, self->now);
        }
        sim_client_run(self->client, self->now);
    }
    if (self->server != NULL) {
        host_run(self->server, self->now);
    }
}

int64_t parties_run(simulation *self) {
    if (self->now >= self->frame_due) {
        self->frame_due = self->now + PARTIES_FRAME;
        run_frame(self);
    }
    if (self->link == NULL) {
        return self->frame_due;
    }
    for (const passage *crossed; (crossed = impairment_release(self->link, self->now)) != NULL;) {
        emerge(self, crossed);
    }
    int64_t crossing_due = impairment_next_due(self->link);
    return crossing_due < self->frame_due ? crossing_due : self->frame_due;
}

bool parties_are_done(const simulation *self) {
    return self->client != NULL ? sim_client_stage_of(self->client) >= SIM_CLIENT_DONE
                                : os_stop_requested();
}

bool parties_verdict(const simulation *self, failure *why) {
    if (self->client != NULL && sim_client_stage_of(self->client) == SIM_CLIENT_FAILED) {
        return fail(why, "%s", sim_client_problem(self->client));
    }
    return script_world_check(&self->settings.setup->game, why);
}

simulation_summary simulation_summarize(const simulation *self) {
    channel_counts client = self->client ? sim_client_counts(self->client) : (channel_counts){0};
    channel_counts server = self->server ? host_counts(self->server) : (channel_counts){0};
    channel_counts own = self->client != NULL ? client : server;
    return (simulation_summary){
        .duration = self->now - self->began,
        .datagrams = self->datagrams,
        .messages = own.messages_sent + own.messages_received,
        .lost = self->link != NULL ? impairment_lost(self->link) : 0,
        .resent = client.resent + server.resent,
        .rejected = client.rejected + server.rejected,
    };
}
