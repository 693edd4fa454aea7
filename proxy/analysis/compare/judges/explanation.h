/* Puts what the legs show into words. */
#pragma once

#include "proxy/analysis/compare/judges/evidence.h"
#include "proxy/analysis/findings/finding.h"

/* Starts `out` as `facing`, `undeclared-sidestep`, `unsent-key` or `speed-mismatch`. */
void explanation_describe(finding *out, const evidence *found);

/* Starts `out` as `unexplained`, for the worst of `count` legs that have a gap. */
void explanation_describe_gap(finding *out, const leg *worst, int count);

/* `unexplained` too: the latest of `count` legs in every direction, in none of which it stirred. */
void explanation_describe_stalls(finding *out, const leg *latest, int count);
