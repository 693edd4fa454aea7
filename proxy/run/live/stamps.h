/* The time of a live run: the wall clock as it stood at the start, carried on by a steady clock.
 * Setting the system's clock, either way, leaves it undisturbed. Times are Unix microseconds. */
#pragma once

#include <stdint.h>

typedef struct live_stamps {
    int64_t offset; /* from the steady clock; never changes */
    int64_t latest;
} live_stamps;

live_stamps stamps_start(void);

/* Safe on any thread. */
int64_t stamps_now(const live_stamps *self);

/* The stamp for a datagram that the wall clock saw at `wall_time`, or just now if that is 0. Never
 * earlier than the one before. */
int64_t stamps_next(live_stamps *self, int64_t wall_time);
