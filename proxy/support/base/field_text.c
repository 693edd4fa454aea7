#include "proxy/support/base/field_text.h"

#include "proxy/support/base/number.h"
#include "proxy/support/base/unicode.h"

static void add_hex(text *out, const field *node) {
    text_add_hex(out, node->value.u, node->digits ? node->digits : 8);
}

static void add_enum(text *out, const field *node) {
    const char *name = value_names_find(node->names, node->value.u);
    if (name) {
        text_add(out, name);
    } else {
        add_hex(out, node);
    }
}

void text_add_field(text *out, const field *node) {
    switch ((field_kind)node->kind) {
    case FIELD_RECORD:
    case FIELD_LIST:
        break;
    case FIELD_BOOL:
        text_add(out, node->value.u ? "true" : "false");
        break;
    case FIELD_UNSIGNED:
        text_add_unsigned(out, node->value.u);
        break;
    case FIELD_SIGNED:
        text_add_signed(out, node->value.i);
        break;
    case FIELD_HEX:
        add_hex(out, node);
        break;
    case FIELD_ENUM:
        add_enum(out, node);
        break;
    case FIELD_F32:
        text_add_f32(out, node->value.f32);
        break;
    case FIELD_F64:
        text_add_f64(out, node->value.f64);
        break;
    case FIELD_ROUNDED:
        text_add_rounded(out, node->value.f64, node->digits);
        break;
    case FIELD_CP1252:
        text_add_cp1252(out, node->value.bytes, node->length);
        break;
    case FIELD_UTF16:
        text_add_utf16le(out, node->value.bytes, node->length);
        break;
    case FIELD_UTF8:
        text_add_bytes(out, node->value.bytes, node->length);
        break;
    case FIELD_BYTES:
        text_add_hex_bytes(out, node->value.bytes, node->length);
        break;
    }
}

void text_add_flag_names(text *out, const field *node) {
    const char *separator = "";
    for (size_t i = 0; node->names && i < node->names->count; i++) {
        const value_name *bit = &node->names->entries[i];
        if (bit->value != 0 && (node->value.u & bit->value) == bit->value) {
            text_add(out, separator);
            text_add(out, bit->name);
            separator = "|";
        }
    }
}
