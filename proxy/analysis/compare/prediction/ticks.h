/* Tracks a client's physics tick, which is not on the wire.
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

/* How well a moving body's own time is known. Each report measures it, less an unknown lag, and a
 * Kalman filter weighs that against what the earlier ones said. Starts zeroed. */
typedef struct tick_filter {
    double variance;  /* square seconds */
    double miss_rate; /* the recent share of predictions that were out by a frame or more */
} tick_filter;

/* For a body that is at rest, or has met a hitch. */
void tick_filter_forget(tick_filter *self);

/* Takes a report that was `shift` seconds ahead of the prediction, `seconds` after the last.
 * Returns the part of that which was this report's own lag, and will not last. */
double tick_filter_see(tick_filter *self, double shift, double seconds, tick_phase phase);

/* Takes a report that only timing parted from its prediction, by a frame or more if `missed`. */
void tick_filter_score(tick_filter *self, bool missed);

/* Whether this client's timing is too rough to tell which frame a report will show. */
bool tick_filter_is_rough(const tick_filter *self);
