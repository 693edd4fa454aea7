/* `sequence`: counters that go backwards. A datagram that was resent or overtaken is the network's
 * doing, and is never held against its sender. */
#pragma once

#include "proxy/analysis/findings/finding.h"
#include "proxy/analysis/judges/episode.h"

typedef struct regression {
    const char *counter; /* its field's name */
    uint32_t from, to;
    bool by_client;
    position place;
} regression;

/* True when this begins an episode, and `out` holds its finding. */
bool sequence_judge(episode *latest, double time, const regression *seen, finding *out);
