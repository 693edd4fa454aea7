/* Where a live source puts what it sees. Its functions are called on the source's thread, and
 * none of them ever waits. */
#pragma once

#include "proxy/support/base/datagram.h"

typedef struct tap {
    /* `seen->time` is when the system's wall clock saw it, or 0 for "just now". */
    void (*accept)(void *context, const datagram *seen);
    /* Something that the user should be told. */
    void (*tell)(void *context, const char *sentence);
    /* Sets a marker just before the next datagram. */
    void (*mark)(void *context, const char *note);
    /* Asked several times a second. */
    bool (*wants_more)(void *context);
    void *context;
} tap;

void tap_tell(const tap *out, const char *format, ...) PRINTF_LIKE(2);

/* A relay or a sniffer. `run` feeds the tap until it wants no more. It returns false if it had to
 * give up sooner, or missed datagrams that reached their destination. */
typedef struct live_source {
    bool (*run)(void *context, const tap *out, failure *why);
    void *context;
} live_source;
