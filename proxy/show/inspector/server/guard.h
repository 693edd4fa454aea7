/* Decides which HTTP requests the inspector answers. A recording holds chat and account names, and
 * any web page that the user has open can send requests to a local port. */
#pragma once

#include "proxy/support/base/datagram.h"

enum { GUARD_TOKEN_BYTES = 16, GUARD_NAME_LIMIT = 255 };

typedef struct guard {
    bool is_loopback;
    char name[GUARD_NAME_LIMIT + 1];       /* the host as the user gave it */
    char token[2 * GUARD_TOKEN_BYTES + 1]; /* empty on loopback */
} guard;

/* Each member is a header's value, or NULL. */
typedef struct guarded_request {
    const char *host;
    const char *origin;
    const char *fetch_site; /* Sec-Fetch-Site */
    const char *token;
    bool is_page; /* the document itself, to which another site may link */
} guarded_request;

typedef struct guard_verdict {
    int status; /* 0 to go ahead, or an HTTP status */
    const char *reason;
} guard_verdict;

/* `address` is what the user gave, and `bound` what it came to. Makes a token if one is needed. */
bool guard_init(guard *self, const char *address, const endpoint *bound, failure *why);

guard_verdict guard_check(const guard *self, guarded_request request);
