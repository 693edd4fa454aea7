/* Whether a trace goes where A went, and for long enough to tell. */
#pragma once

#include "proxy/analysis/diff/lineup/lineup.h"
#include "proxy/analysis/diff/report/report.h"

/* B is a trace in the same place as A, and both have poses. If `must_cover_all`, it was made from
 * A's inputs, and otherwise half of A's movement will do. Returns how many poses were compared. */
size_t diff_trace_path(diff_report *out, const lineup *lined, bool must_cover_all);
