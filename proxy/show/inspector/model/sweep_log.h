/* The sweeps of each body's prediction, held as track records until the sample that they lead to.
 * A sweep does not know its time, so they are laid a tick apart from the body's previous message.
 * Starts zeroed. */
#pragma once

#include "proxy/show/inspector/model/track_record.h"
#include "proxy/support/base/id_map.h"

typedef struct sweep_log {
    id_map by_track;
    struct logged_body *current; /* whom the last message was about, or NULL */
    track_place place;           /* of the last sweep */
    int64_t now;                 /* of the last message */
    text taken;
} sweep_log;

/* The sweeps that follow are for this movement message. */
void sweep_log_hear(sweep_log *self, track_place place);
void sweep_log_add(sweep_log *self, const sweep_request *request, const sweep_result *result);

/* Hands over a track's records, which are valid until the next call. */
const text *sweep_log_take(sweep_log *self, uint32_t track);

void sweep_log_free(sweep_log *self);
