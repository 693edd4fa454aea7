/* `undeclared-sidestep`: sideways travel that no key asked for, and that no wall could give. */
#pragma once

#include "proxy/analysis/finding.h"
#include "proxy/analysis/judges/span.h"

/* The sideways stretch so far. Starts zeroed, and is zeroed to forget it. */
typedef struct sidestep_watch {
    double since;
    double seconds;
    position place;
    vec3 progress;   /* metres across (x) and along (y) the expected path */
    float commanded; /* metres */
    float bend;      /* likewise */
    float allowance; /* metres more that timing could account for */
    const char *doubt;
    bool was_held;
    bool raised;
} sidestep_watch;

/* Takes each span on the ground in turn. True when `out` holds a finding. */
bool sidestep_judge(sidestep_watch *self, const span *seen, finding *out);
