/* A line of an engine's trace, which `diff` gives as a sample, in the words of the message list. */
#pragma once

#include "proxy/events/timeline/event.h"
#include "proxy/support/base/text.h"

/* Its number in its file, or 0 if the event is not such a line. */
uint64_t trace_line_number(const event *happened);

/* "pose", "keys" or "jump". */
const char *trace_line_name(const event *line);

void trace_line_summarize(text *out, const event *line, const catalogue *layouts);
