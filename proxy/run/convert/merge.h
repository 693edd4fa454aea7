/* Reads several captures as one, in order of time. Each keeps its own order, and is open only
 * while the merge is within its span, so a recording in thousands of parts needs little memory. */
#pragma once

#include "proxy/traffic/capture/source.h"

enum { MERGE_OVERLAP_LIMIT = 256 }; /* captures that cover the same moment */

typedef struct merge merge;

/* Fails if any source cannot be opened, other kinds of file in a folder aside. */
merge *merge_open(const source_list *sources, stream_watcher watcher, failure *why);

/* False at the end. The bytes are valid until the next call. A capture that turns out to be cut
 * short or damaged is reported on stderr, and the others go on. */
bool merge_next(merge *self, datagram *next);

/* Returns whether every capture was free of damage, as far as it was read. */
bool merge_close(merge *self);
