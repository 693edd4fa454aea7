/* Writes datagrams to a pcapng with a comment on each: a line for each of its messages, transport
 * events, errors and findings, as the text view has them. */
#pragma once

#include "proxy/run/pipeline/pipeline.h"

typedef struct annotator annotator;

/* `comment` is NULL for a datagram with nothing to say. */
typedef struct annotated_sink {
    void (*accept)(void *context, const datagram *seen, const char *comment);
    void *context;
} annotated_sink;

/* Of `decoding`, takes what says how to decode and compare. */
annotator *annotator_create(const pipeline_settings *decoding, annotated_sink out);

/* A datagram that is not `is_written` still tells the names, keys and speeds of those that are. */
void annotator_add(annotator *self, const datagram *seen, bool is_written);

/* Hands over the datagrams that were waiting for a later finding about them. Such a finding then
 * goes on the next datagram, with the frame's number. */
void annotator_flush(annotator *self);

/* Hands over the rest, and frees it. Accepts NULL. */
void annotator_finish(annotator *self);
