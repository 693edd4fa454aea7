/* A datagram on its way through the relay. */
#pragma once

#include "protocol/direction.h"
#include "proxy/support/base/datagram.h"

typedef struct passage {
    endpoint client;
    direction way;
    unsigned port_offset; /* 0 for the login port, 1 for the next */
    const uint8_t *bytes;
    size_t size;
} passage;
