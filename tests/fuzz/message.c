/* Any bytes as one message. Checking must agree with decoding, every field must lie within the
 * message, and whatever decodes must encode to bytes that hold the same fields. */
#include <stdlib.h>

#include "protocol/movement/movement.h"
#include "proxy/support/base/field_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool holds) {
    if (!holds) {
        abort();
    }
}

static void show_every_field(const message *decoded) {
    static text shown;
    const field *root = decoded->fields;
    for (const field *node = root; node < root + root->span; node++) {
        require(node->offset + (size_t)node->size <= decoded->used);
        require(node + node->span <= root + root->span);
        shown.size = 0;
        text_add_field(&shown, node);
    }
}

/* Only a string's padding may change, and only to zeros. */
static void encode_again(const catalogue *layouts, const message *decoded) {
    static text room;
    byte_writer out = write_into((uint8_t *)text_reserve(&room, decoded->used), decoded->used);
    require(message_encode(layouts, decoded->type, decoded->fields, &out));
    require(out.size == decoded->used);
    const field *root = decoded->fields;
    for (const field *node = root; node < root + root->span; node++) {
        if (node->kind == FIELD_CP1252) {
            size_t padding = (size_t)(node->value.bytes - decoded->bytes) + node->length;
            memcpy(out.bytes + padding, decoded->bytes + padding,
                   node->offset + node->size - padding);
        }
    }
    require(memcmp(out.bytes, decoded->bytes, out.size) == 0);
}

static void pass_through_view(const catalogue *layouts, const message *decoded) {
    wire_message view;
    if (wire_message_read(decoded, &view)) {
        uint8_t bytes[1024];
        byte_writer out = write_into(bytes, sizeof bytes);
        if (wire_message_write(layouts, &view, &out)) {
            message written = message_check(layouts, bytes, out.size, DIRECTION_UNKNOWN);
            require(!written.problem && written.used == out.size);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static catalogue *layouts;
    static field_tree tree;
    layouts = layouts ? layouts : catalogue_create();
    for (direction way = TO_SERVER; way <= DIRECTION_UNKNOWN; way++) {
        message_detail detail = way == DIRECTION_UNKNOWN ? MESSAGE_WITH_DEFAULTS : MESSAGE_ON_WIRE;
        message decoded = message_decode(layouts, bytes, size, way, detail, &tree);
        message checked = message_check(layouts, bytes, size, way);
        require(decoded.used <= size && checked.used == decoded.used);
        require(checked.problem == decoded.problem && checked.type == decoded.type);
        show_every_field(&decoded);
        if (decoded.type && !decoded.problem) {
            encode_again(layouts, &decoded);
        }
        if (way == DIRECTION_UNKNOWN) {
            pass_through_view(layouts, &decoded);
        }
    }
    return 0;
}
