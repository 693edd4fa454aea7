/* Reads the UDP datagrams of a capture, whatever its container, compression and link type. All of
 * those are told by content. The file is read once, from front to back, in fixed memory. */
#pragma once

#include "proxy/support/base/datagram.h"
#include "proxy/traffic/capture/stream.h"

typedef struct capture capture;

/* Opens a file, or stdin for "-". */
capture *capture_open(const char *path, failure *why);

typedef enum capture_refusal {
    REFUSED_UNREADABLE, /* it is, or may hold, a capture */
    REFUSED_UNKNOWN,    /* it is of no known kind */
    REFUSED_OTHER_JSON, /* a timeline, for example */
} capture_refusal;

/* Takes over `bytes`, also on failure, which sets `*refusal`. `name` is what errors call it. */
capture *capture_from_stream(const char *name, byte_stream *bytes, capture_refusal *refusal,
                             failure *why);

/* Likewise, for bytes that have been through stream_unpack. */
capture *capture_from_unpacked(const char *name, byte_stream *bytes, capture_refusal *refusal,
                               failure *why);

void capture_close(capture *self);

typedef enum capture_status {
    CAPTURE_DATAGRAM,
    CAPTURE_END,
    /* The end, with a warning in `why`: the file stops short, or some frames could not be read.
     * What was read is good. */
    CAPTURE_CUT,
    CAPTURE_FAILED, /* the end; `why` says where and how it is damaged */
} capture_status;

/* The datagram's bytes are valid until the next call. Call no more after any other status. */
capture_status capture_next(capture *self, datagram *next, failure *why);

/* A JSONL recording has no addresses. Its server is 127.0.0.1 on this port and the next, and the
 * client of its first session is 127.0.0.1 on that one. */
enum { JSONL_SERVER_PORT = 9000, JSONL_CLIENT_PORT = 50000 };
