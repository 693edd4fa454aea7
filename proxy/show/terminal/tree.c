#include "proxy/show/terminal/tree.h"

#include "proxy/support/base/field_text.h"

enum { BYTES_SHOWN = 8, GUTTER_WIDTH = 32, REST_ROW = 16 };

typedef struct tree_writer {
    pen *lines;
    const uint8_t *bytes;
    const object_table *objects;
} tree_writer;

static void add_gutter(const tree_writer *self, const field *node) {
    pen *lines = self->lines;
    size_t start = lines->out->size;
    if (self->bytes && node->size > 0 && node->kind > FIELD_LIST) {
        pen_ink(lines, INK_FAINT);
        text_printf(lines->out, "%9u  ", (unsigned)node->offset);
        size_t shown = node->size < BYTES_SHOWN ? node->size : BYTES_SHOWN;
        text_add_hex_bytes(lines->out, self->bytes + node->offset, shown);
        text_add(lines->out, shown < node->size ? ".." : "");
        pen_ink(lines, INK_PLAIN);
    }
    pen_pad(lines, start, self->bytes ? GUTTER_WIDTH : GUTTER_WIDTH / 2);
}

static void add_remarks(const tree_writer *self, const field *node) {
    text *out = self->lines->out;
    const known_object *object = node->traits & FIELD_OBJECT
                                     ? object_table_find(self->objects, (uint32_t)node->value.u)
                                     : NULL;
    text_add(out, "  ");
    if (object && object->name) {
        pen_object(self->lines, self->objects, object->id, 0);
    } else if (node->kind == FIELD_HEX) {
        text_add_flag_names(out, node);
    }
    pen_trim(self->lines);
    if (node->traits & (FIELD_DEFAULT | FIELD_DERIVED)) {
        pen_ink(self->lines, INK_FAINT);
        text_add(out, node->traits & FIELD_DEFAULT ? "  (default)" : "  (derived)");
        pen_ink(self->lines, INK_PLAIN);
    }
}

static void add_children(const tree_writer *self, const field *parent, int depth) {
    text *out = self->lines->out;
    size_t index = 0;
    FIELD_EACH (node, parent) {
        if (node->traits & FIELD_HIDDEN) {
            continue;
        }
        add_gutter(self, node);
        if (node->name) {
            text_printf(out, "%*s%s", 2 * depth, "", node->name);
        } else {
            text_printf(out, "%*s[%zu]", 2 * depth, "", index++);
        }
        if (node->span == 1) {
            text_add(out, node->kind <= FIELD_LIST ? ": none" : ": ");
            pen_field(self->lines, node, 0);
        }
        add_remarks(self, node);
        text_add_char(out, '\n');
        add_children(self, node, depth + 1);
    }
}

void tree_add(pen *lines, const field *root, const uint8_t *bytes, const object_table *objects) {
    add_children(&(tree_writer){lines, bytes, objects}, root, 0);
}

void tree_add_message(pen *lines, const message *decoded, const object_table *objects) {
    tree_add(lines, decoded->fields, decoded->bytes, objects);
    for (size_t at = decoded->used; at < decoded->size; at += REST_ROW) {
        size_t left = decoded->size - at;
        text_printf(lines->out, "%9zu  ", at);
        text_add_hex_bytes(lines->out, decoded->bytes + at, left < REST_ROW ? left : REST_ROW);
        text_add(lines->out, at == decoded->used ? "  (not decoded)\n" : "\n");
    }
}
