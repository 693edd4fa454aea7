/* Which body of each side a diff is about. */
#pragma once

#include "proxy/analysis/diff/report/report.h"

typedef struct choice_wishes {
    uint32_t object;               /* 0 to work it out */
    uint32_t sessions[SIDE_COUNT]; /* likewise */
    bool own_players;              /* never take B's view of A's player */
} choice_wishes;

/* Unless told otherwise: the player of A's busiest session, and in B the same body if B was there
 * to see it, or else B's own player. Against a trace, the two bodies whose paths fit best. Fails if
 * a wish cannot be met. */
bool choose_trajectories(const diff_side sides[SIDE_COUNT], const choice_wishes *given,
                         const trajectory *chosen[SIDE_COUNT], failure *why);
