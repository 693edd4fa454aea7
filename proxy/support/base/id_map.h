/* A hash table from 64-bit keys to pointers that are not NULL. Starts zeroed. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct id_map_slot {
    uint64_t key;
    void *value; /* NULL in a free slot */
} id_map_slot;

/* To visit every entry, walk slots[0..capacity). */
typedef struct id_map {
    id_map_slot *slots;
    size_t capacity;
    size_t count;
} id_map;

void *id_map_get(const id_map *map, uint64_t key);
void id_map_put(id_map *map, uint64_t key, void *value);
/* Returns what the key held, or NULL. */
void *id_map_remove(id_map *map, uint64_t key);
/* Frees the table, and not the values. */
void id_map_free(id_map *map);
/* Frees the table, and gives each value to free(). */
void id_map_free_with_values(id_map *map);
