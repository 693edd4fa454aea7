/* One body's latest legs, and what they come to. Where they part from their routes, each single
 * change is tried, and the one that explains them names the finding. A gap that no change explains
 * and no healthy client could open is `unexplained`. */
#pragma once

#include "proxy/analysis/compare/judges/episode.h"
#include "proxy/analysis/compare/judges/evidence.h"
#include "proxy/analysis/findings/finding.h"

/* Starts zeroed. */
typedef struct casebook {
    leg legs[EVIDENCE_MOST_LEGS]; /* oldest first */
    int count;
    episode said[CHANGE_KIND_COUNT][2]; /* by severity */
    change culprit;                     /* that the latest fault named */
    double open_since; /* `t` of the first gap that is waiting for an explanation */
    bool has_open_gap;
    int stalls;      /* legs that were to go somewhere since the body last stirred, */
    unsigned barred; /* and a bit for each eighth of the compass into which they were sent */
} casebook;

/* Takes each leg in turn. True when `out` holds a finding. */
bool casebook_add(casebook *self, const leg *seen, finding *out);

/* Gives the verdict on gaps that have waited long enough by `time` for more evidence. True when
 * `out` holds a finding. */
bool casebook_expire(casebook *self, double time, finding *out);

/* Whether a fault has shown that the body does not face as it says, so that nothing else about its
 * travel can be judged. */
bool casebook_doubts_heading(const casebook *self);
