/* The steps emitted so far, and the earlier fields that a name can refer to. */
#include "protocol/layout/compiler.h"

#include <stdlib.h>
#include <string.h>

void compiler_fail(compiler *self, const char *problem) {
    tokens_fail(self->stream, self->stream->next, problem);
}

size_t compiler_emit(compiler *self, step added) {
    if (self->count == self->capacity) {
        step *steps = realloc(self->steps, 2 * self->capacity * sizeof *steps);
        if (steps) {
            self->steps = steps;
            self->capacity *= 2;
        } else {
            compiler_fail(self, "out of memory");
            self->count--;
        }
    }
    added.span = added.shape.span = 1;
    self->steps[self->count] = added;
    return self->count++;
}

void compiler_extend(compiler *self, size_t index) {
    self->steps[index].span = (uint32_t)(self->count - index);
}

void compiler_close(compiler *self, size_t index, step_op op) {
    compiler_emit(self, (step){.op = (uint8_t)op});
    compiler_extend(self, index);
}

size_t compiler_declare(compiler *self, step added) {
    size_t index = compiler_emit(self, added);
    if (self->scope_size == SCOPE_LIMIT) {
        compiler_fail(self, "too many fields");
    } else if (added.shape.name) {
        self->scope[self->scope_size++] = index;
    }
    return index;
}

static bool is_count(const step *candidate) {
    return candidate->op == STEP_COUNT || candidate->op == STEP_SIZED;
}

/* The nearest earlier field of that name, or its `@count`. NULL after a mistake. */
static step *look_up(compiler *self, const token *name, bool wants_count) {
    for (size_t i = self->scope_size; i-- > 0;) {
        step *candidate = &self->steps[self->scope[i]];
        if (is_count(candidate) == wants_count && strcmp(candidate->shape.name, name->text) == 0) {
            return candidate;
        }
    }
    tokens_fail(self->stream, name, "no earlier field has this name");
    return NULL;
}

const value_names *compiler_refer(compiler *self, step *user, const token *name, bool wants_count) {
    step *found = look_up(self, name, wants_count);
    if (!found) {
        return NULL;
    }
    if (!wants_count && (found->op != STEP_UNSIGNED || found->width > 4)) {
        tokens_fail(self->stream, name, "only an unsigned field of up to 32 bits can be tested");
    } else if (found->slot == 0 && self->slots_used + 1 == SLOT_LIMIT) {
        tokens_fail(self->stream, name, "too many fields are tested");
    } else if (found->slot == 0) {
        found->slot = ++self->slots_used;
    }
    user->source = found->slot;
    return found->shape.names;
}

const value_names *compiler_read_reference(compiler *self, step *user) {
    bool wants_count = tokens_accept(self->stream, '@');
    const token *name = self->stream->next;
    tokens_word(self->stream);
    return compiler_refer(self, user, name, wants_count);
}
