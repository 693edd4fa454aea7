/* The one path that every source feeds:
 *
 *     datagram -> session tracker -> message -> compare -> filter -> terminal, JSONL, CSV
 *
 * One thread runs a pipeline. It reads no clock and opens no file. */
#pragma once

#include "proxy/analysis/compare/comparer.h"
#include "proxy/events/filter/filter.h"
#include "proxy/events/timeline/health.h"
#include "proxy/show/table/columns.h"

typedef enum output_format { FORMAT_TEXT, FORMAT_JSONL, FORMAT_CSV } output_format;

/* Which events are shown when there is no filter. */
typedef enum pipeline_selection {
    SELECT_MOVEMENT, /* movement messages, and every event that is not a message */
    SELECT_ALL,
    SELECT_COMPARISON, /* samples, unscored spans, findings, errors and markers */
    SELECT_FINDINGS,   /* findings, errors and markers */
    SELECT_ERRORS,     /* errors and markers */
} pipeline_selection;

typedef struct pipeline_settings {
    const catalogue *layouts;
    const char *file;     /* put on every event; NULL for none */
    uint16_t server_port; /* 0 to work it out */
    bool keep_secrets;
    bool ignore_checksums; /* decode datagrams whose checksum is wrong */
    bool count_only;       /* check and count messages, without building events for them */

    bool compare;
    compare_settings comparison;

    /* Events outside this span of `t` are tracked but reach no sink. `to` is 0 for no end. */
    int64_t from;
    int64_t to;

    pipeline_selection selection;
    const filter *filter; /* replaces the selection; may be NULL */
    output_format format;
    const columns *columns; /* --fields; may be NULL */
    bool verbose;
    bool colour;
    unsigned (*screen_width)(void); /* asked for each batch of text; NULL or 0 for no limit */
    bool omit_header;               /* of JSONL or CSV, when another pipeline has written it */

    /* These two are given whole lines, in batches. */
    byte_sink screen;    /* the selected events, in `format` */
    byte_sink timeline;  /* the selected events, as JSONL */
    byte_sink verdict;   /* the cause, check and remark lines of a comparison, at its end */
    event_sink observer; /* every event, whatever the selection */
    /* Called for each session when it ends, or the capture does. May be NULL. */
    void (*session_ended)(void *context, const session_summary *summary);
    void *session_context;
    /* Called for each datagram of the game's, before its events and whatever `from` and `to` say.
     * Datagrams whose side was not yet clear come when it is. May be NULL. */
    void (*datagram_placed)(void *context, const datagram *seen, const session_placement *where);
    void *placement_context;
} pipeline_settings;

typedef struct pipeline pipeline;

pipeline *pipeline_create(const pipeline_settings *settings);
void pipeline_destroy(pipeline *self);

/* Returns the session that the datagram belongs to, or 0 when it is not (yet) known to be the
 * game's. A password never reaches an event, unless `keep_secrets`. */
uint32_t pipeline_feed(pipeline *self, const datagram *seen);

/* Adds a marker event at a Unix time in microseconds. */
void pipeline_mark(pipeline *self, int64_t time, const char *note);

/* Hands the sinks the lines that are waiting. Call it whenever the source goes idle. */
void pipeline_flush(pipeline *self);

/* Ends every session and flushes. Nothing may be fed afterwards. */
void pipeline_finish(pipeline *self);

const capture_totals *pipeline_totals(const pipeline *self);

/* NULL unless `compare`. */
comparer *pipeline_comparer(const pipeline *self);

/* Adds the first line of JSONL or of a table, which has a `file` column when `file` is set. Adds
 * nothing for text. */
void pipeline_add_header(text *out, const pipeline_settings *settings);
