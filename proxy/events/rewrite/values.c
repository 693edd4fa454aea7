/* A setting's word becomes a value of its field's kind. */
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "proxy/events/filter/key.h"
#include "proxy/events/filter/vocabulary.h"
#include "proxy/events/rewrite/rules.h"
#include "proxy/support/base/nearest.h"
#include "proxy/support/base/number.h"
#include "proxy/support/base/unicode.h"

/* One name, or for a flag word several that are joined by "|". */
static bool read_names(const field *shape, const char *word, uint64_t *value, failure *why) {
    *value = 0;
    do {
        size_t length = shape->kind == FIELD_HEX ? strcspn(word, "|") : strlen(word);
        nearest search = {.word = word};
        const value_name *each = shape->names->entries;
        const value_name *end = each + shape->names->count;
        for (; each < end && compare_ignoring_case(each->name, strlen(each->name), word, length);
             each++) {
            nearest_offer(&search, each->name);
        }
        if (each == end) {
            return fail(why, "it is never %.*s%s%s%s", (int)length, word,
                        search.best ? "; did you mean " : "", search.best ? search.best : "",
                        search.best ? "?" : "");
        }
        *value |= each->value;
        word += length;
    } while (*word++ == '|');
    return true;
}

static bool read_integer(const edit_limits *limits, const char *word, field *value, failure *why) {
    bool is_signed = limits->shape.kind == FIELD_SIGNED;
    bool is_true = strcmp(word, "true") == 0;
    if (limits->shape.kind == FIELD_BOOL && (is_true || strcmp(word, "false") == 0)) {
        value->value.u = is_true;
        return true;
    }
    char *end = NULL;
    int base = word[0] == '0' && (word[1] | 0x20) == 'x' ? 16 : 10;
    errno = 0;
    value->value.u = is_signed ? (uint64_t)strtoll(word, &end, base) : strtoull(word, &end, base);
    bool is_in_range = errno == 0 && (is_signed || word[0] != '-');
    if (end == word || *end != '\0') {
        if (!limits->shape.names) {
            return fail(why, "it takes %s",
                        limits->shape.kind == FIELD_BOOL ? "true or false" : "a whole number");
        }
        return read_names(&limits->shape, word, &value->value.u, why);
    }
    unsigned bits = limits->bits > 0 ? limits->bits : 32;
    uint64_t lifted = value->value.u + (is_signed ? UINT64_C(1) << (bits - 1) : 0);
    return (is_in_range && (bits == 64 || lifted >> bits == 0)) ||
           fail(why, "%.100s does not fit its %u bits", word, bits);
}

static bool read_real(field_kind kind, const char *word, field *value, failure *why) {
    double number = 0;
    if (!number_parse(word, &number) || (kind != FIELD_F64 && fabs(number) > FLT_MAX)) {
        return fail(why, "it takes a finite number");
    }
    if (kind == FIELD_F32) {
        value->value.f32 = (float)number;
    } else {
        value->value.f64 = number;
    }
    return true;
}

static void add_unit(text *out, uint32_t unit) {
    text_add_bytes(out, (const uint8_t[]){(uint8_t)unit, (uint8_t)(unit >> 8)}, 2);
}

static bool read_text(field_kind kind, const char *word, text *room, failure *why) {
    const char *end = word + strlen(word);
    if (kind == FIELD_BYTES) {
        return text_add_unhexed(room, word, strlen(word)) == strlen(word) ||
               fail(why, "it takes pairs of hex digits");
    }
    while (word < end) {
        uint32_t character = unicode_next(&word, end);
        uint8_t byte = 0;
        if (kind == FIELD_UTF16 && character > UINT16_MAX) {
            add_unit(room, 0xD7C0 + (character >> 10));
            add_unit(room, 0xDC00 + (character & 0x3FF));
        } else if (kind == FIELD_UTF16) {
            add_unit(room, character);
        } else if (unicode_to_cp1252(character, &byte)) {
            text_add_bytes(room, &byte, 1);
        } else {
            return fail(why, "its text is Windows-1252, which has no U+%04X", (unsigned)character);
        }
    }
    return true;
}

static bool read_value(const edit_limits *limits, const char *word, field *value, text *room,
                       failure *why) {
    field_kind kind = (field_kind)limits->shape.kind;
    *value = limits->shape;
    if (kind <= FIELD_LIST) {
        return fail(why, "it has fields of its own; set those");
    }
    if (kind <= FIELD_ENUM) {
        return read_integer(limits, word, value, why);
    }
    if (kind <= FIELD_ROUNDED) {
        return read_real(kind, word, value, why);
    }
    room->size = 0;
    bool is_read = read_text(kind, word, room, why);
    value->value.bytes = (const uint8_t *)text_string(room);
    value->length = (uint32_t)room->size;
    return is_read;
}

bool rule_setting_edit(const rule_setting *setting, const catalogue *layouts,
                       const message_type *type, message_edit *edit, text *room, failure *why) {
    *edit = (message_edit){.path = event_key_named(setting->key).path, .removes = !setting->value};
    edit_limits limits;
    if (!message_edit_limits(layouts, type, edit->path, &limits)) {
        return fail(why, "%s has no %.100s", type->name, setting->key);
    }
    bool is_good = true;
    if (limits.is_computed && limits.shape.kind != FIELD_ROUNDED) {
        is_good = fail(why, "it is a copy of a table's entry; set the table's");
    } else if (!setting->value) {
        is_good = limits.is_optional || fail(why, "it is always there, so it cannot be none");
    } else {
        is_good = read_value(&limits, setting->value, &edit->value, room, why);
    }
    return is_good || fail(why, "%.100s of %s: %s", setting->key, type->name, why->text);
}
