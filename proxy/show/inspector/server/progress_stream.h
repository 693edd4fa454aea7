/* Server-sent events that tell each open page how far the model has come. A page then asks for what
 * it wants, so nothing queues for one that has stalled: it is skipped until it has caught up. */
#pragma once

#include <event2/http.h>

#include "proxy/show/inspector/model/page_model.h"

enum { PROGRESS_STREAM_LIMIT = 64 };

typedef struct progress_stream {
    struct evhttp_request *request; /* NULL in a free slot */
    uint64_t revision;              /* of the last progress that it was sent */
} progress_stream;

typedef struct progress_streams {
    page_model *model;
    int64_t run; /* tells a page that reconnects whether this is the same program */
    text latest;
    uint64_t revision;
    int64_t revised; /* by the monotonic clock */
    progress_stream slots[PROGRESS_STREAM_LIMIT];
} progress_streams;

void progress_streams_init(progress_streams *self, page_model *model);

/* Call once the server has closed its connections. */
void progress_streams_free(progress_streams *self);

/* Answers a request with a stream. False, with nothing sent, when there are too many. */
bool progress_streams_add(progress_streams *self, struct evhttp_request *request);

void progress_streams_update(progress_streams *self);
bool progress_streams_are_open(const progress_streams *self);
