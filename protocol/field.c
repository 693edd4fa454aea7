#include "protocol/field.h"

#include <stdlib.h>
#include <string.h>

const char *value_names_find(const value_names *names, uint64_t value) {
    size_t low = 0;
    size_t high = names ? names->count : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (names->entries[middle].value == value) {
            return names->entries[middle].name;
        }
        if (names->entries[middle].value < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

/* Where the first part of `path` ends, if that part is `name`. Otherwise NULL. */
static const char *after_name(const char *path, const char *name) {
    while (*name != '\0' && *name == *path) {
        name++;
        path++;
    }
    return *name == '\0' && (*path == '\0' || *path == '.') ? path : NULL;
}

/* Moves `*path` to the end of its first part. */
static const field *find_child(const field *record, const char **path) {
    FIELD_EACH (child, record) {
        const char *rest = child->name ? after_name(*path, child->name) : NULL;
        if (rest) {
            *path = rest;
            return child;
        }
    }
    return NULL;
}

const field *field_find(const field *record, const char *path) {
    const field *found = record ? find_child(record, &path) : NULL;
    while (found && *path++ == '.') {
        found = find_child(found, &path);
    }
    return found;
}

static bool is_integer(const field *node) {
    return node && node->kind >= FIELD_BOOL && node->kind <= FIELD_ENUM;
}

double field_number(const field *node, double absent) {
    if (is_integer(node)) {
        return node->kind == FIELD_SIGNED ? (double)node->value.i : (double)node->value.u;
    }
    if (node && node->kind == FIELD_F32) {
        return node->value.f32;
    }
    bool is_double = node && (node->kind == FIELD_F64 || node->kind == FIELD_ROUNDED);
    return is_double ? node->value.f64 : absent;
}

uint64_t field_integer(const field *node, uint64_t absent) {
    return is_integer(node) ? node->value.u : absent;
}

void field_tree_start(field_tree *tree) {
    tree->count = 0;
    tree->depth = 0;
    tree->failed = false;
    field_open_record(tree, NULL);
}

const field *field_tree_finish(field_tree *tree) {
    static const field empty = {.kind = FIELD_RECORD, .span = 1};
    while (tree->depth > 0 && !tree->failed) {
        field_close(tree);
    }
    return tree->failed ? &empty : tree->nodes;
}

void field_tree_free(field_tree *tree) {
    free(tree->nodes);
    *tree = (field_tree){0};
}

bool field_tree_grow(field_tree *tree) {
    size_t capacity = tree->capacity ? tree->capacity * 2 : 64;
    field *nodes = realloc(tree->nodes, capacity * sizeof *nodes);
    if (!nodes) {
        tree->failed = true;
        return false;
    }
    tree->nodes = nodes;
    tree->capacity = capacity;
    return true;
}

/* A blank node to fill in, or NULL. Copying in one that was just built would cost several times as
 * much, since the copy waits for its stores to land. */
static inline field *append(field_tree *tree, const char *name, field_kind kind) {
    if (tree->count == tree->capacity && !field_tree_grow(tree)) {
        return NULL;
    }
    field *node = &tree->nodes[tree->count++];
    *node = (field){.name = name, .kind = (uint8_t)kind, .span = 1};
    return node;
}

void field_add(field_tree *tree, field node) {
    field *added = append(tree, NULL, FIELD_RECORD);
    if (added) {
        *added = node;
        added->span = 1;
    }
}

static void open_container(field_tree *tree, const char *name, field_kind kind) {
    if (tree->depth == FIELD_DEPTH_LIMIT) {
        tree->failed = true;
        return;
    }
    tree->open[tree->depth++] = (uint32_t)tree->count;
    append(tree, name, kind);
}

void field_open_record(field_tree *tree, const char *name) {
    open_container(tree, name, FIELD_RECORD);
}

void field_open_list(field_tree *tree, const char *name) {
    open_container(tree, name, FIELD_LIST);
}

void field_close(field_tree *tree) {
    if (!tree->failed && tree->depth > 0) {
        uint32_t first = tree->open[--tree->depth];
        tree->nodes[first].span = (uint32_t)tree->count - first;
    }
}

void field_add_bool(field_tree *tree, const char *name, bool value) {
    field_add(tree, (field){.name = name, .kind = FIELD_BOOL, .value.u = value});
}

void field_add_integer(field_tree *tree, const char *name, int64_t value) {
    field_add(tree, (field){.name = name, .kind = FIELD_SIGNED, .value.i = value});
}

void field_add_id(field_tree *tree, const char *name, uint32_t value) {
    field_add(tree, (field){.name = name, .kind = FIELD_HEX, .digits = 8, .value.u = value});
}

void field_add_object(field_tree *tree, const char *name, uint32_t id) {
    field node = {.name = name, .kind = FIELD_HEX, .digits = 8, .traits = FIELD_OBJECT};
    node.value.u = id;
    field_add(tree, node);
}

void field_add_f32(field_tree *tree, const char *name, float value) {
    field *node = append(tree, name, FIELD_F32);
    if (node) {
        node->value.f32 = value;
    }
}

void field_add_rounded(field_tree *tree, const char *name, double value, int decimals) {
    field *node = append(tree, name, FIELD_ROUNDED);
    if (node) {
        node->digits = (uint8_t)decimals;
        node->value.f64 = value;
    }
}

void field_add_text(field_tree *tree, const char *name, const char *utf8) {
    field node = {.name = name, .kind = FIELD_UTF8, .length = (uint32_t)strlen(utf8)};
    node.value.bytes = (const uint8_t *)utf8;
    field_add(tree, node);
}
