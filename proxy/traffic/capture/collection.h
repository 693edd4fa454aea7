/* The files in an archive, which any threads may read in any order.
 *
 * An archive can be read only from front to back. So readers are kept between files, and each file
 * goes to the nearest one before it. When starting over has cost several times what unpacking
 * everything would, everything is unpacked into a temporary file, which keeps the time linear. */
#pragma once

#include "proxy/traffic/capture/stream.h"

typedef struct collection collection;

/* Lists the archive. If it is damaged, that gives the files before the damage. */
collection *collection_open(const char *path);
void collection_close(collection *self);

/* Why the list may not be whole, without the archive's name; or NULL. */
const char *collection_problem(const collection *self);

size_t collection_count(const collection *self);
const char *collection_name(const collection *self, size_t index); /* ARCHIVE/MEMBER */
uint64_t collection_size(const collection *self, size_t index);

/* Whatever is wrong with the file shows as a failure of the stream. */
byte_stream *collection_stream(collection *self, size_t index, stream_watcher watcher);
