/* --fields: chosen keys of each event, as one row of a table. */
#pragma once

#include "proxy/events/timeline/event.h"

typedef struct columns columns;

/* `names` are keys, separated by commas. Events that name their file get a `file` column
 * in front, unless it is among them. */
columns *columns_create(const char *names, const catalogue *layouts, failure *why);
void columns_destroy(columns *self);

/* `separator` is ',' for CSV or '\t' for text. Several values share a cell, joined by commas.
 * Text that a spreadsheet would run as a formula gets an apostrophe in front. */
void columns_add_header(text *out, const columns *self, bool with_file, char separator);
void columns_add_row(text *out, const columns *self, const event *happened, char separator);

/* One JSON object. A key with several values gives an array, and one with none is left out. */
void columns_add_json(text *out, const columns *self, const event *happened);
