/* Reads the UDP datagrams of a capture, whatever its container, compression and link type. */
#pragma once

#include "proxy/base/datagram.h"

typedef struct capture capture;

/* Opens a file, or stdin for "-". */
capture *capture_open(const char *path, failure *why);
void capture_close(capture *self);

typedef enum capture_status {
    CAPTURE_DATAGRAM,
    CAPTURE_END,
    CAPTURE_CUT,    /* the file stops short; `why` holds a warning, and what was read is good */
    CAPTURE_FAILED, /* `why` says where and how it is damaged */
} capture_status;

/* The datagram's bytes are valid until the next call. */
capture_status capture_next(capture *self, datagram *next, failure *why);
