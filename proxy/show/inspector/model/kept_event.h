/* An event in little memory: a context, which many events share, and some 80 bytes of its own. */
#pragma once

#include "proxy/events/timeline/event.h"
#include "proxy/support/base/text.h"

/* Has no padding, so that equal ones have equal bytes. */
typedef struct kept_context {
    int64_t time_less_t;
    int64_t t_less_at;
    const char *file;
    const char *name;     /* of the object */
    const uint8_t *shape; /* of the details; NULL for a message */
    uint32_t session, login;
    uint32_t object;
    uint32_t state;
    uint32_t cell;
    uint32_t direction;
    uint16_t checksum;
    uint16_t late;
    bool is_known, is_player, has_position, has_state;
} kept_context;

/* Starts zeroed, and serves for one event after another. */
typedef struct kept_event {
    kept_context context; /* borrows `file` and `name`, and has no `shape` yet */
    text shape;           /* empty for a message */
    text own;
} kept_event;

/* `at` is the event's moment on the page's axis. `sweeps` may be NULL. */
void kept_event_pack(kept_event *self, const event *happened, int64_t at, const text *sweeps);
void kept_event_free(kept_event *self);

/* Room for one event at a time. Starts zeroed. */
typedef struct revived_event {
    event happened;
    known_object object; /* as it was at that moment; its id is 0 if nothing was known */
    const uint8_t *sweeps;
    size_t sweeps_size;
    message said;
    field_tree tree;
} revived_event;

/* `room->happened` comes with its type and packet, and with `at` as its `t`. */
void kept_event_unpack(const kept_context *context, const uint8_t *own, const catalogue *layouts,
                       revived_event *room);
