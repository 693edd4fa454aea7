/* `speed-mismatch`: a slot that is steadily too fast or too slow over several reports. */
#pragma once

#include "proxy/analysis/compare/judges/span.h"
#include "proxy/analysis/findings/finding.h"

typedef enum pace_slot { PACE_FORWARD, PACE_SIDESTEP, PACE_TURN, PACE_SLOT_COUNT } pace_slot;

/* About a second of one slot's movement, from one span or from several short ones. */
typedef struct pace_lap {
    double since;
    position place;
    double seconds;
    double excess;  /* seconds' worth of movement beyond what was commanded */
    double backlog; /* of the first span */
    double leash;   /* seconds' worth that the leash may have taken */
    int reports;
    int starts;         /* spans that did not follow on from the last; each adds timing error */
    const char *excuse; /* as in a span */
    const char *slow_excuse; /* which only excuses slowness */
} pace_lap;

enum { PACE_LAPS = 8 };

typedef struct pace_record {
    float commanded; /* metres or degrees a second, unsigned; the laps are all at this pace */
    bool is_excused; /* they are all in doubt, or none is */
    double last_end;
    pace_lap laps[PACE_LAPS + 1]; /* oldest first, and then the one that is being added to */
    int lap_count;                /* of whole ones */
    int raised;                   /* the sign of the episode that has been reported, or 0 */
} pace_record;

/* Starts zeroed. */
typedef struct speed_mismatch_watch {
    pace_record slots[PACE_SLOT_COUNT];
} speed_mismatch_watch;

/* Takes each span on the ground in turn, for one slot. True when `out` holds a finding. */
bool speed_mismatch_judge(speed_mismatch_watch *self, pace_slot slot, const span *seen,
                          finding *out);
