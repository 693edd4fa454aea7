/* The events so far, and where to find among them what the panels show. One thread adds events,
 * and the view's thread does all else, between journal_catch_up and journal_release. */
#pragma once

#include "proxy/events/filter/filter.h"
#include "proxy/show/inspector/model/history.h"

/* Row numbers in ascending order. Starts zeroed. */
typedef struct journal_rows {
    uint32_t *ids;
    size_t count, capacity;
} journal_rows;

/* The rows that say how the player stands. */
typedef enum journal_gauge {
    GAUGE_SENT,
    GAUGE_RELAYED,
    GAUGE_POSITION,
    GAUGE_ERROR,
    GAUGE_COUNT,
} journal_gauge;

enum { JOURNAL_MOST_CAUSES = 256 };

typedef struct journal_cause {
    uint64_t id;
    uint32_t row; /* its latest */
    uint64_t count;
    bool is_fault;
    text words; /* its kind, and its first summary */
} journal_cause;

typedef struct journal_link {
    uint64_t messages, gaps, resent, errors;
    _Atomic int64_t round_trip; /* microseconds, or 0. The adding thread sets it */
} journal_link;

typedef struct journal {
    const catalogue *layouts;
    history *events;
    row_range range; /* the rows that are pinned */
    uint32_t indexed, listed_to;
    journal_rows gauges[GAUGE_COUNT];
    journal_cause causes[JOURNAL_MOST_CAUSES]; /* faults first */
    size_t cause_count;
    journal_link link;

    filter *chosen; /* or NULL */
    bool shows_all;
    journal_rows listed;

    revived_event revived;
    object_table objects;
} journal;

void journal_init(journal *self, const catalogue *layouts);
void journal_free(journal *self);
void journal_add(void *context, const event *happened);

/* Reads a bounded number of new rows. True when it has read them all. */
bool journal_catch_up(journal *self);
void journal_release(journal *self);

/* Lists the rows afresh. Takes over `chosen`. */
void journal_choose(journal *self, filter *chosen, bool shows_all);

/* Valid until the next call. NULL once the row has been dropped for want of memory. */
const event *journal_event(journal *self, uint32_t id);

/* The gauge's last event in that row's login, at or before the row; or NULL. */
const event *journal_gauge_at(journal *self, journal_gauge gauge, uint32_t id);

/* How many of the rows are at or before `id`. */
size_t journal_rows_upto(const journal_rows *rows, uint32_t id);
