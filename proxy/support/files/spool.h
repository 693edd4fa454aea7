/* Records put by for later: a few in memory, and the rest in a temporary file. */
#pragma once

#include "proxy/support/base/text.h"

/* Starts zeroed. */
typedef struct spool {
    text recent;
    FILE *file;
    uint64_t file_size;
    int file_error; /* the errno after which the file takes no more, or 0 */
} spool;

/* False, with nothing added and nothing lost, when there is no more room. */
bool spool_add(spool *self, uint32_t tag, const void *bytes, size_t size, failure *why);

typedef void spool_reader(void *context, uint32_t tag, const uint8_t *bytes, size_t size);

/* Hands over every record, oldest first, and leaves the spool zeroed. */
bool spool_drain(spool *self, spool_reader *take, void *context, failure *why);

void spool_free(spool *self);
