/* The types that a field may have: the built-in ones, and the enums, flag words and groups that
 * the layouts define. */
#pragma once

#include "protocol/layout/step.h"
#include "protocol/layout/tokens.h"

typedef struct layout_type {
    const char *name;
    uint8_t op;
    uint8_t width;
    uint8_t kind;
    uint8_t digits;
    uint8_t traits;
    const token *body; /* a group's opening brace */
    name_table table;
} layout_type;

/* A hash table's places. It is kept under half full. */
enum { TYPE_PLACES = 1024 };

/* Starts zeroed, and must not move: steps point into it. */
typedef struct type_set {
    layout_type *places[TYPE_PLACES];
    size_t count;
} type_set;

void types_add_built_in(type_set *types, token_stream *stream);

/* Reads an `enum`, `flags` or `group`. False, with nothing taken, if something else comes next. */
bool types_read_definition(type_set *types, token_stream *stream);

/* Reads a type's name. After a mistake the result is still safe to use. */
layout_type *types_read_name(type_set *types, token_stream *stream);

/* Reads a number, or one of `names`, which may be NULL. */
uint32_t types_read_value(const value_names *names, token_stream *stream);

/* Fills in `by_index`. False when out of memory. */
bool types_index(name_table *table);

void types_free(type_set *types);
