/* A growing byte buffer, mostly for text. Starts zeroed. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "proxy/support/base/failure.h"

typedef struct text {
    char *bytes;
    size_t size;
    size_t capacity;
} text;

void text_grow(text *out, size_t extra);
void text_free(text *out);

/* Room for `extra` more bytes at the end. The caller adds what it used to `size`. */
static inline char *text_reserve(text *out, size_t extra) {
    if (extra >= out->capacity - out->size) {
        text_grow(out, extra);
    }
    return out->bytes + out->size;
}

static inline void text_add_bytes(text *out, const void *bytes, size_t size) {
    if (size > 0) {
        memcpy(text_reserve(out, size), bytes, size);
        out->size += size;
    }
}

static inline void text_add(text *out, const char *string) {
    text_add_bytes(out, string, strlen(string));
}

static inline void text_add_char(text *out, char letter) {
    *text_reserve(out, 1) = letter;
    out->size++;
}

/* The content, ended by a NUL. Valid until the next change. */
static inline const char *text_string(text *out) {
    *text_reserve(out, 1) = '\0';
    return out->bytes;
}

void text_printf(text *out, const char *format, ...) PRINTF_LIKE(2);

/* Adds words from column `indent` on, and ends the line. Lines break before column `width`, unless
 * that is 0. A line that is under way is gone on with if it ends two columns short of `indent`. */
void text_add_wrapped(text *out, const char *words, size_t indent, size_t width);

/* Two lower-case digits for each byte. */
void text_add_hex_bytes(text *out, const uint8_t *bytes, size_t size);

/* Adds the bytes that pairs of hex digits spell, passing over white space and colons between
 * pairs. Returns how many characters were read: fewer than `size` when one is at fault. */
size_t text_add_unhexed(text *out, const char *digits, size_t size);

/* Somewhere for output to go. A sink keeps its own errors. A zeroed one is switched off. */
typedef struct byte_sink {
    void (*write)(void *context, const char *bytes, size_t size);
    void *context;
} byte_sink;

/* A sink that appends to `out`. */
byte_sink text_sink(text *out);
