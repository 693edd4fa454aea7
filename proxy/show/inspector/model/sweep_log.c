#include "proxy/show/inspector/model/sweep_log.h"

#include <stdlib.h>

#include "physics/constants.h"
#include "proxy/support/base/memory.h"

/* Two records a tick, over the longest prediction: a minute. */
enum { PENDING_BYTE_LIMIT = 2 * 30 * 60 * TRACK_RECORD_SIZE };

typedef struct logged_body {
    int64_t heard[2]; /* from the client, and from the server */
    text records;
} logged_body;

void sweep_log_hear(sweep_log *self, track_place place) {
    self->current = id_map_get(&self->by_track, place.track);
    if (!self->current) {
        self->current =
            memory_copy(&(logged_body){.heard = {place.at, place.at}}, sizeof(logged_body));
        id_map_put(&self->by_track, place.track, self->current);
    }
    self->place = place;
    self->place.at = self->current->heard[place.from_server];
    self->now = self->current->heard[place.from_server] = place.at;
}

void sweep_log_add(sweep_log *self, const sweep_request *request, const sweep_result *result) {
    text *records = self->current ? &self->current->records : NULL;
    if (!records || records->size >= PENDING_BYTE_LIMIT) {
        return;
    }
    if (records->size == 0) {
        track_records_add_body(records, request->mover, self->place);
    }
    int64_t next = self->place.at + (int64_t)(PHYSICS_TICK * MICROSECONDS_PER_SECOND);
    self->place.at = next < self->now ? next : self->now;
    track_records_add_sweep(records, result, self->place);
}

const text *sweep_log_take(sweep_log *self, uint32_t track) {
    logged_body *body = id_map_get(&self->by_track, track);
    text_free(&self->taken);
    if (body) {
        self->taken = body->records;
        body->records = (text){0};
    }
    return &self->taken;
}

void sweep_log_free(sweep_log *self) {
    for (size_t slot = 0; slot < self->by_track.capacity; slot++) {
        logged_body *body = self->by_track.slots[slot].value;
        if (body) {
            text_free(&body->records);
            free(body);
        }
    }
    id_map_free(&self->by_track);
    text_free(&self->taken);
}
