/* The field tree: named values, stored flat in document order. A decoded message is one, and so
 * are the details of every other event, so the terminal, JSON, the filter and the page each need
 * only one way to read. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct value_name {
    uint32_t value;
    const char *name;
} value_name;

/* The names of an enum's values or of a flag word's bits, in ascending order of value. */
typedef struct value_names {
    const value_name *entries;
    size_t count;
} value_names;

/* The name of `value`, or NULL. */
const char *value_names_find(const value_names *names, uint64_t value);

typedef enum field_kind {
    FIELD_RECORD,   /* named children */
    FIELD_LIST,     /* unnamed children */
    FIELD_BOOL,     /* value.u, true unless 0 */
    FIELD_UNSIGNED, /* value.u */
    FIELD_SIGNED,   /* value.i */
    FIELD_HEX,      /* value.u, shown with `digits` digits; `names`, if any, name its bits */
    FIELD_ENUM,     /* value.u, shown by its name in `names`, or else like FIELD_HEX */
    FIELD_F32,      /* value.f32, shown so that it reads back the same */
    FIELD_F64,      /* value.f64, likewise */
    FIELD_ROUNDED,  /* value.f64, a computed number shown to at most `digits` decimals */
    FIELD_CP1252,   /* value.bytes and `length`, in bytes: game text */
    FIELD_UTF16,    /* likewise, little-endian */
    FIELD_UTF8,     /* likewise */
    FIELD_BYTES,    /* likewise, shown as hex */
} field_kind;

typedef enum field_trait {
    FIELD_HIDDEN = 1 << 0,  /* needed only to encode again (a count, padding): never shown */
    FIELD_DEFAULT = 1 << 1, /* absent from the wire; this is the value that it stands for */
    FIELD_DERIVED = 1 << 2, /* computed from other fields, and not encoded */
    FIELD_OBJECT = 1 << 3,  /* an object's id */
    FIELD_CHAT = 1 << 4,    /* text that a player typed */
    FIELD_ACCOUNT = 1 << 5, /* an account's name */
    FIELD_SECRET = 1 << 6,  /* a password, a ticket or a network address */
} field_trait;

typedef struct field {
    const char *name; /* snake_case; NULL for the root and for a list's items */
    const value_names *names;
    union {
        uint64_t u;
        int64_t i;
        float f32;
        double f64;
        const uint8_t *bytes;
    } value;
    uint32_t length;
    uint32_t span;   /* nodes in this subtree, itself included */
    uint32_t offset; /* the bytes that it was read from; size is 0 when there are none */
    uint32_t size;
    uint8_t kind;
    uint8_t digits;
    uint8_t traits;
} field;

#define FIELD_EACH(child, parent)                                                                  \
    for (const field *(child) = (parent) + 1; (child) < (parent) + (parent)->span;                 \
         (child) += (child)->span)

/* The field at a dotted path under `record`, or NULL. `record` may be NULL. */
const field *field_find(const field *record, const char *path);

/* A field's value as a number or an integer; `absent` when it is NULL or not numeric. */
double field_number(const field *node, double absent);
uint64_t field_integer(const field *node, uint64_t absent);

/* Builds a tree, reusing its memory from one to the next. Starts zeroed. Names and text are
 * borrowed, and must outlive the tree's use. */
enum { FIELD_DEPTH_LIMIT = 32 };

typedef struct field_tree {
    field *nodes;
    size_t count;
    size_t capacity;
    uint32_t open[FIELD_DEPTH_LIMIT];
    size_t depth;
    bool failed; /* out of memory, or nested too deep */
} field_tree;

/* Empties the tree and opens its root record. */
void field_tree_start(field_tree *tree);
/* Closes whatever is open and returns the root, which is empty if building failed. */
const field *field_tree_finish(field_tree *tree);
void field_tree_free(field_tree *tree);
/* Makes room for more nodes, which moves those that there are. False when out of memory. */
bool field_tree_grow(field_tree *tree);

void field_open_record(field_tree *tree, const char *name);
void field_open_list(field_tree *tree, const char *name);
void field_close(field_tree *tree);

/* Adds a copy of one node that has no children. */
void field_add(field_tree *tree, field node);
void field_add_bool(field_tree *tree, const char *name, bool value);
void field_add_integer(field_tree *tree, const char *name, int64_t value);
void field_add_id(field_tree *tree, const char *name, uint32_t value); /* "0xA9B40019" */
void field_add_object(field_tree *tree, const char *name, uint32_t id);
void field_add_f32(field_tree *tree, const char *name, float value);
void field_add_rounded(field_tree *tree, const char *name, double value, int decimals);
void field_add_text(field_tree *tree, const char *name, const char *utf8);
