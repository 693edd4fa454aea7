#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "proxy/support/base/datagram.h"
#include "proxy/support/base/dice.h"
#include "proxy/support/base/id_map.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/unicode.h"
#include "proxy/support/files/text_file.h"

static text out;

static void free_out(void) {
    text_free(&out);
}

TestSuite(base, .fini = free_out);

#define EXPECT_TEXT(call, expected)                                                                \
    do {                                                                                           \
        out.size = 0;                                                                              \
        call;                                                                                      \
        cr_expect_str_eq(text_string(&out), expected, "got %s", text_string(&out));                \
    } while (0)

Test(base, numbers_are_short) {
    EXPECT_TEXT(text_add_f32(&out, 94.005F), "94.005");
    EXPECT_TEXT(text_add_f32(&out, 0.1F), "0.1");
    EXPECT_TEXT(text_add_f32(&out, -84), "-84");
    EXPECT_TEXT(text_add_f32(&out, 3.4028235e38F), "3.4028235e38");
    EXPECT_TEXT(text_add_f32(&out, 1e-45F), "1e-45");
    EXPECT_TEXT(text_add_f64(&out, 77866974.78865598), "77866974.78865598");
    EXPECT_TEXT(text_add_rounded(&out, -0.0004, 3), "0");
    EXPECT_TEXT(text_add_fixed(&out, -1.5, 3), "-1.500");
    EXPECT_TEXT(text_add_seconds(&out, -1500), "-0.001500");
    EXPECT_TEXT(text_add_signed(&out, INT64_MIN), "-9223372036854775808");
    EXPECT_TEXT(text_add_hex(&out, 0x1F61C, 4), "0x1F61C");
    EXPECT_TEXT(json_f32(&out, NULL, -INFINITY), "\"-Infinity\"");
}

Test(base, floats_read_back_to_the_same_bits) {
    dice chance = {1};
    for (uint32_t i = 0; i < 200000; i++) {
        uint64_t bits = dice_roll(&chance);
        /* Powers of two, where the spacing changes, and their neighbours come first. */
        uint32_t narrow = i < 3 * 255 ? (i / 3 << 23) + i % 3 - 1 : (uint32_t)(bits >> 32);
        float single;
        double wide;
        memcpy(&single, &narrow, sizeof single);
        memcpy(&wide, &bits, sizeof wide);
        out.size = 0;
        text_add_f32(&out, single);
        if (isfinite(single) && (strtof(text_string(&out), NULL) != single ||
                                 (float)strtod(text_string(&out), NULL) != single)) {
            cr_assert_fail("%a became %s", single, text_string(&out));
        }
        out.size = 0;
        text_add_f64(&out, i % 16 ? (double)single : wide);
        double expected = i % 16 ? (double)single : wide;
        if (isfinite(expected) && strtod(text_string(&out), NULL) != expected) {
            cr_assert_fail("%a became %s", expected, text_string(&out));
        }
    }
}

Test(base, text_from_the_wire_stays_text) {
    EXPECT_TEXT(text_add_cp1252(&out, (const uint8_t *)"\x80\xE9\x99", 3), "€é™");
    EXPECT_TEXT(json_string(&out, NULL, "</script>\"\x1b\xFF"),
                "\"\\u003c/script>\\\"\\u001b\xEF\xBF\xBD\"");
    EXPECT_TEXT(text_add_printable(&out, "\x1b[2J\xC2\x9B\n", 7), "\\x1B[2J\\x9B\\n");
    EXPECT_TEXT(text_add_utf16le(&out, (const uint8_t *)"\x3D\xD8\x00\xDE\x00\xD8", 6),
                "\xF0\x9F\x98\x80\xEF\xBF\xBD");
}

Test(base, addresses_are_written_as_usual) {
    cr_expect_str_eq(endpoint_format(&(endpoint){{127, 0, 0, 1}, 9, 4}).text, "127.0.0.1:9");
    cr_expect_str_eq(endpoint_format(&(endpoint){{[15] = 1}, 9, 6}).text, "[::1]:9");
    cr_expect_str_eq(endpoint_format(&(endpoint){{0xFE, 0x80, [13] = 2}, 9, 6}).text,
                     "[fe80::2:0]:9");
}

static void add_lines(const void *bytes, size_t size) {
    failure why = {""};
    text_file *file = text_file_from_memory("f", bytes, size);
    text_line line;
    while (text_file_next(file, &line, &why) == TEXT_FILE_LINE) {
        text_printf(&out, "%zu:%s ", line.number, line.utf8);
    }
    text_add(&out, why.text);
    text_file_close(file);
}

Test(base, lines_are_the_same_however_saved) {
#define EXPECT_LINES(bytes) EXPECT_TEXT(add_lines(bytes, sizeof(bytes) - 1), "1:x 3:é ")
    EXPECT_LINES("x\n\n\xC3\xA9");
    EXPECT_LINES("\xEF\xBB\xBFx \r\n\t\r\n\xC3\xA9\r\n\x1A");
    EXPECT_LINES("x\r\r\xC3\xA9\r");
    EXPECT_LINES("\xFF\xFEx\0\r\0\n\0\r\0\n\0\xE9\0");
    EXPECT_LINES("\xFE\xFF\0x\0\n\0\n\0\xE9");
    EXPECT_LINES("x\0\n\0\n\0\xE9\0");
    EXPECT_TEXT(add_lines("", 0), "");

    char *endless = memset(malloc(TEXT_LINE_LIMIT + 1), 'x', TEXT_LINE_LIMIT + 1);
    EXPECT_TEXT(add_lines(endless, TEXT_LINE_LIMIT + 1),
                "f: line 1 is longer than the limit of 1048576 bytes");
    free(endless);
}

Test(base, id_map_agrees_with_an_array) {
    enum { KEYS = 200 };
    static char marks[KEYS];
    void *expected[KEYS] = {0};
    id_map map = {0};
    dice chance = {2};
    for (int i = 0; i < 20000; i++) {
        uint64_t bits = dice_roll(&chance);
        size_t key = (bits >> 8) % KEYS;
        bool agrees = id_map_get(&map, key) == expected[key];
        if (bits >> 63) {
            id_map_put(&map, key, expected[key] = &marks[key]);
        } else {
            agrees = agrees && id_map_remove(&map, key) == expected[key];
            expected[key] = NULL;
        }
        if (!agrees) {
            cr_assert_fail("step %d", i);
        }
    }
    id_map_free(&map);
}
