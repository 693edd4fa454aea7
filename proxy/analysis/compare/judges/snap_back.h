/* `snap-back`: the server puts the player somewhere that its client did not report. */
#pragma once

#include "proxy/analysis/compare/judges/episode.h"
#include "proxy/analysis/findings/finding.h"

/* Metres. A server may set a body down a little away from its report. */
#define SNAP_BACK_DISTANCE 0.3F

typedef struct snap_back {
    double time;
    position from; /* the client's latest report */
    position to;
    bool is_forced;
    bool was_reported; /* the client had been at `to` earlier */
} snap_back;

/* True when this begins an episode, and `out` holds its finding. */
bool snap_back_judge(episode *latest, const snap_back *seen, finding *out);
