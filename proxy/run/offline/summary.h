/* What `info` says of a capture. */
#pragma once

#include "proxy/run/pipeline/pipeline.h"

/* Sessions that are listed for one capture. Later ones are still counted. */
enum { LISTED_SESSION_LIMIT = 10000 };

typedef struct capture_summary {
    const char *file;
    const catalogue *layouts;
    const capture_totals *totals;
    const char *problem;       /* why it was not read to its end, or NULL */
    session_summary *sessions; /* by number, from 1; owned */
    size_t session_count;
    size_t session_capacity;
} capture_summary;

/* A pipeline's `session_ended`, with the summary as its context. */
void summary_note_session(void *context, const session_summary *ended);
void summary_free(capture_summary *summary);

typedef enum summary_style {
    SUMMARY_JSONL,
    SUMMARY_PAGE, /* a dozen lines and the counts by message */
    SUMMARY_ROW,  /* one line of a table */
} summary_style;

void summary_add_capture(text *out, const capture_summary *summary, summary_style style);

/* The line above a table of rows. */
void summary_add_heading(text *out);
