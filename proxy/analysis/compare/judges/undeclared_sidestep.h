/* `undeclared-sidestep`: sideways travel that no key asked for, and that no wall could give. */
#pragma once

#include "proxy/analysis/compare/judges/episode.h"
#include "proxy/analysis/compare/judges/span.h"
#include "proxy/analysis/findings/finding.h"

/* The sideways stretch so far. Starts zeroed. */
typedef struct undeclared_sidestep_watch {
    double since;
    double seconds;
    position place;
    vec3 progress;   /* metres across (x) and along (y) the expected path */
    float commanded; /* metres */
    float bend;      /* likewise */
    float allowance; /* metres more that timing could account for */
    const char *excuse, *pace_excuse;
    bool was_held;
    episode episode;
} undeclared_sidestep_watch;

/* Ends the stretch, at a span that cannot be judged. */
void undeclared_sidestep_interrupt(undeclared_sidestep_watch *self);

/* Takes each span on the ground in turn. True when `out` holds a finding. */
bool undeclared_sidestep_judge(undeclared_sidestep_watch *self, const span *seen, finding *out);
