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

/* The rest is shared among the compiler's own files. */

/* Records a mistake at the next token. */
void compiler_fail(compiler *self, const char *problem);
/* Returns the step's index. When memory runs out, the last step is overwritten instead. */
size_t compiler_emit(compiler *self, step added);
/* Emits a step that later ones may refer to by its name. */
size_t compiler_declare(compiler *self, step added);
/* Makes the step at `index` reach to the last one so far. */
void compiler_extend(compiler *self, size_t index);
/* Likewise, after emitting `op`. */
void compiler_close(compiler *self, size_t index, step_op op);

/* Has an earlier field's value, or its `@count`, kept for `user`. Returns its values' names. */
const value_names *compiler_refer(compiler *self, step *user, const token *name, bool wants_count);
/* Likewise for the `name` or `@name` that comes next. */
const value_names *compiler_read_reference(compiler *self, step *user);
/* `name:type` for a plain number, or `@name` with or without a type. */
step compiler_read_number_field(compiler *self);
step compiler_read_scalar(compiler *self, const layout_type *type, const char *name);
void compiler_read_counting(compiler *self, step *list, const token *name);

/* Each compiles one item, whose keyword, if it has one, is already taken. */
void compile_count(compiler *self);
void compile_bits(compiler *self);
