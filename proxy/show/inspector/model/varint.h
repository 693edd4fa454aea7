/* Whole numbers in as few bytes as they need: seven bits a byte, the lowest first. */
#pragma once

#include "proxy/support/base/text.h"

static inline void varint_add(text *out, uint64_t value) {
    uint8_t *at = (uint8_t *)text_reserve(out, 10);
    for (; value >= 0x80; value >>= 7) {
        *at++ = (uint8_t)(value | 0x80);
    }
    *at++ = (uint8_t)value;
    out->size = (size_t)((char *)at - out->bytes);
}

static inline uint64_t varint_take(const uint8_t **at) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
}
