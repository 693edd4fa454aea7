#include "proxy/run/play/playback.h"

#include <event2/event.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/os/clock.h"
#include "proxy/support/os/keys.h"
#include "proxy/traffic/relay/addressing.h"
#include "proxy/traffic/relay/refusals.h"

enum { FRAME = 4000 }; /* microseconds: the most by which a message is late */

struct playback {
    pacer_controls controls;
    os_socket sockets[GAME_PORTS]; /* a client has only the first */
    endpoint local;
    pipeline *judge;
    bool takes_keys;
    const tui *screen;
    uint64_t datagrams;
    int64_t wall_offset; /* from the monotonic clock */
    struct event_base *loop;

    bool is_server;
    as_server server;
    allow_list allowed;
    refusals refused;
    host *door;

    as_client_settings client_settings;
    as_client *client;

    uint8_t room[DATAGRAM_SIZE_LIMIT];
};

static int64_t read_clock(const playback *self) {
    return self->wall_offset + os_monotonic_microseconds();
}

static void show(playback *self, const datagram *moving) {
    const tap *out = self->controls.out;
    datagram seen = *moving;
    seen.time = 0;
    out->accept(out->context, &seen);
    if (self->judge) {
        seen.time = read_clock(self);
        seen.packet = ++self->datagrams;
        pipeline_feed(self->judge, &seen);
    }
}

static void send_datagram(void *context, const datagram *moving) {
    playback *self = context;
    datagram out = *moving;
    if (!os_address_is_any(&self->local) || os_address_is_any(&out.source)) {
        out.source = (endpoint){0};
    }
    os_udp_send(self->sockets[moving->source.port != self->local.port], &out);
    show(self, moving);
}

static void take_datagram(playback *self, datagram *in, unsigned port_offset) {
    bool knows_destination = self->is_server && in->destination.version != 0;
    in->destination = knows_destination ? in->destination : self->local;
    in->destination.port = (uint16_t)(self->local.port + port_offset);
    if (self->is_server ? !allow_list_admits(&self->allowed, &in->source)
                        : !addressing_in_pair(&self->client_settings.server, &in->source)) {
        refusals_note(&self->refused, self->is_server ? REFUSED_NOT_ALLOWED : REFUSED_STRANGER,
                      &in->source, NULL, self->controls.out);
        return;
    }
    show(self, in);
    if (self->is_server) {
        host_receive(self->door, in, read_clock(self));
    } else {
        as_client_receive(self->client, in, read_clock(self));
    }
}

static void on_readable(evutil_socket_t handle, short what, void *context) {
    (void)what;
    playback *self = context;
    datagram in;
    for (int i = 0; i < OS_UDP_BATCH_LIMIT && os_udp_receive(handle, &in, 1, self->room) == 1;
         i++) {
        take_datagram(self, &in, handle != self->sockets[0]);
    }
}

static void obey(playback *self, bool is_paused, unsigned skips) {
    if (is_paused != self->controls.is_paused) {
        tap_tell(self->controls.out, is_paused ? "paused; space goes on" : "playing");
    }
    self->controls.is_paused = is_paused;
    self->controls.skips = self->is_server ? skips : 0;
}

static void take_keys(playback *self) {
    if (self->screen) {
        obey(self, tui_holds_source(self->screen), tui_skips(self->screen));
    } else if (self->takes_keys) {
        char key = os_keys_take();
        obey(self, self->controls.is_paused != (key == ' '),
             self->controls.skips + (key == 't' || key == 'T'));
    }
}

static void on_frame(evutil_socket_t unused, short what, void *context) {
    (void)unused;
    (void)what;
    playback *self = context;
    const tap *out = self->controls.out;
    take_keys(self);
    if (self->is_server) {
        host_run(self->door, read_clock(self));
    }
    if ((!self->is_server && !as_client_run(self->client, read_clock(self))) ||
        !out->wants_more(out->context)) {
        event_base_loopbreak(self->loop);
    }
}

static bool dispatch(playback *self) {
    struct event *events[1 + GAME_PORTS] = {event_new(self->loop, -1, EV_PERSIST, on_frame, self)};
    bool is_watching = events[0] && event_add(events[0], &(struct timeval){.tv_usec = FRAME}) == 0;
    for (size_t i = 0; i < GAME_PORTS && self->sockets[i] != OS_NO_SOCKET && is_watching; i++) {
        events[1 + i] = event_new(self->loop, (evutil_socket_t)self->sockets[i],
                                  EV_READ | EV_PERSIST, on_readable, self);
        is_watching = events[1 + i] && event_add(events[1 + i], NULL) == 0;
    }
    bool has_run = is_watching && event_base_dispatch(self->loop) == 0;
    for (size_t i = 0; i < 1 + GAME_PORTS && events[i]; i++) {
        event_free(events[i]);
    }
    return has_run;
}

static bool run(void *context, const tap *out, failure *why) {
    playback *self = context;
    self->controls.out = out;
    self->wall_offset = os_wall_microseconds() - os_monotonic_microseconds();
    datagram_sink sink = {send_datagram, self};
    if (self->is_server) {
        self->door = host_create(as_server_game(&self->server), self->local.port,
                                 (uint64_t)read_clock(self), sink);
    } else {
        self->client = as_client_create(&self->client_settings, &self->controls, self->local, sink,
                                        read_clock(self));
    }
    bool has_run =
        dispatch(self) || fail(why, "cannot wait for the network: %s", os_socket_error());
    refusals_sum_up(&self->refused, out);
    if (self->is_server) {
        host_close(self->door);
        return has_run;
    }
    return has_run && as_client_finish(self->client, why);
}

live_source playback_source(playback *self, playback_settings settings) {
    self->controls.speed = settings.speed;
    self->controls.editing = settings.editing;
    self->judge = settings.judge;
    self->takes_keys = settings.takes_keys;
    self->screen = settings.screen;
    return (live_source){run, self};
}

static playback *create(void) {
    playback *self = memory_new(1, sizeof *self);
    self->sockets[0] = self->sockets[1] = OS_NO_SOCKET;
    return self;
}

/* Gives it its loop, or destroys it. */
static playback *complete(playback *self, bool is_bound, failure *why) {
    struct event_config *config = is_bound ? event_config_new() : NULL;
    if (config) {
        event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_PRECISE_TIMER);
        self->loop = event_base_new_with_config(config);
        event_config_free(config);
    }
    if (self->loop) {
        return self;
    }
    if (is_bound) {
        fail(why, "cannot start libevent: %s", os_socket_error());
    }
    playback_destroy(self);
    return NULL;
}

playback *playback_as_server(const as_server *server, endpoint *listen, const allow_list *allowed,
                             failure *why) {
    playback *self = create();
    self->is_server = true;
    self->server = *server;
    self->server.controls = &self->controls;
    self->allowed = *allowed;
    bool is_bound = addressing_check_listener(listen, allowed, why) &&
                    os_udp_open_pair(listen, self->sockets, why);
    self->local = *listen;
    return complete(self, is_bound, why);
}

playback *playback_as_client(const as_client_settings *client, failure *why) {
    playback *self = create();
    self->client_settings = *client;
    if (addressing_check_server(&client->server, why)) {
        self->sockets[0] = addressing_open_towards(&client->server, &self->local, why);
    }
    return complete(self, self->sockets[0] != OS_NO_SOCKET, why);
}

void playback_destroy(playback *self) {
    if (!self) {
        return;
    }
    host_destroy(self->door);
    as_client_destroy(self->client);
    os_socket_close(self->sockets[0]);
    os_socket_close(self->sockets[1]);
    if (self->loop) {
        event_base_free(self->loop);
    }
    free(self);
}
