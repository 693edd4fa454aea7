/* What the session tracker counts. */
#pragma once

#include "protocol/direction.h"
#include "proxy/support/base/datagram.h"

typedef struct health {
    uint64_t datagrams; /* of the game's, duplicates too */
    uint64_t bytes;
    uint64_t messages;
    uint64_t decoded; /* read to their last byte */
    uint64_t errors;
    uint64_t verified; /* checksums */
    uint64_t unverified;
    uint64_t bad_checksums;
    uint64_t retransmissions;
    uint64_t duplicates;
    uint64_t gaps;       /* sequence numbers that were passed over */
    uint64_t lost;       /* those of them that never came */
    uint64_t incomplete; /* messages whose fragments never all came */
} health;

void health_add(health *sum, const health *more);

enum { CHARACTER_NAMES_SIZE = 256 };

/* Microseconds, by the echoes. */
typedef struct round_trips {
    uint64_t count;
    int64_t least, most;
    double sum;
} round_trips;

typedef struct session_summary {
    uint32_t number;
    uint32_t login; /* as on an event */
    endpoint client;
    endpoint server; /* its login port */
    int64_t first_t;
    int64_t last_t;
    bool saw_handshake;
    uint32_t player;                       /* 0 when unknown */
    char characters[CHARACTER_NAMES_SIZE]; /* those played, UTF-8, each ended by "\n" */
    health health;
    round_trips round_trip;
} session_summary;

typedef struct capture_totals {
    health health;
    uint32_t sessions;
    uint64_t unrelated; /* datagrams that were not the game's */
    int64_t first_time;
    int64_t last_t;
    uint64_t *by_type; /* messages, by message_type.index */
    uint64_t unknown;  /* messages with no type */
} capture_totals;

/* Where the tracker put a datagram. */
typedef struct session_placement {
    uint32_t session;
    direction direction;
    int64_t t;
    uint16_t server_port; /* the lower of the pair, as far as is known */
    uint32_t login;
} session_placement;
