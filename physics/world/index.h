/* Inside physics/world: things found by id. The links live in the things themselves, so adding one
 * cannot fail. A zeroed index is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { WORLD_INDEX_BITS = 9, WORLD_INDEX_BUCKETS = 1 << WORLD_INDEX_BITS };

/* The first member of whatever is indexed. */
struct world_link {
    uint32_t id;
    struct world_link *next;
};

struct world_index {
    struct world_link *buckets[WORLD_INDEX_BUCKETS];
};

static inline size_t world_index_bucket(uint32_t id) {
    return (id * 0x9E3779B1U) >> (32 - WORLD_INDEX_BITS); /* Fibonacci hashing */
}

/* The pointer that leads to the thing with that id, or else to NULL. */
static inline struct world_link **world_index_slot(struct world_index *index, uint32_t id) {
    struct world_link **slot = &index->buckets[world_index_bucket(id)];
    while (*slot != NULL && (*slot)->id != id) {
        slot = &(*slot)->next;
    }
    return slot;
}

static inline void *world_index_find(struct world_index *index, uint32_t id) {
    return *world_index_slot(index, id);
}

static inline void world_index_add(struct world_index *index, struct world_link *link,
                                   uint32_t id) {
    struct world_link **bucket = &index->buckets[world_index_bucket(id)];
    *link = (struct world_link){id, *bucket};
    *bucket = link;
}
