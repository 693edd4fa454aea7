#include "proxy/show/inspector/model/byte_set.h"

#include "protocol/bytes.h"

/* FNV-1a's constants, taken eight bytes at a time. */
static uint64_t hash_of(const uint8_t *bytes, size_t size) {
    const uint64_t prime = 0x100000001B3;
    uint64_t hash = 0xCBF29CE484222325;
    size_t at = 0;
    for (; size - at >= sizeof hash; at += sizeof hash) {
        hash = (hash ^ hash >> 32 ^ load_u64(bytes + at)) * prime;
    }
    for (; at < size; at++) {
        hash = (hash ^ bytes[at]) * prime;
    }
    return hash;
}

const byte_set_member *byte_set_add(byte_set *set, dat_arena *arena, const void *bytes,
                                    size_t size) {
    uint64_t key = hash_of(bytes, size);
    byte_set_member *member = id_map_get(&set->members, key);
    if (member && member->size == size && memcmp(member->bytes, bytes, size) == 0) {
        return member;
    }
    /* A run whose hash is taken displaces the other, which at worst is then kept twice. */
    member = dat_arena_take(arena, 1, sizeof *member + size);
    if (member) {
        member->number = set->count++;
        member->size = size;
        memcpy(member->bytes, bytes, size);
        id_map_put(&set->members, key, member);
    }
    return member;
}

void byte_set_free(byte_set *set) {
    id_map_free(&set->members);
    set->count = 0;
}
