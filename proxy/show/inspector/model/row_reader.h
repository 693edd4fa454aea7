/* Reads rows back as events, and writes them as the page wants them. One for each thread. */
#pragma once

#include "proxy/show/inspector/model/page_model.h"

/* Starts zeroed, apart from `model`. Every call needs a pin on the model's rows. */
typedef struct row_reader {
    page_model *model;
    const history_row *row;
    revived_event revived;
    object_table objects;
    known_object other;
    char other_name[TRACK_LIST_NAME_LIMIT + 1];
    text scratch;
} row_reader;

void row_reader_free(row_reader *self);

/* Makes a row the current one. Its event knows its own object as it was then, and others by name.
 * It is valid until the next call. */
const event *row_reader_load(row_reader *self, uint32_t id);

/* Adds a row's track records. If it has any, it becomes the current one. */
void row_reader_add_records(row_reader *self, uint32_t id, text *out);

/* Add members about the current row to the JSON object that is open: those of a Row, and those of a
 * Detail apart from "spans" (see assets/types.d.ts). */
void row_reader_add_line(row_reader *self, uint32_t id, text *out);
void row_reader_add_detail(row_reader *self, text *out);

/* Adds the value of "spans": for each field's dotted path, its offset and size. */
void row_reader_add_spans(row_reader *self, text *out);
