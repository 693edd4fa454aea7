/* Keeps one copy of each distinct run of bytes. Starts zeroed. */
#pragma once

#include "physics/dat/arena.h"
#include "proxy/support/base/id_map.h"

typedef struct byte_set {
    id_map members;
    size_t count;
} byte_set;

typedef struct byte_set_member {
    size_t number; /* from 0, in the order of arrival */
    size_t size;
    _Alignas(int64_t) uint8_t bytes[];
} byte_set_member;

/* The member that equals `bytes`, made in `arena` if it is new. NULL when out of memory. */
const byte_set_member *byte_set_add(byte_set *set, dat_arena *arena, const void *bytes,
                                    size_t size);

/* Empties the set. Its members live as long as their arena. */
void byte_set_free(byte_set *set);
