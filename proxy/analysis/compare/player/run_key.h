/* Retail sends nothing when the run key alone changes, so only the body's pace shows it. */
#pragma once

#include "proxy/analysis/compare/following/follower.h"

/* Starts zeroed. */
typedef struct run_key_watch {
    bool kept_pace; /* the body was seen to move as its last MoveToState says */
    int suspects;   /* the spans since then, each of which a change of the run key explains */
    double since;   /* `t` of the first such change */
    bool was_run;   /* before it */
    bool has_said;  /* a change, at the latest report */
} run_key_watch;

/* A span in which nothing but the keys should have moved the body. */
typedef struct run_key_span {
    const course *start; /* as it was predicted to set out */
    double seconds;
    bool matched;
    bool knows_rate;
    const motion_raw *keys; /* those that the report at its end brings, or NULL */
} run_key_span;

/* Call it once the follower has seen the report. A change is predicted from as soon as it is
 * suspected, and is said and shown to the judges only when a later report bears it out. */
void run_key_follow(run_key_watch *self, follower *runner, const run_key_span *last);

motion_raw run_key_toggled(motion_raw keys);
