/* Tracks the phase of a client's physics tick, which is not on the wire.
 *
 * A report shows the pose at the last tick, so it lags by up to a tick. One that a tick prompted
 * does not lag at all, and for a few ticks afterwards it says when the next ones fall. */
#pragma once

#include <stdbool.h>

/* Zeroed, it is an ordinary report of which nothing more is known. */
typedef struct tick_phase {
    double lead;      /* seconds by which it is expected to be fresher than an ordinary report */
    double certainty; /* of that, from 0 to 1 */
} tick_phase;

/* Starts zeroed. */
typedef struct tick_tracker {
    bool has_tick;
    double last_tick;
    double excess; /* seconds by which its ticks are longer than 1/30 s */
} tick_tracker;

/* Takes each report's time, and whether a tick prompted it. Its position plays no part. */
tick_phase tick_tracker_see(tick_tracker *self, double time, bool is_prompted);
