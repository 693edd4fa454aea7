/* A 64-bit FNV-1a hash, for telling byte strings apart without keeping them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define DIGEST_START UINT64_C(0xCBF29CE484222325)

static inline uint64_t digest_add(uint64_t digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        digest = (digest ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
    }
    return digest;
}
