/* Inside following/: measures the span that a report ends, and shows it to the judges it suits. */
#pragma once

#include "proxy/analysis/compare/following/follower.h"

#define SKID_SECONDS 1.3 /* after which the skid of a landing has all but ended */
#define MOVEMENT 0.005F  /* metres; less is standing still */

/* Call it before the predictor starts again from the report. */
span judging_measure(const follower *self, const follower_report *seen, const forecast *told);

/* And this after. `is_steady` is as the predictor had it before. */
void judging_run(follower *self, const follower_report *seen, span *last, bool is_steady);

/* For a span that cannot be judged. */
void judging_interrupt(follower *self);
