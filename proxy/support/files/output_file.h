/* A file being written: readable by its owner alone, and compressed when its name ends in .zst or
 * .gz. After a failed write it takes no more, and what was written before stays readable. */
#pragma once

#include "proxy/support/base/text.h"

typedef struct output_file output_file;

/* Refuses an existing file unless `force`. "-" is stdout. */
output_file *output_file_create(const char *path, bool force, failure *why);

/* A file that a full disk cuts short ends between two writes, so write whole lines or records. */
void output_file_write(output_file *self, const void *bytes, size_t size);
byte_sink output_file_sink(output_file *self);

/* These three return false once any write has failed. */

bool output_file_check(const output_file *self, failure *why);
/* Makes all that was written readable by others. */
bool output_file_flush(output_file *self, failure *why);
/* Accepts NULL. */
bool output_file_close(output_file *self, failure *why);

/* Closes and removes the file, for a command that could not start after all. Accepts NULL. */
void output_file_discard(output_file *self);
