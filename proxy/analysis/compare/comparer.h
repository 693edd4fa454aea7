/* Sets predicted positions beside reported ones, and says why they part.
 *
 *     compared_session -> reading/ -> player/ or remote/ -> following/ -> prediction/ -> judges/
 *                                                                      -> findings/ -> results/
 *
 * docs/compare.md has the method, and docs/findings.md the judges' rules. */
#pragma once

#include "physics/collision/sweep.h"
#include "proxy/analysis/compare/results/scoreboard.h"
#include "proxy/analysis/findings/verdict.h"
#include "proxy/events/timeline/event.h"
#include "proxy/game/gamedata/gamedata.h"

typedef struct compare_settings {
    gamedata *world; /* the user's DAT files, or NULL */
    double run_rate; /* 0 to learn it from the wire */
    bool free_run;
    sweep_switches switches;
    byte_sink trace;               /* is given a JSON line for each sweep of a prediction */
    const sweep_observer *watcher; /* is told of the end of each such sweep; may be NULL */
    bool keeps_scores;             /* for the closing table */
    bool omits_samples;            /* nobody would read their lines */
    int64_t from, to; /* only lines within this span of `t` are made; `to` is 0 for no end */
} compare_settings;

typedef struct comparer comparer;

/* Samples, unscored spans, findings and errors go to `out`. */
comparer *comparer_create(const compare_settings *settings, event_sink out);
void comparer_destroy(comparer *self);

/* Takes every message and transport event, in order. */
void comparer_accept(comparer *self, const event *happened);

/* Ends the episodes that are still open. */
void comparer_finish(comparer *self);

/* The causes and checks so far. */
const verdict *comparer_verdict(const comparer *self);

/* With `keeps_scores`, the table. */
const scoreboard *comparer_scores(const comparer *self);
