/* Text from anywhere to valid UTF-8. What cannot be decoded becomes U+FFFD. */
#pragma once

#include "proxy/support/base/text.h"

enum { UNICODE_REPLACEMENT = 0xFFFD };

/* Reads the character at `*at`, which is before `end`, and moves past it. */
uint32_t unicode_next(const char **at, const char *end);

/* How many characters valid UTF-8 holds. */
size_t unicode_length(const char *utf8, size_t size);

/* A to Z in lower case, and anything else as it is, in every locale. */
static inline unsigned ascii_lower(unsigned letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* False if Windows-1252 has no such character. */
bool unicode_to_cp1252(uint32_t code_point, uint8_t *byte);

void text_add_code_point(text *out, uint32_t code_point);
void text_add_cp1252(text *out, const uint8_t *bytes, size_t size);
void text_add_utf16le(text *out, const uint8_t *bytes, size_t size);

/* For a terminal: control characters and direction overrides appear as escapes such as \x1B. */
void text_add_printable(text *out, const char *utf8, size_t size);
