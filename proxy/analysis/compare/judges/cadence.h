/* `cadence`: too few reports, or too many.
 *
 * Retail reports a key event at once; a new cell or contact plane at once; and otherwise, on the
 * ground, a second after its last report if the pose has changed. */
#pragma once

#include "proxy/analysis/compare/judges/episode.h"
#include "proxy/analysis/findings/finding.h"
#include "proxy/game/wire/reading.h"

/* One of the client's reports, and what led up to it. */
typedef struct cadence_report {
    report_kind kind;
    double time;
    position place;
    bool repeats_keys;  /* a MoveToState that changes nothing */
    bool is_prompted;   /* a teleport, a forced position or a landing called for it */
    float speed;        /* metres a second: the most that it was told to move since the last */
    bool as_commanded;  /* it moved or turned just as told for all of that time */
    double airborne;    /* seconds of that time */
    const char *excuse; /* a clause that turns a fault into a note, or NULL */
} cadence_report;

/* Reports that retail would not have sent, each soon after the one before. */
typedef struct cadence_burst {
    double since, last;
    position place;
    int count;
    double weight;
    double dense_since; /* when they last began to come at a flood's rate */
    double dense_weight;
    bool raised;
} cadence_burst;

/* Starts zeroed. */
typedef struct cadence_watch {
    bool has_last;
    double last_time;
    position last_place;
    float last_grade; /* rise over run on the way to the last report */
    episode silences, missed_cells;
    cadence_burst burst;
} cadence_watch;

/* Ends a burst of extra reports if none has come for a while before `time`. True when `out` holds
 * a finding. */
bool cadence_expire(cadence_watch *self, double time, finding *out);

/* Takes each of the client's reports in turn. True when `out` holds a finding. */
bool cadence_judge(cadence_watch *self, const cadence_report *report, finding *out);
