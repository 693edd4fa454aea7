/* Each object's name, position and state, as a session's messages have given them so far. */
#pragma once

#include "proxy/events/timeline/event.h"
#include "proxy/support/base/id_map.h"

enum { OBJECT_LIMIT = 16384 }; /* in one session; the half heard of least lately makes way */

/* Starts zeroed. */
typedef struct object_store {
    id_map by_id;
    uint64_t clock;
    uint32_t player;    /* 0 until it is known */
    known_object local; /* the client's last report, for while it is not */
} object_store;

/* The store as events carry it. */
object_table object_store_table(const object_store *objects);

/* Takes in what a decoded message says, and returns the object that it is about, or 0. */
uint32_t object_store_learn(object_store *objects, const message *decoded);

void object_store_free(object_store *objects);
