/* `blocked`: movement is commanded, and the body does not advance. */
#pragma once

#include "proxy/analysis/compare/judges/episode.h"
#include "proxy/analysis/compare/judges/span.h"
#include "proxy/analysis/findings/blockage.h"

/* The stalled stretch so far. Starts zeroed. */
typedef struct blocked_watch {
    blockage stop;
    episode episode;
} blocked_watch;

/* Ends the stretch, at a span that cannot be judged. */
void blocked_interrupt(blocked_watch *self);

/* Whether the span made so little headway that the judge will want to know what was in its way. */
bool span_is_stalled(const span *seen);

/* Takes each span on the ground in turn. True when `out` holds a finding. */
bool blocked_judge(blocked_watch *self, const span *seen, finding *out);
