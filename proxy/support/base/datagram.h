/* A UDP datagram: the one thing that every source hands to the pipeline. */
#pragma once

#include "proxy/support/base/text.h"

enum { MICROSECONDS_PER_SECOND = 1000000, DATAGRAM_SIZE_LIMIT = 65535 };

typedef struct endpoint {
    uint8_t address[16]; /* network order; IPv4 fills the first four and leaves the rest 0 */
    uint16_t port;
    uint16_t version; /* 4 or 6 */
} endpoint;

static inline bool endpoint_equal(const endpoint *a, const endpoint *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

/* "127.0.0.1:9000" or "[::1]:9000". */
typedef struct endpoint_name {
    char text[48];
} endpoint_name;

endpoint_name endpoint_format(const endpoint *where);

typedef struct datagram {
    int64_t time;    /* Unix time, microseconds */
    uint64_t packet; /* the frame's number in its capture, from 1 */
    endpoint source;
    endpoint destination;
    const uint8_t *bytes; /* the UDP payload */
    size_t size;
    size_t missing; /* bytes that the capture cut off its end */
} datagram;
