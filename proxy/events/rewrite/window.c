#include "proxy/events/rewrite/window.h"

#include <stdlib.h>

#include "proxy/events/rewrite/held.h"
#include "proxy/events/timeline/tracker.h"
#include "proxy/support/base/id_map.h"
#include "proxy/support/base/memory.h"

struct edit_window {
    window_settings settings;
    tracker *sessions;
    splicer *messages;
    held_queue waiting;
    /* The tracker may place a datagram some time after it was fed. It knows each by a serial. */
    id_map unplaced;
    uint64_t fed, released;
};

static void on_placed(void *context, const datagram *seen, const session_placement *where) {
    edit_window *self = context;
    held_datagram *held = id_map_remove(&self->unplaced, seen->packet);
    if (held) {
        held->where = *where;
    }
}

static void on_event(void *context, const event *happened) {
    const edit_window *self = context;
    if (happened->type == EVENT_MESSAGE) {
        self->settings.decide(self->settings.context, self->messages, happened);
    }
}

edit_window *window_create(const window_settings *settings) {
    edit_window *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->messages = splicer_create((splicer_fallback){settings->fallback, settings->context});
    self->sessions = tracker_create(&(tracker_settings){
        .layouts = settings->layouts,
        .server_port = settings->server_port,
        .keep_secrets = true,
        .out = {on_event, self},
        .datagram_placed = on_placed,
        .placement_context = self,
    });
    return self;
}

static void release_beyond(edit_window *self, size_t bytes) {
    while (self->waiting.first && self->waiting.bytes > bytes) {
        held_datagram *oldest = held_queue_take(&self->waiting);
        id_map_remove(&self->unplaced, ++self->released);
        datagram edited = oldest->where.session || oldest->label.session
                              ? splicer_rebuild(self->messages, &oldest->where, &oldest->seen)
                              : oldest->seen;
        self->settings.accept(self->settings.context, &edited, &oldest->label);
        free(oldest);
    }
}

void window_feed(edit_window *self, const datagram *seen, session_placement label) {
    held_datagram *held =
        held_queue_add(&self->waiting, seen, &(session_placement){.direction = label.direction});
    held->label = label;
    datagram numbered = *seen;
    numbered.packet = ++self->fed;
    id_map_put(&self->unplaced, numbered.packet, held);
    tracker_feed(self->sessions, &numbered);
    release_beyond(self, WINDOW_BYTES);
}

void window_close(edit_window *self) {
    tracker_finish(self->sessions);
    release_beyond(self, 0);
    tracker_destroy(self->sessions);
    splicer_destroy(self->messages);
    id_map_free(&self->unplaced);
    free(self);
}
