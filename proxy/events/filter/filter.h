/* Wireshark-like expressions over events. docs/filter.md gives the language. */
#pragma once

#include "proxy/events/timeline/event.h"

typedef struct filter filter;

/* On a mistake, `why` has three lines: the cause with the nearest name, the expression, and a
 * caret under the place. */
filter *filter_compile(const char *source, const catalogue *layouts, failure *why);
void filter_destroy(filter *compiled);

/* Threads may share a filter. */
bool filter_matches(const filter *compiled, const event *happened);

/* False when its tests of `name` rule out every message of that type. */
bool filter_may_match(const filter *compiled, const message_type *type);

/* Adds to `why` the label, the part of `source` around the mistake and a caret. Returns false. */
bool filter_point_at(failure *why, const char *label, const char *source, const char *mistake);

/* Whether it asks for something that only the lines of a comparison have. */
bool filter_is_about_comparison(const filter *compiled);
