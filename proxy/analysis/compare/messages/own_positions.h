/* A server that computes the player gives positions that no report has. They trail the client's,
 * and so can be wrong only by keeping far from all of its recent ones. */
#pragma once

#include "proxy/analysis/compare/messages/answer.h"

typedef enum position_part { PART_PLACE, PART_HEIGHT, PART_HEADING, PART_COUNT } position_part;

/* Starts zeroed. */
typedef struct own_position_watch {
    unsigned astray[PART_COUNT]; /* positions in a row */
} own_position_watch;

/* Takes each position of the player that does not relocate it. */
void own_positions_check(own_position_watch *self, check_context *context, const answer *heard);
