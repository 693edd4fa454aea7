/* Where a party's datagrams go. */
#pragma once

#include "proxy/support/base/datagram.h"

typedef struct datagram_sink {
    void (*send)(void *context, const datagram *out);
    void *context;
} datagram_sink;
