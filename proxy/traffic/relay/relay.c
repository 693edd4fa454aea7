#include "proxy/traffic/relay/relay.h"

#include <inttypes.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/os/clock.h"
#include "proxy/support/os/process.h"
#include "proxy/traffic/relay/state.h"

enum {
    CHORE_MICROSECONDS = 100000,
    /* A backlog that is still there after this many rounds is a flood, not the end of a session. */
    FINAL_ROUNDS = 64,
};

static void on_chores_due(evutil_socket_t unused, short what, void *context) {
    (void)unused;
    (void)what;
    relay *self = context;
    int64_t now = os_monotonic_microseconds();
    for (size_t i = self->clients.count; i-- > 0;) {
        if (client_has_expired(self->clients.sorted[i], now)) {
            relay_forget_client(self, self->clients.sorted[i]);
        }
    }
    if (silence_declare(&self->server_silence, now)) {
        tap_tell(self->out, "the server at %s does not answer; is it running, and on that port?",
                 endpoint_format(&self->settings.server).text);
    }
    if (self->editor.tick) {
        self->editor.tick(self->editor.context, now, &self->edited);
    }
    self->stopping = !self->out->wants_more(self->out->context);
}

/* Reads every socket that is ready, and then sends. False if the sockets cannot be waited on. */
static bool run_round(relay *self, int flags) {
    bool waited = event_base_loop(self->loop, EVLOOP_ONCE | flags) == 0;
    size_t count = self->outgoing.count;
    relay_send_outgoing(self);
    self->lull_began = count > 1 ? INT64_MAX : os_monotonic_microseconds();
    return waited;
}

/* What has reached the relay is still passed on, so that the recording and the peers agree. */
static void pass_on_the_rest(relay *self) {
    event_del(self->chores_due);
    for (int round = 0; round < FINAL_ROUNDS; round++) {
        run_round(self, EVLOOP_NONBLOCK);
    }
    if (self->editor.finish) {
        text summary = {0};
        self->editor.finish(self->editor.context, &self->edited, &summary);
        tap_tell(self->out, "%s", text_string(&summary));
        text_free(&summary);
    }
    if (self->link) {
        relay_release_until(self, INT64_MAX);
    }
    relay_send_outgoing(self);
}

static void forget_all(relay *self) {
    while (self->clients.count > 0) {
        relay_forget_client(self, self->clients.sorted[self->clients.count - 1]);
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
        self->release_due = event_new(self->loop, -1, 0, relay_on_release_due, self);
        for (size_t i = 0; i < GAME_PORTS; i++) {
            self->listener_readable[i] =
                relay_watch(self, self->listeners[i], relay_on_listener_readable, self);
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
    relay_unwatch(self->chores_due);
    relay_unwatch(self->release_due);
    for (size_t i = 0; i < GAME_PORTS; i++) {
        relay_unwatch(self->listener_readable[i]);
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
