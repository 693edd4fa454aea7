#include "proxy/support/base/unicode.h"

#include "protocol/bytes.h"

static bool is_surrogate(uint32_t unit) {
    return unit >= 0xD800 && unit <= 0xDFFF;
}

uint32_t unicode_next(const char **at, const char *end) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)(*(*at)++);
    if (lead < 0x80) {
        return lead;
    }
    int extra = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    if (lead < 0xC0 || lead > 0xF4 || end - *at < extra) {
        return UNICODE_REPLACEMENT;
    }
    uint32_t code_point = lead & (0x3FU >> extra);
    for (int i = 0; i < extra; i++) {
        uint8_t next = (uint8_t)(*at)[i];
        if ((next & 0xC0) != 0x80) {
            return UNICODE_REPLACEMENT;
        }
        code_point = code_point << 6 | (next & 0x3FU);
    }
    *at += extra;
    bool valid =
        code_point >= smallest[extra] && code_point <= 0x10FFFF && !is_surrogate(code_point);
    return valid ? code_point : UNICODE_REPLACEMENT;
}

size_t unicode_length(const char *utf8, size_t size) {
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        length += (utf8[i] & 0xC0) != 0x80;
    }
    return length;
}

void text_add_code_point(text *out, uint32_t code_point) {
    static const uint32_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    int extra = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    text_add_char(out, (char)(lead[extra] | code_point >> 6 * extra));
    while (extra-- > 0) {
        text_add_char(out, (char)(0x80 | (code_point >> 6 * extra & 0x3F)));
    }
}

static uint32_t from_cp1252(uint8_t byte) {
    /* 0x80 to 0x9F. The five that are unassigned keep their number, as on Windows. */
    static const uint16_t special[] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? special[byte - 0x80] : byte;
}

bool unicode_to_cp1252(uint32_t code_point, uint8_t *byte) {
    for (unsigned each = 0; each <= UINT8_MAX; each++) {
        if (from_cp1252((uint8_t)each) == code_point) {
            *byte = (uint8_t)each;
            return true;
        }
    }
    return false;
}

void text_add_cp1252(text *out, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        text_add_code_point(out, from_cp1252(bytes[i]));
    }
}

void text_add_utf16le(text *out, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i + 2 <= size; i += 2) {
        uint32_t unit = load_u16(bytes + i);
        uint32_t next = i + 4 <= size ? load_u16(bytes + i + 2) : 0;
        if ((unit & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            unit = 0x10000 + ((unit & 0x3FF) << 10 | (next & 0x3FF));
            i += 2;
        }
        text_add_code_point(out, is_surrogate(unit) ? UNICODE_REPLACEMENT : unit);
    }
}

static bool changes_direction(uint32_t code_point) {
    return (code_point >= 0x2028 && code_point <= 0x202E) ||
           (code_point >= 0x2066 && code_point <= 0x2069);
}

void text_add_printable(text *out, const char *utf8, size_t size) {
    if (size == 0) {
        return;
    }
    for (const char *end = utf8 + size; utf8 < end;) {
        uint32_t code_point = unicode_next(&utf8, end);
        if (code_point == '\n') {
            text_add(out, "\\n");
        } else if (code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0)) {
            text_printf(out, "\\x%02X", (unsigned)code_point);
        } else if (changes_direction(code_point)) {
            text_printf(out, "\\u%04X", (unsigned)code_point);
        } else {
            text_add_code_point(out, code_point);
        }
    }
}
