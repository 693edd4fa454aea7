#include "proxy/support/base/json.h"

#include <math.h>

#include "proxy/support/base/field_text.h"
#include "proxy/support/base/unicode.h"

static bool is_plain(char letter) {
    return letter >= ' ' && letter < 0x7F && letter != '"' && letter != '\\' && letter != '<';
}

static size_t plain_length(const char *bytes, size_t size) {
    size_t length = 0;
    while (length < size && is_plain(bytes[length])) {
        length++;
    }
    return length;
}

static void add_escaped(text *out, uint32_t code_point) {
    bool breaks_line = code_point == 0x2028 || code_point == 0x2029;
    if (code_point == '"' || code_point == '\\') {
        text_add_char(out, '\\');
        text_add_char(out, (char)code_point);
    } else if (code_point == '\n') {
        text_add(out, "\\n");
    } else if (code_point < 0xA0 || breaks_line) {
        text_printf(out, "\\u%04x", (unsigned)code_point);
    } else {
        text_add_code_point(out, code_point);
    }
}

void json_quote(text *out, const char *utf8, size_t size) {
    text_add_char(out, '"');
    for (size_t at = 0; at < size;) {
        size_t plain = plain_length(utf8 + at, size - at);
        text_add_bytes(out, utf8 + at, plain);
        at += plain;
        if (at < size) {
            const char *next = utf8 + at;
            add_escaped(out, unicode_next(&next, utf8 + size));
            at = (size_t)(next - utf8);
        }
    }
    text_add_char(out, '"');
}

void json_string(text *out, const char *key, const char *utf8) {
    json_key(out, key);
    json_quote(out, utf8, strlen(utf8));
}

void json_bool(text *out, const char *key, bool value) {
    json_key(out, key);
    text_add(out, value ? "true" : "false");
}

void json_integer(text *out, const char *key, int64_t value) {
    json_key(out, key);
    text_add_signed(out, value);
}

void json_id(text *out, const char *key, uint32_t id) {
    json_field(out, key, &(field){.kind = FIELD_HEX, .digits = 8, .value.u = id});
}

void json_seconds(text *out, const char *key, int64_t microseconds) {
    json_key(out, key);
    text_add_seconds(out, microseconds);
}

void json_f32(text *out, const char *key, float value) {
    json_field(out, key, &(field){.kind = FIELD_F32, .value.f32 = value});
}

void json_rounded(text *out, const char *key, double value, int decimals) {
    field node = {.kind = FIELD_ROUNDED, .digits = (uint8_t)decimals, .value.f64 = value};
    json_field(out, key, &node);
}

static void add_text(text *out, const field *node) {
    const char *bytes = (const char *)node->value.bytes;
    bool is_ascii = node->kind == FIELD_CP1252 && plain_length(bytes, node->length) == node->length;
    if (is_ascii || node->kind == FIELD_UTF8) {
        json_quote(out, bytes, node->length);
        return;
    }
    text utf8 = {0};
    text_add_field(&utf8, node);
    json_quote(out, utf8.bytes, utf8.size);
    text_free(&utf8);
}

/* For values that need no escapes. */
static void add_scalar(text *out, const field *node, bool quoted) {
    if (quoted) {
        text_add_char(out, '"');
    }
    text_add_field(out, node);
    if (quoted) {
        text_add_char(out, '"');
    }
}

void json_field(text *out, const char *key, const field *node) {
    json_key(out, key);
    switch ((field_kind)node->kind) {
    case FIELD_RECORD:
    case FIELD_LIST:
        text_add_char(out, node->kind == FIELD_RECORD ? '{' : '[');
        json_members(out, node);
        text_add_char(out, node->kind == FIELD_RECORD ? '}' : ']');
        break;
    case FIELD_BOOL:
    case FIELD_UNSIGNED:
    case FIELD_SIGNED:
        add_scalar(out, node, false);
        break;
    case FIELD_HEX:
    case FIELD_ENUM:
    case FIELD_BYTES:
        add_scalar(out, node, true);
        break;
    case FIELD_F32:
        add_scalar(out, node, !isfinite(node->value.f32));
        break;
    case FIELD_F64:
    case FIELD_ROUNDED:
        add_scalar(out, node, !isfinite(node->value.f64));
        break;
    case FIELD_CP1252:
    case FIELD_UTF16:
    case FIELD_UTF8:
        add_text(out, node);
        break;
    }
}

void json_members(text *out, const field *record) {
    FIELD_EACH (child, record) {
        if (!(child->traits & (FIELD_HIDDEN | FIELD_DEFAULT))) {
            json_field(out, record->kind == FIELD_LIST ? NULL : child->name, child);
        }
    }
}

void json_vector(text *out, const char *key, vec3 value, int decimals) {
    json_open(out, key, '[');
    json_rounded(out, NULL, value.x, decimals);
    json_rounded(out, NULL, value.y, decimals);
    json_rounded(out, NULL, value.z, decimals);
    text_add_char(out, ']');
}

void json_open_line(text *out, const char *type) {
    json_open(out, NULL, '{');
    json_string(out, "type", type);
}
