/* Numbers to text and back, quickly, and the same in every locale and on every platform. */
#pragma once

#include "proxy/support/base/text.h"

void text_add_unsigned(text *out, uint64_t value);
void text_add_signed(text *out, int64_t value);

/* "0x" and at least `digits` upper-case digits. */
void text_add_hex(text *out, uint64_t value, int digits);

/* Microseconds as seconds with six decimals. */
void text_add_seconds(text *out, int64_t microseconds);

/* These spell the non-finite values NaN, Infinity and -Infinity. */

/* The shortest text that reads back to the same value. */
void text_add_f32(text *out, float value);
void text_add_f64(text *out, double value);
/* Exactly `decimals` decimals, at most 9. */
void text_add_fixed(text *out, double value, int decimals);
/* At most `decimals` decimals. */
void text_add_rounded(text *out, double value, int decimals);

/* Reads a whole string as one finite decimal or 0x number. */
bool number_parse(const char *string, double *value);
