/* Inside following/: measures the stretch that a report ends, for the judges. */
#pragma once

#include "proxy/analysis/compare/following/follower.h"

/* A report, with what the predictor knew before it started again from there. */
typedef struct stretch {
    const follower_report *seen;
    const forecast *told;
    unscored_reason reason;
    reported_pose last;
    course start;
    bool is_steady;
    body_surroundings around;
} stretch;

span measure_span(const follower *self, const stretch *ended);

/* For a steady stretch on the ground. Its `plain` is left to be tried. */
leg measure_leg(const follower *self, const stretch *ended, const span *measured);

key_event measure_key_event(const stretch *ended);
