/* Finds, on a live server, the objects that a recording's actions name. Ids from 0x80000000 up
 * differ from run to run, so an object is known by its class and name, and then by its place. */
#pragma once

#include "proxy/run/play/playlist.h"
#include "proxy/support/base/id_map.h"

/* Starts zeroed. */
typedef struct live_ids {
    id_map recorded, live; /* by id */
} live_ids;

/* Takes every object that the recording creates. */
void live_ids_read(live_ids *self, playlist *recorded);

/* Takes a message from the live server. */
void live_ids_note(live_ids *self, const wire_message *update);

/* The same id when it needs no translation, and 0 when the live server has nothing like it. */
uint32_t live_ids_find(live_ids *self, uint32_t id);

void live_ids_free(live_ids *self);
