/* Where one of two clients that have been lined up reports far more or less often. */
#pragma once

#include "proxy/analysis/diff/lineup/lineup.h"
#include "proxy/analysis/diff/report/report.h"

void diff_leg_cadence(diff_report *out, lineup_leg along);
