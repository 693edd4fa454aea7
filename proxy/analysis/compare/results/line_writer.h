/* Writes the comparison's lines: samples, unscored spans, findings and errors. */
#pragma once

#include "proxy/analysis/compare/prediction/predictor.h"
#include "proxy/analysis/compare/results/scoreboard.h"
#include "proxy/analysis/findings/verdict.h"
#include "proxy/events/timeline/event.h"

/* Who reported a position, and why. */
typedef enum report_cause {
    CAUSE_CLIENT,
    CAUSE_ECHO,   /* the server sent back what the client had said */
    CAUSE_FORCED, /* the server put the body somewhere */
    CAUSE_TELEPORT,
    CAUSE_UPDATE, /* any other position from the server */
} report_cause;

typedef struct scored_sample {
    position reported;
    const course *predicted;
    double seconds;           /* since the report that it was predicted from */
    bool is_moving;           /* the body moved, or should have */
    bool in_world;            /* it was predicted with game data */
    const forecast *forecast; /* for what was fitted afterwards; may be NULL */
} scored_sample;

/* Starts zeroed, but for `sink`. */
typedef struct line_writer {
    event_sink sink;
    event moment; /* every line takes its time, session and packet from this */
    bool keeps_scores;
    bool omits_samples; /* nobody reads their lines, so they only count in the scores */
    int64_t from, to;   /* lines outside this span of `t` are dropped; `to` is 0 for no end */
    scoreboard scores;
    verdict verdict;
    id_map named; /* how often each cause, and each kind, has been found in each login */
    field_tree tree;
    finding finding; /* for a judge to fill, and line_writer_add_finding to send */
} line_writer;

/* The moment's `t`, in seconds. */
static inline double line_writer_now(const line_writer *self) {
    return (double)self->moment.t / MICROSECONDS_PER_SECOND;
}

/* Whether lines of this moment are wanted. */
bool line_writer_is_in_span(const line_writer *self);

void line_writer_add_sample(line_writer *self, uint32_t object, report_cause cause,
                            const scored_sample *scored);

/* `reported` may be NULL. */
void line_writer_add_unscored(line_writer *self, uint32_t object, report_cause cause,
                              unscored_reason reason, const position *reported);

/* The first of a cause in a login is a finding. The rest are repeats, with a count. */
void line_writer_add_finding(line_writer *self, uint32_t object);

/* Whether this login has had a finding of that kind about that object, of at least that severity.
 * What follows from it need not be named again. */
bool line_writer_has_named(const line_writer *self, uint32_t object, finding_kind kind,
                           finding_severity least);

/* Counts one thing as checked or, given a constant `clause` that says why, as not. */
void line_writer_count_check(line_writer *self, verdict_topic topic, const char *clause);

/* A sentence for the verdict, which replaces the last on that constant `topic` in this login. */
void line_writer_remark(line_writer *self, const char *topic, const char *sentence);

void line_writer_add_error(line_writer *self, uint32_t object, const char *cause);

void line_writer_free(line_writer *self);
