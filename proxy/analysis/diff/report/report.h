/* Writes a diff's differences and findings, as text or as JSON lines. */
#pragma once

#include "proxy/analysis/diff/lineup/lineup.h"
#include "proxy/analysis/diff/reading/side.h"

typedef enum diff_kind {
    DIFFERENCE_FIELD,   /* present in one and absent in the other */
    DIFFERENCE_VALUE,   /* present in both, and not the same */
    DIFFERENCE_ORDER,   /* two changes came the other way round */
    DIFFERENCE_MISSING, /* an action of A's that B lacks */
    DIFFERENCE_EXTRA,   /* an action of B's that A lacks */
    DIFFERENCE_CADENCE,
    DIFFERENCE_PATH,
    DIFFERENCE_SWEEP,    /* their collision and ours, from the same start */
    DIFFERENCE_COVERAGE, /* too little of A could be compared */
} diff_kind;

enum { SIDE_A, SIDE_B, SIDE_COUNT };

/* What one side has of a difference. With `when.item` 0, it has nothing. */
typedef struct diff_stance {
    trajectory_moment when;
    const trajectory_action *action; /* may be NULL */
} diff_stance;

/* What the page is to show at a moment, besides the two bodies. */
typedef struct diff_mark {
    double t; /* on A's clock */
    bool is_finding;
    uint64_t packet; /* of B, or 0 */
    size_t details;  /* where its JSON begins in `mark_lines` */
} diff_mark;

typedef struct diff_report {
    byte_sink out;
    bool as_json;
    bool shows_all; /* every matched action, and every repetition of a difference */
    const trajectory *trajectories[SIDE_COUNT];
    const lineup *lined;
    float tolerance;   /* metres */
    bool is_explained; /* one mistake accounts for the whole of B's path */

    bool keeps_marks;
    diff_mark *marks;
    size_t mark_count, mark_capacity;
    text mark_lines;

    /* Set with report_at(), and kept from one difference to the next. */
    diff_stance stances[SIDE_COUNT];
    bool is_headed;

    /* The caller fills these before report_difference(), which empties them. */
    text summary;            /* a sentence */
    text values[SIDE_COUNT]; /* JSON, or empty for a value that is absent */
    text evidence;           /* members of a JSON object */

    id_map tallies; /* by kind and field */
    size_t difference_count;
    size_t finding_count;
    size_t hidden_count; /* repetitions that text leaves out */
    text line;
} diff_report;

static inline diff_stance stance_of(const trajectory_action *action) {
    return action != NULL ? (diff_stance){action->when, action} : (diff_stance){0};
}

/* Says where the differences that follow are. */
void report_at(diff_report *self, diff_stance a, diff_stance b);

/* With `shows_all`, a line for a pair of actions, whether or not they differ. */
void report_match(diff_report *self);

/* `field` is a dotted path, or NULL. */
void report_difference(diff_report *self, diff_kind kind, const char *field);

/* A finding of B's. It counts as a difference unless it is a note that the game's data explains, or
 * that A shares. */
void report_finding(diff_report *self, const side_finding *found, bool is_shared);

/* Where the two bodies were at `t` on A's clock, for the page's plot of errors. */
void report_error(diff_report *self, double t, position a, position b);

/* The same for bodies that may be in different places: B's travel less A's, in the body's axes.
 * Only if `keeps_marks`. */
void report_apart(diff_report *self, double t, vec3 error, float turned);

/* A time of B's on the page's clock, which is A's. */
double report_time_in_a(const diff_report *self, double t);

/* For values and evidence, to the millimetre. */
void report_json_position(text *out, const char *key, position place);
void report_json_vector(text *out, const char *key, vec3 vector);

/* Adds the members that say which body of which file a trajectory is, and the same in words. */
void report_add_trajectory(text *json, text *words, const diff_side *file, const trajectory *body);

void report_free(diff_report *self);
