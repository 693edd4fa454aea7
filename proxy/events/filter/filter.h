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

/* Whether it asks for something that only the lines of a comparison have. */
bool filter_is_about_comparison(const filter *compiled);
