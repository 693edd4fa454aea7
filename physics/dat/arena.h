/* Many allocations that are freed together. A zeroed arena is empty and ready. */
#pragma once

#include <stddef.h>

typedef struct dat_arena {
    struct dat_arena_chunk *chunks;
    size_t bytes; /* all that the arena holds, used or not */
} dat_arena;

/* Zeroed room for `count` items, aligned for any type. NULL only when memory has run out. */
void *dat_arena_take(dat_arena *arena, size_t count, size_t item_size);

/* Frees everything, and leaves the arena empty. The arena may live inside its own memory. */
void dat_arena_free(dat_arena *arena);
