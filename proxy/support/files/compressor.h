/* Compresses a file piece by piece, so that all of it can be read after each piece. */
#pragma once

#include "proxy/support/base/text.h"

typedef struct compressor compressor;

/* Whether the name ends in .zst or .gz. */
bool compressor_is_wanted(const char *path);

/* For a name that wants one. NULL when out of memory. */
compressor *compressor_create(const char *path);
void compressor_destroy(compressor *self);

/* Adds the compressed form of `piece` to `out`. False when out of memory. */
bool compressor_add(compressor *self, const text *piece, bool last, text *out);

typedef struct compressor_ending {
    const char *bytes;
    size_t size;
} compressor_ending;

/* What makes a complete file of the pieces so far. The next piece must take its place. */
compressor_ending compressor_early_ending(const compressor *self);
