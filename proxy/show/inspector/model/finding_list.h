/* The verdict as the page lists it: each occurrence of a finding, which outlives its row, and what
 * was and was not checked. Starts zeroed. */
#pragma once

#include "proxy/show/inspector/model/event_scrub.h"
#include "proxy/show/inspector/model/history.h"

/* Repeats may not take the last places, which are kept for new causes. */
enum { FINDING_LIST_LIMIT = 100000, FINDING_LIST_REPEAT_LIMIT = 90000 };

typedef struct finding_list {
    text items;     /* JSON objects, each followed by a comma */
    size_t *starts; /* where each begins */
    size_t count, capacity;
    uint64_t lost;
    text closing; /* JSON objects: the check and remark lines */
} finding_list;

/* Call before `row` is appended to `rows`. Its message is looked for in `earlier`. */
void finding_list_add(finding_list *self, const event *happened, const history_row *row,
                      history *rows, row_range earlier);

/* Takes whole lines of a comparison's closing JSONL. `scrub` may be NULL. */
void finding_list_close(finding_list *self, const char *lines, size_t size,
                        const event_scrub *scrub);

/* Adds a sentence to those lines. */
void finding_list_remark(finding_list *self, const char *sentence, const event_scrub *scrub);

/* Adds an array of those from the one with that index. */
void finding_list_json(const finding_list *self, size_t from, text *out);

void finding_list_free(finding_list *self);
