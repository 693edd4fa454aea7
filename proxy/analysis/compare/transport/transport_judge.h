/* Gives the `handshake` and `stalled` findings, from what the session tracker has noticed. */
#pragma once

#include "proxy/analysis/compare/results/line_writer.h"

enum { TRANSPORT_PENDING_LIMIT = 64 };

/* A ConnectResponse that ACE would ignore. It is a fault unless the server goes on all the same. */
typedef struct transport_pending {
    event moment;
    bool is_port; /* or else the cookie */
    uint64_t sent, expected;
} transport_pending;

/* Starts zeroed. One serves all of a capture's sessions. */
typedef struct transport_judge {
    transport_pending pending[TRANSPORT_PENDING_LIMIT];
    size_t pending_count;
} transport_judge;

/* Takes `out->moment`: every message and transport event. */
void transport_judge_accept(transport_judge *self, line_writer *out);

void transport_judge_finish(transport_judge *self, line_writer *out);
