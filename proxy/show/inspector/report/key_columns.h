/* For each key that a filter may name, its values in a run of rows. A report's filter then unpacks
 * only the columns that it asks about, and no row. Starts zeroed, but for `words`. */
#pragma once

#include "proxy/events/timeline/event.h"
#include "proxy/show/inspector/model/page_vocabulary.h"

typedef struct key_columns {
    page_vocabulary *words;
    dat_arena arena;
    byte_set keys;
    struct key_column *columns; /* in the order of `keys` */
    size_t capacity;
    text path;
    text value;
} key_columns;

/* `row` counts from the start of the run, and rises from call to call. */
void key_columns_add(key_columns *self, uint32_t row, const event *happened);

/* Hands over each column as a KeyColumn (see assets/types.d.ts), and starts a new run. A built-in
 * key's name begins with "@". */
void key_columns_drain(key_columns *self, void (*take)(void *context, const char *key, text *json),
                       void *context);
