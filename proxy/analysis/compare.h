/* Sets predicted positions beside reported ones, and says why they part. */
#pragma once

#include "proxy/timeline/event.h"

typedef struct gamedata gamedata;

typedef struct compare_settings {
    gamedata *world; /* the user's DAT files, or NULL */
    double run_rate; /* 0 to learn it from the wire */
    bool free_run;
} compare_settings;

typedef struct comparer comparer;

/* Samples, unscored spans, findings and errors go to `out`. */
comparer *comparer_create(const compare_settings *settings, event_sink out);
void comparer_destroy(comparer *self);

/* Takes every message and transport event, in order. */
void comparer_accept(comparer *self, const event *happened);

/* Ends the episodes that are still open. */
void comparer_finish(comparer *self);
