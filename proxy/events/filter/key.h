/* A key, such as `motion.forward_command` or `object.name`, and its values in an event. Filters
 * and table columns both read events through keys. */
#pragma once

#include "proxy/events/timeline/event.h"

typedef struct event_key {
    int builtin;      /* which of the keys that are not fields, or -1 */
    const char *path; /* among the event's fields */
} event_key;

/* Borrows `name`. */
event_key event_key_named(const char *name);

/* Calls `test` on each value, with lists taken apart, until it returns true. Returns whether it
 * did. */
bool event_key_any(const event_key *key, const event *happened,
                   bool (*test)(void *context, const field *value), void *context);

/* The name of each key that is not a field, with a value of its kind; NULL past the last. */
const char *event_key_builtin(size_t index, field *example);
