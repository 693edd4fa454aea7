/* What each URL answers, apart from the event stream. docs/inspector.md lists them. */
#pragma once

#include <event2/keyvalq_struct.h>

#include "proxy/show/inspector/model/row_reader.h"

typedef struct route_request {
    const char *path;
    const struct evkeyvalq *query;
    const text *posted; /* the body of a POST, followed by a NUL; or NULL */
} route_request;

typedef struct route_reply {
    int status;
    const char *content_type;
    text body;
    bool is_slice;
    uint32_t next; /* for a slice: the row to ask from next */
} route_reply;

/* Never takes long: a search answers with a slice. The caller frees the reply's body. */
route_reply routes_answer(row_reader *reader, route_request request);

/* A reply in plain text, for the user to read. */
route_reply routes_refusal(int status, const char *reason);
