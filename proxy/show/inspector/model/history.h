/* The events so far, as numbered rows. A message is kept as its bytes and decoded again when it is
 * looked at. Past the memory limit the oldest rows go.
 *
 * One thread appends. A row never changes, so others read without a lock between history_pin and
 * history_unpin, and neither side waits for the other. */
#pragma once

#include "proxy/show/inspector/model/track_record.h"

typedef struct history history;

/* Which lists a row is in when there is no filter. */
typedef enum row_listing { LISTED_ALWAYS, LISTED_WITH_ALL, LISTED_BY_FILTER } row_listing;

typedef struct history_row {
    int64_t at; /* microseconds on the page's time axis */
    const struct kept_event *kept;
    uint32_t session; /* as the page numbers them: on from one file to the next */
    uint32_t track;   /* or 0 */
    uint8_t listing;
    uint8_t record_count;
} history_row;

/* Rows from `first` up to, but not including, `end`. */
typedef struct row_range {
    uint32_t first;
    uint32_t end;
} row_range;

history *history_create(size_t memory_limit);
void history_destroy(history *self);

/* Keeps an event as row number history_range().end. Of `row`, the caller gives `at`, `session`,
 * `track` and `listing`. False when memory or row numbers have run out. */
bool history_append(history *self, const event *happened, history_row row,
                    const track_records *records);

row_range history_range(history *self);

/* Holds the rows in the returned range in memory. Be brief: the limit is not enforced meanwhile. */
row_range history_pin(history *self);
void history_unpin(history *self);

/* These need a pin, or the appending thread. */

const history_row *history_row_at(const history *self, uint32_t id);
/* The last row at or before `at`, or else the first. `range` must be in time order. */
uint32_t history_locate(const history *self, row_range range, int64_t at);
const uint8_t *history_row_records(const history_row *row);
/* The row's event with its header alone: no message, details or objects. */
const event *history_row_header(const history_row *row);
/* What was known of the event's object at that moment. Its id is 0 if nothing was. */
const known_object *history_row_object(const history_row *row);

/* Room for one event at a time. Starts zeroed. */
typedef struct revived_event {
    event happened;
    message said;
    field_tree tree;
} revived_event;

/* Makes the whole event again, apart from `objects`. */
event *history_revive(const history_row *row, const catalogue *layouts, revived_event *room);
