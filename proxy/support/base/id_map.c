#include "proxy/support/base/id_map.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"

static size_t home_of(const id_map *map, uint64_t key) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    return (size_t)((key ^ key >> 32) * golden_ratio >> 32) & (map->capacity - 1);
}

static size_t slot_of(const id_map *map, uint64_t key) {
    size_t at = home_of(map, key);
    while (map->slots[at].value && map->slots[at].key != key) {
        at = (at + 1) & (map->capacity - 1);
    }
    return at;
}

void *id_map_get(const id_map *map, uint64_t key) {
    return map->count ? map->slots[slot_of(map, key)].value : NULL;
}

static void grow(id_map *map) {
    id_map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = memory_new(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].value) {
            map->slots[slot_of(map, old.slots[i].key)] = old.slots[i];
        }
    }
    free(old.slots);
}

void id_map_put(id_map *map, uint64_t key, void *value) {
    if (map->count >= map->capacity / 2) {
        grow(map);
    }
    id_map_slot *slot = &map->slots[slot_of(map, key)];
    map->count += slot->value == NULL;
    *slot = (id_map_slot){key, value};
}

void *id_map_remove(id_map *map, uint64_t key) {
    void *value = id_map_get(map, key);
    if (!value) {
        return NULL;
    }
    /* Later entries of the same run move into the hole, unless that would pass their home. */
    size_t mask = map->capacity - 1;
    size_t hole = slot_of(map, key);
    for (size_t at = (hole + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
        if (((at - home_of(map, map->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].value = NULL;
    map->count--;
    return value;
}

void id_map_free(id_map *map) {
    free(map->slots);
    *map = (id_map){0};
}

void id_map_free_with_values(id_map *map) {
    for (size_t i = 0; i < map->capacity; i++) {
        free(map->slots[i].value);
    }
    id_map_free(map);
}
