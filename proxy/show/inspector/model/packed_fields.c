#include "proxy/show/inspector/model/packed_fields.h"

#include <math.h>

#include "proxy/show/inspector/model/varint.h"
#include "proxy/support/base/memory.h"

/* In a shape, each node is one of these and then its name, if it has one, with the NUL. */
typedef struct packed_node {
    const value_names *names;
    uint32_t span;
    uint8_t kind;
    uint8_t digits;
    uint8_t traits;
    bool named;
} packed_node;

static bool is_branch(uint8_t kind) {
    return kind == FIELD_RECORD || kind == FIELD_LIST;
}

static bool holds_bytes(uint8_t kind) {
    return kind == FIELD_CP1252 || kind == FIELD_UTF16 || kind == FIELD_UTF8 || kind == FIELD_BYTES;
}

static const double TENS[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};

/* A rounded number is kept as it is shown: in units of its last decimal, with the sign in bit 1.
 * Bit 0 says that it does not fit, and that a double follows. */
static void pack_rounded(const field *node, text *values) {
    double units = node->digits < COUNT_OF(TENS) ? node->value.f64 * TENS[node->digits] : NAN;
    if (fabs(units) < 1e12) {
        varint_add(values, (uint64_t)llrint(fabs(units)) << 2 | (units < 0 ? 2 : 0));
    } else {
        varint_add(values, 1);
        text_add_bytes(values, &node->value.f64, sizeof node->value.f64);
    }
}

static void pack_value(const field *node, text *values) {
    if (holds_bytes(node->kind)) {
        varint_add(values, node->length);
        text_add_bytes(values, node->value.bytes, node->length);
    } else if (node->kind == FIELD_F32) {
        text_add_bytes(values, &node->value.f32, sizeof node->value.f32);
    } else if (node->kind == FIELD_ROUNDED) {
        pack_rounded(node, values);
    } else if (!is_branch(node->kind)) {
        varint_add(values, node->value.u);
    }
}

void fields_pack(const field *root, text *shape, text *values) {
    for (const field *node = root; node < root + root->span; node++) {
        packed_node packed = {node->names,  node->span,   node->kind,
                              node->digits, node->traits, node->name != NULL};
        text_add_bytes(shape, &packed, sizeof packed);
        if (node->name) {
            text_add_bytes(shape, node->name, strlen(node->name) + 1);
        }
        pack_value(node, values);
    }
}

typedef struct unpacker {
    const uint8_t *shape;
    const uint8_t *values;
} unpacker;

static void take_bytes(unpacker *from, void *into, size_t size) {
    memcpy(into, from->values, size);
    from->values += size;
}

static void unpack_value(unpacker *from, field *node) {
    if (node->kind == FIELD_F32) {
        take_bytes(from, &node->value.f32, sizeof node->value.f32);
        return;
    }
    uint64_t number = varint_take(&from->values);
    if (holds_bytes(node->kind)) {
        node->length = (uint32_t)number;
        node->value.bytes = from->values;
        from->values += number;
    } else if (node->kind != FIELD_ROUNDED) {
        node->value.u = number;
    } else if (number & 1) {
        take_bytes(from, &node->value.f64, sizeof node->value.f64);
    } else {
        node->value.f64 = (double)(number >> 2) / (number & 2 ? -1 : 1) / TENS[node->digits];
    }
}

static field next_node(unpacker *from) {
    packed_node packed;
    memcpy(&packed, from->shape, sizeof packed);
    from->shape += sizeof packed;
    field node = {.names = packed.names,
                  .span = packed.span,
                  .kind = packed.kind,
                  .digits = packed.digits,
                  .traits = packed.traits};
    if (packed.named) {
        node.name = (const char *)from->shape;
        from->shape += strlen(node.name) + 1;
    }
    if (!is_branch(node.kind)) {
        unpack_value(from, &node);
    }
    return node;
}

static void unpack_children(unpacker *from, uint32_t span, field_tree *tree) {
    for (uint32_t done = 1; done < span;) {
        field node = next_node(from);
        done += node.span;
        if (is_branch(node.kind)) {
            (node.kind == FIELD_LIST ? field_open_list : field_open_record)(tree, node.name);
            unpack_children(from, node.span, tree);
            field_close(tree);
        } else {
            field_add(tree, node);
        }
    }
}

const field *fields_unpack(const uint8_t *shape, const uint8_t *values, field_tree *tree) {
    unpacker from = {shape, values};
    field_tree_start(tree);
    unpack_children(&from, next_node(&from).span, tree);
    return field_tree_finish(tree);
}
