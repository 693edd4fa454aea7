/* Tells a new occurrence of something from more of the same, so that each gets one finding. */
#pragma once

#include <stdbool.h>

/* Starts zeroed. */
typedef struct episode {
    bool has_begun;
    double until; /* `t` to which it has lasted so far */
} episode;

/* Notes that it went on from `since` to `until`. True if that is over `gap` seconds after the last
 * time, and so begins a new episode. */
static inline bool episode_extend(episode *self, double since, double until, double gap) {
    bool is_new = !self->has_begun || since - self->until > gap;
    *self = (episode){true, until};
    return is_new;
}
