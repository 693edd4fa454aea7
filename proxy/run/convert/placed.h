/* A datagram of the game's, with the session that it belongs to: what convert's stages pass on. */
#pragma once

#include "proxy/events/timeline/health.h"

typedef struct placed_datagram {
    datagram seen;
    session_placement where;
} placed_datagram;

typedef struct placed_sink {
    void (*accept)(void *context, const placed_datagram *placed);
    void *context;
} placed_sink;
