/* What the page's filter box must know in place of the layouts: every key, and the tables that name
 * enums' values and flag words' bits. Starts zeroed. */
#pragma once

#include "protocol/codec/message.h"
#include "proxy/show/inspector/model/byte_set.h"
#include "proxy/support/base/text.h"

typedef struct page_vocabulary {
    dat_arena arena;
    byte_set seen_tables;
    id_map tables_by_address;
    text tables;
} page_vocabulary;

/* A field's kind, plus 16 times one more than the number of its table if it has one. */
int64_t page_vocabulary_type(page_vocabulary *self, const field *node);

/* Adds a WrittenVocabulary (see assets/types.d.ts). Call it last. */
void page_vocabulary_json(page_vocabulary *self, const catalogue *layouts, text *out);

void page_vocabulary_free(page_vocabulary *self);
