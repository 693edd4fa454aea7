/* Names the moves that the player makes, for the tally. Private to the player. */
#pragma once

#include "proxy/analysis/compare/player/player.h"

/* Those of the span that the report in hand ends. Call it before the follower sees that report. */
move_set moves_in_hand(const player *self);

/* Counts the span, once the follower has seen its report. */
void moves_count(player *self, move_set moves, const follower_outcome *result);

/* Counts a jump with this velocity, in body axes. */
void moves_launch(player *self, vec3 velocity);
