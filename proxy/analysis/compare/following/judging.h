/* Inside following/: shows the stretch that a report ends to the judges that it suits, and counts
 * what could be judged. */
#pragma once

#include "proxy/analysis/compare/following/measuring.h"

/* Call it once the predictor has started again from the report. */
void judging_run(follower *self, const stretch *ended);

/* For a stretch that cannot be judged. */
void judging_interrupt(follower *self);
