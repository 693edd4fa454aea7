/* All that goes through libarchive: zip, 7z, tar and RAR archives, and xz, bzip2 and LZ4. Errors
 * give the cause without the file's name. */
#pragma once

#include "proxy/traffic/capture/stream.h"

/* Goes through an archive's ordinary files once, in the order in which they are stored. */
typedef struct archive_reader archive_reader;

archive_reader *archive_reader_open(const char *path, failure *why);
void archive_reader_close(archive_reader *self); /* accepts NULL */

typedef enum archive_step { STEP_TO_FILE, STEP_TO_END, STEP_FAILED } archive_step;

archive_step archive_reader_step(archive_reader *self, failure *why);

/* Of the file that was stepped to. The name is UTF-8 with forward slashes; the size may be 0 when
 * the archive does not tell. */
void archive_reader_add_name(const archive_reader *self, text *out);
uint64_t archive_reader_size(const archive_reader *self);

/* Returns the number of bytes, 0 at the file's end, or -1 on failure. */
ptrdiff_t archive_reader_read(archive_reader *self, uint8_t *bytes, size_t capacity, failure *why);

/* Whether stepping over a file may take as long as reading it, as in a compressed tar. */
bool archive_reader_is_solid(const archive_reader *self);

/* Unpacks a stream of xz, bzip2 or LZ4. Takes over `packed`. */
byte_stream *archive_reader_unpack(byte_stream *packed);
