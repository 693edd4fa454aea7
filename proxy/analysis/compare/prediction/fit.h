/* Finds how long a body really lived between two reports.
 *
 * A report shows the pose at the client's last tick, which is not on the wire. But travel comes in
 * whole animation frames, so only a narrow range of durations gives the reported pose. */
#pragma once

#include "proxy/analysis/compare/prediction/course.h"
#include "proxy/analysis/tolerances.h"

/* Seconds either way that a fit may look: enough for a hitch. */
#define FIT_REACH (TOLERANCE_HITCH + 1.5 * TOLERANCE_TICK)

/* Metres from a report that count as reaching it: under half a frame's run. */
#define FIT_MATCH TOLERANCE_FIT

/* Metres between two poses, with the heading counted in. */
float fit_miss(position place, position seen);

typedef struct fit {
    double shift; /* seconds longer than was predicted */
    bool matched; /* the report was reached; if not, `shift` goes by the heading alone, or is 0 */
} fit;

/* The likeliest time, within FIT_REACH of `seconds` from `start`, at which the body is at `seen`.
 */
fit fit_duration(const course *start, const body_surroundings *around, double seconds,
                 position seen);
