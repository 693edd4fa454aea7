#include "proxy/support/base/text.h"

#include <stdarg.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"

void text_grow(text *out, size_t extra) {
    enum { SLACK = 64 };
    out->bytes = memory_grow(out->bytes, &out->capacity, out->size + extra + SLACK, 1);
}

void text_free(text *out) {
    free(out->bytes);
    *out = (text){0};
}

void text_printf(text *out, const char *format, ...) {
    for (size_t room = 128;;) {
        va_list values;
        va_start(values, format);
        int length = vsnprintf(text_reserve(out, room), room, format, values);
        va_end(values);
        if (length < 0) {
            return;
        }
        if ((size_t)length < room) {
            out->size += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}

static size_t current_column(const text *out) {
    size_t column = 0;
    while (column < out->size && out->bytes[out->size - 1 - column] != '\n') {
        column++;
    }
    return column;
}

void text_add_wrapped(text *out, const char *words, size_t indent, size_t width) {
    if (current_column(out) > 0 && indent > 0 && current_column(out) + 2 > indent) {
        text_add_char(out, '\n');
    }
    while (*words) {
        size_t length = strcspn(words, " \n");
        size_t column = current_column(out);
        if (width > 0 && column > indent && column + 1 + length > width) {
            text_add_char(out, '\n');
            column = 0;
        }
        text_printf(out, "%*s%.*s", (int)(column > indent ? 1 : indent - column), "", (int)length,
                    words);
        words += length;
        if (*words == '\n') {
            text_add_char(out, '\n');
        }
        words += *words != '\0';
    }
    text_add_char(out, '\n');
}

void text_add_hex_bytes(text *out, const uint8_t *bytes, size_t size) {
    char *at = text_reserve(out, size * 2);
    for (size_t i = 0; i < size; i++) {
        *at++ = "0123456789abcdef"[bytes[i] >> 4];
        *at++ = "0123456789abcdef"[bytes[i] & 15];
    }
    out->size += size * 2;
}

static int digit_value(char digit) {
    int lower = digit | 0x20;
    if (digit >= '0' && digit <= '9') {
        return digit - '0';
    }
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

size_t text_add_unhexed(text *out, const char *digits, size_t size) {
    size_t at = 0;
    while (at < size) {
        int high = digit_value(digits[at]);
        if (high < 0 && digits[at] != '\0' && strchr(" \t\r\n:", digits[at])) {
            at++;
            continue;
        }
        int low = at + 1 < size ? digit_value(digits[at + 1]) : -1;
        if (high < 0 || low < 0) {
            break;
        }
        text_add_char(out, (char)(high << 4 | low));
        at += 2;
    }
    return at;
}

static void append(void *out, const char *bytes, size_t size) {
    text_add_bytes(out, bytes, size);
}

byte_sink text_sink(text *out) {
    return (byte_sink){append, out};
}
