#include "physics/dat/arena.h"

#include <stdint.h>
#include <stdlib.h>

/* Chunks grow with the arena between these sizes, so that a small record stays small. */
#define MIN_CHUNK_BYTES ((size_t)512)
#define MAX_CHUNK_BYTES ((size_t)32 << 10)

struct dat_arena_chunk {
    struct dat_arena_chunk *next;
    size_t capacity;
    size_t used;
    _Alignas(max_align_t) unsigned char bytes[];
};

static struct dat_arena_chunk *add_chunk(dat_arena *arena, size_t needed) {
    size_t capacity = arena->bytes < MIN_CHUNK_BYTES ? MIN_CHUNK_BYTES : arena->bytes;
    capacity = capacity > MAX_CHUNK_BYTES ? MAX_CHUNK_BYTES : capacity;
    capacity = capacity < needed ? needed : capacity;
    struct dat_arena_chunk *chunk = calloc(1, sizeof *chunk + capacity);
    if (chunk != NULL) {
        chunk->capacity = capacity;
        chunk->next = arena->chunks;
        arena->chunks = chunk;
        arena->bytes += sizeof *chunk + capacity;
    }
    return chunk;
}

void *dat_arena_take(dat_arena *arena, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size) {
        return NULL;
    }
    const size_t alignment = _Alignof(max_align_t);
    size_t needed = (count * item_size + alignment - 1) / alignment * alignment;
    struct dat_arena_chunk *chunk = arena->chunks;
    if (chunk == NULL || chunk->capacity - chunk->used < needed) {
        chunk = add_chunk(arena, needed);
    }
    if (chunk == NULL) {
        return NULL;
    }
    void *room = chunk->bytes + chunk->used;
    chunk->used += needed;
    return room;
}

void dat_arena_free(dat_arena *arena) {
    struct dat_arena_chunk *chunk = arena->chunks;
    *arena = (dat_arena){0};
    while (chunk != NULL) {
        struct dat_arena_chunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
}
