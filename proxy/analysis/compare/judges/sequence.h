/* `sequence`: counters that go backwards. A datagram that was resent or overtaken is the network's
 * doing, and is never held against its sender. */
#pragma once

#include "proxy/analysis/compare/judges/episode.h"
#include "proxy/analysis/findings/finding.h"

typedef struct sequence_regression {
    const char *counter; /* its field's name */
    uint32_t from, to;
    bool by_client;
    position place;
} sequence_regression;

/* True when this begins an episode, and `out` holds its finding. */
bool sequence_judge(episode *latest, double time, const sequence_regression *seen, finding *out);
