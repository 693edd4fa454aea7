#include "proxy/show/inspector/model/packed_fields.h"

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

void fields_pack(const field *root, text *shape, text *values) {
    for (const field *node = root; node < root + root->span; node++) {
        packed_node packed = {node->names,  node->span,   node->kind,
                              node->digits, node->traits, node->name != NULL};
        text_add_bytes(shape, &packed, sizeof packed);
        if (node->name) {
            text_add_bytes(shape, node->name, strlen(node->name) + 1);
        }
        if (holds_bytes(node->kind)) {
            text_add_bytes(values, &node->length, sizeof node->length);
            text_add_bytes(values, node->value.bytes, node->length);
            text_add_char(values, '\0');
        } else if (!is_branch(node->kind)) {
            text_add_bytes(values, &node->value, sizeof node->value);
        }
    }
}

typedef struct unpacker {
    const uint8_t *shape;
    const uint8_t *values;
} unpacker;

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
    if (holds_bytes(node.kind)) {
        memcpy(&node.length, from->values, sizeof node.length);
        node.value.bytes = from->values + sizeof node.length;
        from->values = node.value.bytes + node.length + 1;
    } else if (!is_branch(node.kind)) {
        memcpy(&node.value, from->values, sizeof node.value);
        from->values += sizeof node.value;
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
