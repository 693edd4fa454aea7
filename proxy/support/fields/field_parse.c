#include "proxy/support/fields/field_parse.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "protocol/bytes.h"
#include "proxy/support/base/number.h"
#include "proxy/support/base/unicode.h"

static bool read_unsigned(const char *digits, uint64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoull(digits, &end, digits[0] == '0' && (digits[1] | 0x20) == 'x' ? 16 : 10);
    return digits[0] >= '0' && digits[0] <= '9' && *end == '\0' && errno == 0;
}

static bool read_signed(const char *digits, int64_t *value) {
    bool is_negative = digits[0] == '-';
    uint64_t size = 0;
    if (!read_unsigned(digits + is_negative, &size) || size > (uint64_t)INT64_MAX + is_negative) {
        return false;
    }
    *value = (int64_t)(is_negative ? 0 - size : size);
    return true;
}

static bool read_name(const value_names *names, const char *word, size_t length, uint64_t *value) {
    for (size_t i = 0; names && i < names->count; i++) {
        const char *name = names->entries[i].name;
        if (strncmp(name, word, length) == 0 && name[length] == '\0') {
            *value |= names->entries[i].value;
            return true;
        }
    }
    return false;
}

static bool read_names(field *node, const char *words) {
    node->value.u = 0;
    do {
        size_t length = node->kind == FIELD_HEX ? strcspn(words, "|") : strlen(words);
        if (!read_name(node->names, words, length, &node->value.u)) {
            return false;
        }
        words += length;
    } while (*words++ == '|');
    return true;
}

static bool read_real(field *node, const char *word) {
    double value = strcmp(word, "NaN") == 0         ? NAN
                   : strcmp(word, "Infinity") == 0  ? INFINITY
                   : strcmp(word, "-Infinity") == 0 ? -INFINITY
                                                    : 0;
    bool is_named = value != 0;
    if (!is_named && !number_parse(word, &value)) {
        return false;
    }
    if (node->kind != FIELD_F32) {
        node->value.f64 = value;
        return true;
    }
    node->value.f32 = (float)value;
    return is_named || isfinite(node->value.f32);
}

static uint8_t *put_utf16(uint8_t *at, uint32_t code_point) {
    if (code_point > 0xFFFF) {
        store_u16(at, (uint16_t)(0xD800 + ((code_point - 0x10000) >> 10)));
        at += 2;
        code_point = 0xDC00 + (code_point & 0x3FF);
    }
    store_u16(at, (uint16_t)code_point);
    return at + 2;
}

static bool read_text(field *node, const char *utf8, uint8_t *room, failure *why) {
    uint8_t *at = room;
    for (const char *end = utf8 + strlen(utf8); utf8 < end;) {
        if (node->kind == FIELD_UTF8) {
            *at++ = (uint8_t)*utf8++;
            continue;
        }
        uint32_t code_point = unicode_next(&utf8, end);
        if (node->kind == FIELD_UTF16) {
            at = put_utf16(at, code_point);
        } else if (!unicode_to_cp1252(code_point, at++)) {
            return fail(why, "the game's Windows-1252 text has no U+%04X", (unsigned)code_point);
        }
    }
    node->value.bytes = room;
    node->length = (uint32_t)(at - room);
    return true;
}

static bool read_hex(field *node, const char *digits, uint8_t *room) {
    text bytes = {0};
    bool is_whole = text_add_unhexed(&bytes, digits, strlen(digits)) == strlen(digits);
    node->value.bytes = memcpy(room, text_string(&bytes), bytes.size);
    node->length = (uint32_t)bytes.size;
    text_free(&bytes);
    return is_whole;
}

bool field_parse(field *node, const char *utf8, uint8_t *room, failure *why) {
    switch ((field_kind)node->kind) {
    case FIELD_RECORD:
    case FIELD_LIST:
        break;
    case FIELD_BOOL:
        node->value.u = strcmp(utf8, "true") == 0;
        return node->value.u || strcmp(utf8, "false") == 0 || read_unsigned(utf8, &node->value.u) ||
               fail(why, "\"%s\" is neither true nor false", utf8);
    case FIELD_UNSIGNED:
    case FIELD_HEX:
    case FIELD_ENUM:
        return read_unsigned(utf8, &node->value.u) || read_names(node, utf8) ||
               fail(why, "\"%s\" is not a whole number of 0 or more%s", utf8,
                    node->names ? ", nor a name that this field has" : "");
    case FIELD_SIGNED:
        return read_signed(utf8, &node->value.i) || fail(why, "\"%s\" is not a whole number", utf8);
    case FIELD_F32:
    case FIELD_F64:
    case FIELD_ROUNDED:
        return read_real(node, utf8) || fail(why, "\"%s\" is not a number that fits", utf8);
    case FIELD_CP1252:
    case FIELD_UTF16:
    case FIELD_UTF8:
        return read_text(node, utf8, room, why);
    case FIELD_BYTES:
        return read_hex(node, utf8, room) || fail(why, "\"%s\" is not bytes in hex", utf8);
    }
    return fail(why, "it holds other fields, and has no value of its own");
}
