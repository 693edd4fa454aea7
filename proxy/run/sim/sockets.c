/* A simulation in real time, on UDP sockets. */
#include <event2/event.h>
#include <stdlib.h>

#include "proxy/run/sim/parties.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/clock.h"

enum { FLUSH_INTERVAL = 500000 }; /* microseconds */

/* What lives only as long as simulation_run. */
typedef struct running {
    simulation *circuit;
    struct event_base *loop;
    struct event *timer;
    struct event *readers[PARTIES_SOCKETS];
    int64_t monotonic_start;
    int64_t longest;
    int64_t flush_due;
    uint8_t room[DATAGRAM_SIZE_LIMIT];
} running;

static void send_on(os_socket handle, const datagram *out) {
    datagram unbound = {.destination = out->destination, .bytes = out->bytes, .size = out->size};
    os_udp_send(handle, &unbound);
}

static void send_from_client(void *context, const datagram *out) {
    const simulation *self = context;
    send_on(self->sockets[PARTIES_CLIENT], out);
}

static void send_from_server(void *context, const datagram *out) {
    simulation *self = context;
    bool is_login_port = out->source.port == self->server_address.port;
    self->datagrams += self->client == NULL;
    send_on(self->sockets[is_login_port ? PARTIES_LOGIN_PORT : PARTIES_SECOND_PORT], out);
}

bool simulation_listen(simulation *self, endpoint *local, failure *why) {
    if (!os_udp_open_pair(local, &self->sockets[PARTIES_LOGIN_PORT], why)) {
        return false;
    }
    parties_add_server(self, *local, (datagram_sink){send_from_server, self});
    return true;
}

bool simulation_connect(simulation *self, endpoint server, failure *why) {
    if (server.port == 0 || server.port == UINT16_MAX || os_address_is_any(&server)) {
        return fail(why, "%s cannot be a server's login port", endpoint_format(&server).text);
    }
    endpoint local =
        os_address_is_loopback(&server) ? server : (endpoint){.version = server.version};
    local.port = 0;
    self->sockets[PARTIES_CLIENT] = os_udp_open(&local, why);
    if (self->sockets[PARTIES_CLIENT] == OS_NO_SOCKET) {
        return false;
    }
    self->now = os_wall_microseconds();
    parties_add_client(self, local, server, (datagram_sink){send_from_client, self});
    return true;
}

static void read_clock(running *run) {
    run->circuit->now = run->circuit->began + os_monotonic_microseconds() - run->monotonic_start;
}

/* False once the recording has failed, which closing it will report. */
static bool flush_if_due(running *run) {
    simulation *self = run->circuit;
    if (self->settings.recorder == NULL || self->now < run->flush_due) {
        return true;
    }
    run->flush_due = self->now + FLUSH_INTERVAL;
    failure later;
    return recorder_flush(self->settings.recorder, &later);
}

static void carry_on(running *run) {
    simulation *self = run->circuit;
    int64_t wait = parties_run(self) - self->now;
    bool has_served_its_time =
        self->client == NULL && run->longest > 0 && self->now - self->began >= run->longest;
    if (parties_are_done(self) || has_served_its_time || !flush_if_due(run)) {
        event_base_loopbreak(run->loop);
        return;
    }
    struct timeval interval = {.tv_usec = wait > 0 ? (int)wait : 0};
    evtimer_add(run->timer, &interval);
}

static void on_timer(evutil_socket_t unused, short what, void *context) {
    (void)unused;
    (void)what;
    read_clock(context);
    carry_on(context);
}

static void on_readable(evutil_socket_t handle, short what, void *context) {
    (void)what;
    running *run = context;
    simulation *self = run->circuit;
    read_clock(run);
    datagram in;
    for (int i = 0; i < OS_UDP_BATCH_LIMIT && os_udp_receive(handle, &in, 1, run->room) == 1; i++) {
        if (handle == self->sockets[PARTIES_CLIENT]) {
            parties_to_client(self, &in);
        } else {
            in.destination = self->server_address;
            if (handle == self->sockets[PARTIES_SECOND_PORT]) {
                in.destination.port++;
            }
            parties_to_server(self, &in);
        }
    }
    carry_on(run);
}

static bool watch(running *run) {
    struct event_config *config = event_config_new();
    if (config != NULL) {
        event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER);
        run->loop = event_base_new_with_config(config);
        event_config_free(config);
    }
    run->timer = run->loop != NULL ? evtimer_new(run->loop, on_timer, run) : NULL;
    bool is_watching = run->timer != NULL && evtimer_add(run->timer, &(struct timeval){0}) == 0;
    for (size_t i = 0; i < PARTIES_SOCKETS && is_watching; i++) {
        os_socket handle = run->circuit->sockets[i];
        if (handle != OS_NO_SOCKET) {
            run->readers[i] = event_new(run->loop, (evutil_socket_t)handle, EV_READ | EV_PERSIST,
                                        on_readable, run);
            is_watching = run->readers[i] != NULL && event_add(run->readers[i], NULL) == 0;
        }
    }
    return is_watching;
}

static void stop_watching(running *run) {
    for (size_t i = 0; i < PARTIES_SOCKETS; i++) {
        if (run->readers[i] != NULL) {
            event_free(run->readers[i]);
        }
    }
    if (run->timer != NULL) {
        event_free(run->timer);
    }
    if (run->loop != NULL) {
        event_base_free(run->loop);
    }
}

bool simulation_run(simulation *self, int64_t longest, failure *why) {
    running *run = memory_new(1, sizeof *run);
    run->circuit = self;
    run->longest = longest;
    run->monotonic_start = os_monotonic_microseconds();
    self->began = os_wall_microseconds();
    bool has_run = watch(run) && event_base_dispatch(run->loop) == 0;
    stop_watching(run);
    free(run);
    return has_run ? parties_verdict(self, why) : fail(why, "cannot wait for the network");
}
