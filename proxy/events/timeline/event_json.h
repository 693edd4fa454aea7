/* The timeline format: an event as one line of JSON. */
#pragma once

#include "proxy/events/timeline/event.h"

/* Each adds a whole line, with its line break. */
void event_json_header(text *out);
void event_json(text *out, const event *happened);
