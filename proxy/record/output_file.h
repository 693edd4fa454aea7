/* A file being written: readable by its owner alone, and compressed when its name ends in .zst.
 * After a failed write it takes no more, and what was written before stays readable. */
#pragma once

#include "proxy/base/text.h"

typedef struct output_file output_file;

/* Refuses an existing file unless `force`. "-" is stdout. */
output_file *output_file_create(const char *path, bool force, failure *why);

void output_file_write(output_file *self, const void *bytes, size_t size);
byte_sink output_file_sink(output_file *self);

/* Makes all that was written readable by others. Both return false once any write has failed. */
bool output_file_flush(output_file *self, failure *why);
bool output_file_close(output_file *self, failure *why);
