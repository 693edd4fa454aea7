/* Decides when the relay stays awake. Waking an idle core is most of what a relay adds to a round
 * trip. So after a datagram that is likely to be followed closely, as by a quick server's answer,
 * it keeps looking for a moment. Starts zeroed. Times are microseconds on any steady clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/direction.h"

enum {
    LINGER_MICROSECONDS = 100,
    /* A thread that wakes is given a core at once, but one that gave way must wait its turn. After
     * a wait longer than this, the relay sleeps between the next LINGER_BARRED_ROUNDS rounds. On a
     * machine with no core to spare, lingering can then delay only one datagram in that many. */
    LINGER_CROWDED_MICROSECONDS = 500,
    LINGER_BARRED_ROUNDS = 500,
};

typedef struct lingering {
    direction last_way;
    int64_t last_passed;
    bool followed_closely[2]; /* the last time that a datagram went each way */
    unsigned barred_rounds;
} lingering;

/* After each round that passed datagrams on, with the way that its last one went. */
void lingering_note_passed(lingering *self, direction way, int64_t now);

/* After giving way to other threads, with how long it took to get the core back. */
void lingering_note_gave_way(lingering *self, int64_t waited);

bool lingering_is_worthwhile(const lingering *self, int64_t now);
