/* Where two trajectories that have been lined up part. */
#pragma once

#include "proxy/analysis/diff/lineup/lineup.h"
#include "proxy/analysis/diff/report/report.h"

/* Compares the two bodies' travel from where each began the leg, in the axes that each had there,
 * so that they need not be in the same place. Reports the first parting. */
void diff_leg_paths(diff_report *out, lineup_leg along);

/* For one body in one place: reports the first pose of one side that is off the other's path at the
 * same moment. `checked` is the side whose poses are the sparser. Returns how many it checked. */
size_t diff_same_path(diff_report *out, const lineup *lined, size_t checked);
