/* What a report's filter must know in place of the layouts: every key, and the tables that name
 * enums' values and flag words' bits. Starts zeroed. */
#pragma once

#include "protocol/codec/message.h"
#include "proxy/show/inspector/model/byte_set.h"
#include "proxy/support/base/text.h"

typedef struct report_vocabulary {
    dat_arena arena;
    byte_set seen_tables;
    id_map tables_by_address;
    text tables;
} report_vocabulary;

/* Adds a field's kind to a JSON list, and then the number of its table if it has one. This is a
 * span_annotator whose context is the vocabulary. */
void report_vocabulary_annotate(void *context, const field *node, text *out);

/* Adds {"keys": [[key, kind, table]...], "tables": [[[value, name]...]...]}. Call it last. */
void report_vocabulary_json(report_vocabulary *self, const catalogue *layouts, text *out);

void report_vocabulary_free(report_vocabulary *self);
