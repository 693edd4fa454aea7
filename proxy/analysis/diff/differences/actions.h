/* What differs between the actions of two trajectories that have been lined up. */
#pragma once

#include "proxy/analysis/diff/lineup/lineup.h"
#include "proxy/analysis/diff/report/report.h"

/* Every field of two clients' messages, but for those that differ from session to session anyway:
 * the values of positions, sequence numbers and stamps. `trees` is scratch for the two sides. */
void diff_messages(diff_report *out, const catalogue *layouts, const lineup_pair *pair,
                   field_tree trees[SIDE_COUNT]);

/* The motion that each action comes to, for when one of the two is not a client's message. */
void diff_motions(diff_report *out, const lineup_pair *pair);

/* An action that only one side has. */
void diff_lone_action(diff_report *out, const lineup_pair *pair);

/* `first` is PAIR_SWAPPED, and the other half of the swap follows it. */
void diff_swap(diff_report *out, const lineup_pair *first);
