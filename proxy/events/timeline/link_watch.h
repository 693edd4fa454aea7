/* Follows a session's echoes and acks, for its round-trip time and for acks that stop. */
#pragma once

#include "proxy/events/timeline/health.h"
#include "proxy/events/timeline/reporter.h"

enum { LINK_ECHO_MEMORY = 7, LINK_SENT_MEMORY = 128 };

typedef struct link_echo {
    uint32_t client_time; /* its bits */
    int64_t asked_at;
    bool is_awaited;
} link_echo;

/* What one side has acknowledged of the other's datagrams. */
typedef struct link_acks {
    bool has_any;
    uint32_t number;
    unsigned repeats;     /* of that number, while the other side had sent beyond it */
    int64_t frozen_since; /* the first of those */
    unsigned requests;    /* for the next datagram */
    unsigned resends;     /* of it */
    bool is_told;
} link_acks;

/* Starts zeroed. */
typedef struct link_watch {
    link_state state;
    link_echo echoes[LINK_ECHO_MEMORY];
    size_t echo_count;
    int64_t trips[LINK_ECHO_MEMORY];
    int64_t told_trip;
    link_acks acks[2];                 /* by the direction that they travel in */
    int64_t sent_at[LINK_SENT_MEMORY]; /* the client's latest datagrams, by sequence */
    bool has_first_keyed;
    int64_t first_keyed_at; /* of the server's */
} link_watch;

/* Takes a datagram that its receiver would, and that the reporter's stamp describes.
 * `other_highest` is the highest number that the other side has used. */
void link_watch_note(link_watch *self, reporter *report, const packet *parsed,
                     uint32_t other_highest, session_summary *summary);
