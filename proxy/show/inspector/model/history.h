/* The events so far, as numbered rows. A message is kept as its bytes and decoded again when it is
 * looked at. Past the memory limit the oldest rows go.
 *
 * One thread appends. A row never changes, so others read without a lock between history_pin and
 * history_unpin, and neither side waits for the other. */
#pragma once

#include "proxy/show/inspector/model/kept_event.h"

typedef struct history history;

/* Which lists a row is in when there is no filter. */
typedef enum row_listing { LISTED_ALWAYS, LISTED_WITH_ALL, LISTED_BY_FILTER } row_listing;

typedef struct history_row {
    int64_t at;          /* microseconds on the page's time axis */
    const uint8_t *kept; /* see kept_event.h */
    uint32_t session;    /* as the page numbers them: on from one file to the next */
    uint32_t track;      /* or 0 */
    uint32_t packet;
    uint16_t context; /* which of its block's */
    uint8_t type;
    uint8_t listing : 2;
    uint8_t is_drawn : 1; /* it may give track records */
} history_row;

/* Rows from `first` up to, but not including, `end`. */
typedef struct row_range {
    uint32_t first;
    uint32_t end;
} row_range;

history *history_create(size_t memory_limit);
void history_destroy(history *self);

/* Keeps an event as row number history_range().end, and with it the track records in `sweeps`,
 * which may be NULL. Of `row`, the caller gives `at`, `session`, `track`, `listing` and `is_drawn`.
 * False when memory or row numbers have run out. */
bool history_append(history *self, const event *happened, history_row row, const text *sweeps);

row_range history_range(history *self);

/* Holds the rows in the returned range in memory. Be brief: the limit is not enforced meanwhile. */
row_range history_pin(history *self);
void history_unpin(history *self);

/* These need a pin, or the appending thread. */

const history_row *history_row_at(const history *self, uint32_t id);
/* The last row at or before `at`, or else the first. `range` must be in time order. */
uint32_t history_locate(const history *self, row_range range, int64_t at);
/* Makes the whole event again, apart from `objects`. */
event *history_revive(const history *self, uint32_t id, const catalogue *layouts,
                      revived_event *room);
