/* A file being written: readable by its owner alone, and compressed when its name ends in .zst or
 * .gz. After a failed write it takes no more, and what was written before stays readable. */
#pragma once

#include "proxy/support/base/text.h"

typedef struct output_file output_file;

/* Refuses what overwriting_check does. "-" is stdout. A file that may be feeding the command's
 * input stays as it is until the new one, PATH.unfinished meanwhile, is closed. */
output_file *output_file_create(const char *path, bool force, failure *why);

/* Likewise, but the file takes its name only once it holds `start`, its first write. Neither a kill
 * nor a full disk leaves an empty one. */
output_file *output_file_begin(const char *path, bool force, const text *start, failure *why);

/* A file that a full disk cuts short ends between two writes, so write whole lines or records. */
void output_file_write(output_file *self, const void *bytes, size_t size);
byte_sink output_file_sink(output_file *self);

/* These four return false once any write has failed. */

bool output_file_check(const output_file *self, failure *why);
/* Makes all that was written readable by others. */
bool output_file_flush(output_file *self, failure *why);
/* Completes the file, which takes no more writes, and keeps other writers off it until it is
 * closed. */
bool output_file_finish(output_file *self, failure *why);
/* Removes a file into which nothing could be written. Accepts NULL. */
bool output_file_close(output_file *self, failure *why);

/* How many writes are known to be in the file. */
uint64_t output_file_stored_writes(const output_file *self);

/* Closes and removes the file, for a command that could not start after all. Accepts NULL. */
void output_file_discard(output_file *self);
