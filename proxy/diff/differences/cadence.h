/* Where one of two clients that have been lined up reports far more or less often. */
#pragma once

#include "proxy/diff/lineup/lineup.h"
#include "proxy/diff/report/report.h"

void diff_leg_cadence(report *out, leg along);
