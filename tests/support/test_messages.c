#include "tests/support/test_messages.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "protocol/codec/catalogue.h"
#include "proxy/support/base/field_text.h"

const catalogue *test_catalogue(void) {
    static catalogue *layouts;
    if (!layouts) {
        layout_source sources[LAYOUT_SOURCE_LIMIT];
        layout_error error;
        layouts = catalogue_compile(sources, catalogue_sources(sources), &error);
        cr_assert(layouts, "%s:%u: near \"%s\": %s", error.file, error.line, error.near,
                  error.problem);
    }
    return layouts;
}

static const char *hex_of(const message *decoded) {
    static text digits;
    digits.size = 0;
    text_add_hex_bytes(&digits, decoded->bytes, decoded->size);
    return text_string(&digits);
}

message test_decode(const void *bytes, size_t size, direction way) {
    static field_tree tree;
    static uint8_t *copy;
    uint8_t *previous = copy; /* which `bytes` may point into */
    copy = malloc(size > 0 ? size : 1);
    if (!copy) {
        abort();
    }
    memcpy(copy, bytes, size);
    free(previous);
    message decoded = message_decode(test_catalogue(), copy, size, way, MESSAGE_ON_WIRE, &tree);
    message checked = message_check(test_catalogue(), copy, size, way);
    if (decoded.used > size || checked.used != decoded.used || checked.type != decoded.type ||
        checked.problem != decoded.problem) {
        cr_assert_fail("%s: checking stops at %zu and decoding at %zu of %s", decoded.name,
                       checked.used, decoded.used, hex_of(&decoded));
    }
    return decoded;
}

message test_decode_hex(const char *digits, direction way) {
    text bytes = {0};
    cr_assert_eq(text_add_unhexed(&bytes, digits, strlen(digits)), strlen(digits), "%s", digits);
    message decoded = test_decode(text_string(&bytes), bytes.size, way);
    text_free(&bytes);
    return decoded;
}

void test_round_trip(const message *decoded) {
    if (!decoded->type || decoded->problem || decoded->used != decoded->size) {
        cr_assert_fail("%s stops at %zu of %zu (%s): %s", decoded->name, decoded->used,
                       decoded->size, decoded->problem ? decoded->problem : "bytes are left over",
                       hex_of(decoded));
    }
    static text room;
    byte_writer out = write_into((uint8_t *)text_reserve(&room, decoded->size), decoded->size);
    if (!message_encode(test_catalogue(), decoded->type, decoded->fields, &out) ||
        out.size != decoded->size || memcmp(out.bytes, decoded->bytes, out.size) != 0) {
        cr_assert_fail("%s encodes to other bytes than %s", decoded->name, hex_of(decoded));
    }
}

const char *test_field_text(const field *record, const char *path) {
    static text shown;
    const field *node = field_find(record, path);
    cr_assert(node, "no field %s", path);
    shown.size = 0;
    text_add_field(&shown, node);
    return text_string(&shown);
}
