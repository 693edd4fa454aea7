/* Inside physics/world: things found by id. The links live in the things themselves, so adding one
 * cannot fail. A zeroed index is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { WORLD_INDEX_BITS = 9, WORLD_INDEX_BUCKETS = 1 << WORLD_INDEX_BITS };

/* The first member of whatever is indexed. */
typedef struct world_link {
    uint32_t id;
    struct world_link *next;
} world_link;

typedef struct world_index {
    world_link *buckets[WORLD_INDEX_BUCKETS];
} world_index;

static inline size_t world_index_bucket(uint32_t id) {
    return (id * 0x9E3779B1U) >> (32 - WORLD_INDEX_BITS); /* Fibonacci hashing */
}

/* The pointer that leads to the thing with that id, or else to NULL. */
static inline world_link **world_index_slot(world_index *index, uint32_t id) {
    world_link **slot = &index->buckets[world_index_bucket(id)];
    while (*slot != NULL && (*slot)->id != id) {
        slot = &(*slot)->next;
    }
    return slot;
}

static inline void *world_index_find(world_index *index, uint32_t id) {
    return *world_index_slot(index, id);
}

static inline void world_index_add(world_index *index, world_link *link, uint32_t id) {
    world_link **bucket = &index->buckets[world_index_bucket(id)];
    *link = (world_link){id, *bucket};
    *bucket = link;
}
