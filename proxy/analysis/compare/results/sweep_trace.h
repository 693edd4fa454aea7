/* Writes one JSON line for each sweep: what `--trace` shows. docs/collision.md has the format.
 *
 *     sweep_trace *trace = sweep_trace_create(sink);
 *     around.observer = sweep_trace_observer(trace);
 *     json_integer(sweep_trace_relabel(trace), "k", tick);
 *     body_step(&runner, &around, seconds); */
#pragma once

#include "physics/collision/observer.h"
#include "proxy/support/base/text.h"

typedef struct sweep_trace sweep_trace;

/* Each line goes to `sink` whole, as its sweep ends. */
sweep_trace *sweep_trace_create(byte_sink sink);

/* Tells `watcher` of the end of each sweep too. With a zeroed sink, no line is made. */
void sweep_trace_pass_on(sweep_trace *self, const sweep_observer *watcher);

/* Accepts NULL. */
void sweep_trace_destroy(sweep_trace *self);

/* Valid as long as the trace. NULL for a NULL trace, which is what an untraced sweep wants. */
const sweep_observer *sweep_trace_observer(sweep_trace *self);

/* Empties the label and returns it. JSON members that the caller adds to it, such as the time,
 * come after "type" in every line until the next call. */
text *sweep_trace_relabel(sweep_trace *self);

/* Adds the members that name a shape to the object that is open: "shape", "cell", and those of
 * "object", "model", "index" and "origin" that it has. */
void sweep_trace_add_shape(text *out, sweep_shape shape);
