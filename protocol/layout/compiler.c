/* Compiles a body item by item: its blocks, records, lists, conditions and derived fields. */
#include "protocol/layout/compiler.h"

#include <stdlib.h>
#include <string.h>

enum { HEADING_DECIMALS = 3, FIRST_CAPACITY = 4096 };

static void compile_item(compiler *self);

static void compile_block(compiler *self) {
    tokens_expect(self->stream, '{');
    while (tokens_in_block(self->stream)) {
        compile_item(self);
    }
}

static void compile_group(compiler *self, const layout_type *group) {
    const token *after = self->stream->next;
    if (!group->body) {
        tokens_fail(self->stream, after - 1, "not a group");
    }
    tokens_seek(self->stream, group->body);
    compile_block(self);
    tokens_seek(self->stream, after);
}

/* One value: a record, whether a group or written in place, or a scalar. */
static void compile_value(compiler *self, const token *name) {
    const char *text = name ? name->text : NULL;
    bool is_inline = self->stream->next->kind == '{';
    const layout_type *type = is_inline ? NULL : types_read_name(self->types, self->stream);
    if (type && !type->body) {
        step value = compiler_read_scalar(self, type, text);
        if (value.op == STEP_BYTES && name) {
            tokens_expect(self->stream, '[');
            compiler_read_counting(self, &value, name);
        }
        compiler_declare(self, value);
        return;
    }
    size_t record = compiler_emit(self, (step){.op = STEP_RECORD, .shape = {.name = text}});
    size_t outer_scope = self->scope_size;
    if (type) {
        compile_group(self, type);
    } else {
        compile_block(self);
    }
    self->scope_size = outer_scope;
    compiler_close(self, record, STEP_CLOSE);
}

/* The square bracket after the type that starts at `type`, or NULL if it is not a list's. */
static const token *find_list_bracket(const token *type) {
    const token *after = tokens_after_block(type);
    while (after->kind == '(' || after->kind == ')' || after->kind == '!') {
        after += after->kind != ')' && after[1].kind == TOKEN_WORD ? 2 : 1;
    }
    return after->kind == '[' && strcmp(type->text, "bytes") != 0 ? after : NULL;
}

static const token *read_field_name(compiler *self) {
    const token *name = self->stream->next;
    tokens_word(self->stream);
    tokens_expect(self->stream, ':');
    return name;
}

static void compile_field(compiler *self) {
    const token *name = read_field_name(self);
    if (!find_list_bracket(self->stream->next)) {
        compile_value(self, name);
        return;
    }
    step list = {.op = STEP_LIST, .shape = {.name = name->text, .kind = FIELD_LIST}};
    size_t index = compiler_declare(self, list);
    compile_value(self, NULL);
    tokens_expect(self->stream, '[');
    compiler_read_counting(self, &self->steps[index], name);
    compiler_close(self, index, STEP_END);
}

static void compile_sized(compiler *self) {
    step sized = {.op = STEP_SIZED, .width = 4, .shape.name = self->stream->next->text};
    size_t index = compiler_declare(self, sized);
    compile_field(self);
    compiler_close(self, index, STEP_END);
}

static step read_condition(compiler *self) {
    token_stream *stream = self->stream;
    bool is_about_left = tokens_accept_word(stream, "left");
    step condition = {.op = is_about_left ? STEP_UNLESS_LEFT : STEP_IF_BITS};
    const value_names *names = is_about_left ? NULL : compiler_read_reference(self, &condition);
    if (tokens_accept(stream, '=')) {
        condition.op = is_about_left ? STEP_IF_LEFT : STEP_IF_EQUAL;
    } else if (!is_about_left) {
        condition.operand = tokens_accept(stream, '&') ? tokens_number(stream) : UINT32_MAX;
        return condition;
    } else if (!tokens_accept(stream, '!')) {
        return condition;
    }
    tokens_expect(stream, '=');
    condition.operand = types_read_value(names, stream);
    return condition;
}

/* A condition and the item under it. Returns the condition's index. */
static size_t compile_guarded(compiler *self, step condition) {
    size_t index = compiler_emit(self, condition);
    compile_item(self);
    compiler_extend(self, index);
    return index;
}

/* Starts the other branch of a condition. The caller extends the step whose index is returned. */
static size_t start_else(compiler *self, size_t condition) {
    compiler_close(self, condition, STEP_ELSE);
    return self->count - 1;
}

static void compile_if(compiler *self) {
    size_t condition = compile_guarded(self, read_condition(self));
    if (tokens_accept_word(self->stream, "else")) {
        size_t other = start_else(self, condition);
        compile_item(self);
        compiler_extend(self, other);
    }
}

static void compile_when(compiler *self) {
    step condition = {.op = STEP_IF_BITS};
    compiler_read_reference(self, &condition);
    tokens_expect(self->stream, '{');
    while (tokens_in_block(self->stream)) {
        condition.operand = tokens_number(self->stream);
        compile_guarded(self, condition);
    }
}

static bool is_label(const token *word) {
    return token_is_number(word) || (word->text[0] >= 'A' && word->text[0] <= 'Z');
}

/* The rest of a switch from one label on, as `if ... else if ...`: each label gets its own copy of
 * its case's item. */
static void compile_cases(compiler *self, step condition, const value_names *names) {
    token_stream *stream = self->stream;
    if (!is_label(stream->next) && !tokens_accept_word(stream, "case")) {
        if (tokens_accept_word(stream, "else")) {
            compile_item(self);
        }
        tokens_expect(stream, '}');
        return;
    }
    condition.operand = types_read_value(names, stream);
    const token *next_label = is_label(stream->next) ? stream->next : NULL;
    while (is_label(stream->next)) {
        stream->next++;
    }
    size_t other = start_else(self, compile_guarded(self, condition));
    tokens_seek(stream, next_label ? next_label : stream->next);
    compile_cases(self, condition, names);
    compiler_extend(self, other);
}

static void compile_switch(compiler *self) {
    step condition = {.op = STEP_IF_EQUAL};
    const value_names *names = compiler_read_reference(self, &condition);
    tokens_expect(self->stream, '{');
    compile_cases(self, condition, names);
}

static void emit_derived(compiler *self, step derived, field shape) {
    derived.shape = shape;
    derived.shape.traits |= FIELD_DERIVED;
    compiler_emit(self, derived);
}

static void compile_zero(compiler *self) {
    emit_derived(self, (step){.op = STEP_ZERO}, compiler_read_number_field(self).shape);
}

static void compile_derive(compiler *self) {
    step derived = read_condition(self);
    if (derived.op != STEP_IF_BITS) {
        compiler_fail(self, "expected a field, or a field and a mask");
    }
    derived.op = STEP_DERIVE;
    emit_derived(self, derived, compiler_read_number_field(self).shape);
}

static void compile_heading(compiler *self) {
    const token *keyword = self->stream->next - 1;
    if (self->scope_size == 0 ||
        strcmp(self->steps[self->scope[self->scope_size - 1]].shape.name, "qz") != 0) {
        tokens_fail(self->stream, keyword, "a heading must follow qw, qx, qy and qz");
    }
    field shape = {.name = keyword->text, .kind = FIELD_ROUNDED, .digits = HEADING_DECIMALS};
    emit_derived(self, (step){.op = STEP_HEADING}, shape);
}

static void compile_pick(compiler *self) {
    const step *table = self->scope_size ? &self->steps[self->scope[self->scope_size - 1]] : NULL;
    if (!table || table->op != STEP_LIST || table->counting != COUNT_TABLE ||
        table[1].op != STEP_RECORD || table[1].span < 4) {
        compiler_fail(self, "a pick must follow a table of keys and values");
        return;
    }
    step pick = {.op = STEP_PICK, .operand = types_read_value(table[2].shape.names, self->stream)};
    if (!tokens_accept_word(self->stream, "as")) {
        compiler_fail(self, "expected `as` and a name");
    }
    emit_derived(self, pick, (field){.name = tokens_word(self->stream)});
}

static void compile_use(compiler *self) {
    compile_group(self, types_read_name(self->types, self->stream));
}

static void compile_align(compiler *self) {
    compiler_emit(self, (step){.op = STEP_ALIGN});
}

typedef void item_compiler(compiler *self);

static item_compiler *choose_compiler(token_stream *stream) {
    static const struct {
        const char *word;
        item_compiler *compile;
    } keywords[] = {
        {"use", compile_use},         {"if", compile_if},       {"when", compile_when},
        {"switch", compile_switch},   {"align", compile_align}, {"bits", compile_bits},
        {"sized", compile_sized},     {"zero", compile_zero},   {"derive", compile_derive},
        {"heading", compile_heading}, {"pick", compile_pick},
    };
    if (stream->next->kind == '{' || stream->next->kind == '@') {
        return stream->next->kind == '{' ? compile_block : compile_count;
    }
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++) {
        if (tokens_accept_word(stream, keywords[i].word)) {
            return keywords[i].compile;
        }
    }
    return compile_field;
}

static void compile_item(compiler *self) {
    if (self->nesting == NESTING_LIMIT) {
        compiler_fail(self, "nested too deep: does a group use itself?");
        return;
    }
    self->nesting++;
    choose_compiler(self->stream)(self);
    self->nesting--;
}

size_t compile_layout(compiler *self) {
    if (!self->steps) {
        self->capacity = FIRST_CAPACITY;
        self->steps = malloc(self->capacity * sizeof *self->steps);
    }
    if (!self->steps) {
        compiler_fail(self, "out of memory");
        return 0;
    }
    size_t first = self->count;
    const token *start = self->stream->next;
    self->scope_size = 0;
    self->slots_used = 0;
    if (start->kind == '{') {
        compile_block(self);
    }
    compiler_emit(self, (step){.op = STEP_END});
    if (!self->stream->error.problem && !measure_steps(self->steps + first, self->count - first)) {
        tokens_fail(self->stream, start, "a list's item must always take at least one byte");
    }
    return first;
}
