/* Makes events fit to publish. A message loses all its text, whatever it is, and every byte that
 * was not understood. Our own sentences lose the names, accounts and paths that have been seen, and
 * anything that looks like an address or a path. Starts zeroed. */
#pragma once

#include "proxy/events/timeline/event.h"
#include "proxy/support/base/id_map.h"
#include "proxy/support/base/text.h"

typedef struct event_scrub {
    id_map phrases; /* the private ones, by digest */
    event clean;
    message said;
    object_table nameless;
    const object_table *objects;
    known_object found;
    char file[sizeof "capture 18446744073709551615"];
    uint64_t file_digest;
    size_t file_count;
    text bytes; /* of the message, or of the details' text */
    field *details;
    size_t detail_capacity;
} event_scrub;

/* `phrase` may be NULL. */
void event_scrub_learn(event_scrub *self, const char *phrase);

/* The result is valid until the next call. Of a message, only the bytes are clean, and not the
 * fields: it is to be decoded again. */
const event *event_scrub_clean(event_scrub *self, const event *happened);

/* Overwrites what is private in a sentence of our own. */
void event_scrub_sentence(const event_scrub *self, char *sentence, size_t size);

void event_scrub_free(event_scrub *self);
