/* Turns the body of a layout into steps. docs/layouts.md describes the language. */
#pragma once

#include "protocol/layout/types.h"

/* Fields in the records around one step, and groups or blocks within each other. */
enum { SCOPE_LIMIT = 256, NESTING_LIMIT = FIELD_DEPTH_LIMIT - 2 };

/* Starts zeroed but for `stream` and `types`. The caller frees `steps`. */
typedef struct compiler {
    token_stream *stream;
    type_set *types;
    step *steps;
    size_t count;
    size_t capacity;
    size_t scope[SCOPE_LIMIT]; /* the steps that a name can refer to, innermost last */
    size_t scope_size;
    uint8_t slots_used;
    unsigned nesting;
} compiler;

/* Compiles the braced block that comes next, or an empty one if none does, and returns the index
 * of its first step. A mistake is recorded in the stream. */
size_t compile_layout(compiler *self);

/* Fills in what a finished program implies: its fixed runs and its lists' least sizes. False if a
 * list's item could take no bytes, which would let a count loop for nothing. */
bool measure_steps(step *steps, size_t count);
