/* Streams JSON into a text. Commas take care of themselves: a key or value that follows another
 * value gets one. */
#pragma once

#include "physics/math/vec3.h"
#include "protocol/field.h"
#include "proxy/support/base/number.h"

/* Adds a comma unless this is the start of a line, an object, an array or a key's value. */
static inline void json_separate(text *out) {
    int last = out->size ? out->bytes[out->size - 1] : '\n';
    if (last != '{' && last != '[' && last != ':' && last != '\n' && last != ',') {
        text_add_char(out, ',');
    }
}

/* `key` must need no escaping. It is NULL for an array's item and for a line's outer value. */
static inline void json_key(text *out, const char *key) {
    json_separate(out);
    if (key) {
        text_add_char(out, '"');
        text_add(out, key);
        text_add(out, "\":");
    }
}

/* `bracket` is '{' or '['. Close it with text_add_char. */
static inline void json_open(text *out, const char *key, char bracket) {
    json_key(out, key);
    text_add_char(out, bracket);
}

/* A quoted string, always valid UTF-8 and safe inside an HTML script element. */
void json_quote(text *out, const char *utf8, size_t size);

void json_string(text *out, const char *key, const char *utf8);
void json_bool(text *out, const char *key, bool value);
void json_integer(text *out, const char *key, int64_t value);
void json_id(text *out, const char *key, uint32_t id); /* "0xA9B40019" */
void json_seconds(text *out, const char *key, int64_t microseconds);
/* NaN and the infinities become strings. */
void json_f32(text *out, const char *key, float value);
void json_rounded(text *out, const char *key, double value, int decimals);
void json_vector(text *out, const char *key, vec3 value, int decimals); /* [x, y, z], rounded */

/* Opens the object of a line of that "type". */
void json_open_line(text *out, const char *type);

/* A field's value, children and all, as the timeline has it. */
void json_field(text *out, const char *key, const field *node);
/* A record's children, as members of the object that is open. */
void json_members(text *out, const field *record);
