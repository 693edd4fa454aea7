#include "protocol/layout/compiler.h"

#include <stdlib.h>
#include <string.h>

enum { HEADING_DECIMALS = 3, FIRST_CAPACITY = 4096 };

static void compile_item(compiler *self);

static void fail(compiler *self, const char *problem) {
    tokens_fail(self->stream, self->stream->next, problem);
}

/* Returns the step's index. When memory runs out, the last step is overwritten instead. */
static size_t emit(compiler *self, step added) {
    if (self->count == self->capacity) {
        step *steps = realloc(self->steps, 2 * self->capacity * sizeof *steps);
        if (steps) {
            self->steps = steps;
            self->capacity *= 2;
        } else {
            fail(self, "out of memory");
            self->count--;
        }
    }
    added.span = added.shape.span = 1;
    self->steps[self->count] = added;
    return self->count++;
}

/* Makes the step at `index` reach to the last one so far. */
static void extend(compiler *self, size_t index) {
    self->steps[index].span = (uint32_t)(self->count - index);
}

static void close_with(compiler *self, size_t index, step_op op) {
    emit(self, (step){.op = (uint8_t)op});
    extend(self, index);
}

/* Emits a step that later ones may refer to by its name. */
static size_t declare(compiler *self, step added) {
    size_t index = emit(self, added);
    if (self->scope_size == SCOPE_LIMIT) {
        fail(self, "too many fields");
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

/* Has the field's value kept for `user`, and returns the names of its values. */
static const value_names *refer(compiler *self, step *user, const token *name, bool wants_count) {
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

static const value_names *read_reference(compiler *self, step *user) {
    bool wants_count = tokens_accept(self->stream, '@');
    const token *name = self->stream->next;
    tokens_word(self->stream);
    return refer(self, user, name, wants_count);
}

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

/* `u8(Gender)`, `index(Command)` or `packed(0x06000000)`. */
static void read_argument(compiler *self, step *value) {
    if (value->op == STEP_PACKED) {
        value->operand = tokens_number(self->stream);
        value->shape.kind = FIELD_HEX;
        value->shape.digits = 8;
    } else {
        layout_type *named = types_read_name(self->types, self->stream);
        value->table = &named->table;
        value->shape.names = &named->table.names;
        value->shape.kind = named->kind;
        value->shape.digits = named->digits;
        if (value->op == STEP_INDEX && !types_index(&named->table)) {
            fail(self, "out of memory");
        }
    }
    tokens_expect(self->stream, ')');
}

static uint8_t read_trait(compiler *self) {
    if (tokens_accept_word(self->stream, "chat")) {
        return FIELD_CHAT;
    }
    if (tokens_accept_word(self->stream, "account")) {
        return FIELD_ACCOUNT;
    }
    if (!tokens_accept_word(self->stream, "secret")) {
        fail(self, "expected chat, account or secret");
    }
    return FIELD_SECRET;
}

static void read_default(compiler *self, step *value) {
    uint32_t number = types_read_value(value->shape.names, self->stream);
    value->has_default = true;
    if (value->op == STEP_F32) {
        value->shape.value.f32 = (float)number;
    } else if (value->op == STEP_F64) {
        value->shape.value.f64 = number;
    } else if (value->op <= STEP_PACKED) {
        value->shape.value.u = number;
    } else {
        fail(self, "only a number can have a default");
    }
}

/* What is between a list's square brackets, and the closing one. */
static void read_counting(compiler *self, step *list, const token *name) {
    token_stream *stream = self->stream;
    list->counting = COUNT_FIELD;
    if (stream->next->kind == ']') {
        refer(self, list, name, true);
    } else if (token_is_number(stream->next)) {
        list->counting = COUNT_FIXED;
        list->operand = tokens_number(stream);
    } else if (tokens_accept_word(stream, "table")) {
        list->counting = COUNT_TABLE;
        list->width = 4;
    } else if (tokens_accept_word(stream, "runs")) {
        list->counting = COUNT_RUNS;
        read_reference(self, list);
    } else if (stream->next->text[0] == 'u' &&
               token_is_number(&(token){.text = stream->next->text + 1})) {
        list->counting = COUNT_PREFIX;
        list->width = types_read_name(self->types, stream)->width;
    } else {
        read_reference(self, list);
        list->operand = tokens_accept(stream, '-') ? tokens_number(stream) : 0;
    }
    tokens_expect(stream, ']');
}

/* A type other than a group, with all that may follow its name. */
static step read_scalar(compiler *self, const layout_type *type, const char *name) {
    step value = {.op = type->op, .width = type->width};
    value.shape = (field){.name = name, .kind = type->kind, .digits = type->digits};
    value.shape.traits = type->traits;
    value.shape.names = type->table.names.count > 0 ? &type->table.names : NULL;
    if (tokens_accept(self->stream, '(')) {
        read_argument(self, &value);
    } else if (value.op == STEP_INDEX) {
        fail(self, "an index needs an enum");
    }
    if (tokens_accept(self->stream, '!')) {
        value.shape.traits |= read_trait(self);
    }
    if (tokens_accept(self->stream, '=')) {
        read_default(self, &value);
    }
    return value;
}

/* One value: a record, whether a group or written in place, or a scalar. */
static void compile_value(compiler *self, const token *name) {
    const char *text = name ? name->text : NULL;
    bool is_inline = self->stream->next->kind == '{';
    const layout_type *type = is_inline ? NULL : types_read_name(self->types, self->stream);
    if (type && !type->body) {
        step value = read_scalar(self, type, text);
        if (value.op == STEP_BYTES && name) {
            tokens_expect(self->stream, '[');
            read_counting(self, &value, name);
        }
        declare(self, value);
        return;
    }
    size_t record = emit(self, (step){.op = STEP_RECORD, .shape = {.name = text}});
    size_t outer_scope = self->scope_size;
    if (type) {
        compile_group(self, type);
    } else {
        compile_block(self);
    }
    self->scope_size = outer_scope;
    close_with(self, record, STEP_CLOSE);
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
    size_t index = declare(self, list);
    compile_value(self, NULL);
    tokens_expect(self->stream, '[');
    read_counting(self, &self->steps[index], name);
    close_with(self, index, STEP_END);
}

/* `name:type` for a plain number, or `@name` with or without a type. */
static step read_number_field(compiler *self) {
    bool counts = tokens_accept(self->stream, '@');
    step number = {.shape.name = tokens_word(self->stream)};
    if (!counts || self->stream->next->kind == ':') {
        tokens_expect(self->stream, ':');
        number = read_scalar(self, types_read_name(self->types, self->stream), number.shape.name);
    }
    if (number.op > STEP_F64) {
        fail(self, "expected a number's type");
    }
    number.op = counts ? STEP_COUNT : number.op;
    return number;
}

static void compile_count(compiler *self) {
    step count = read_number_field(self);
    if (count.width == 0) {
        fail(self, "a count needs a type");
    }
    declare(self, count);
}

static void compile_bits(compiler *self) {
    uint8_t width = types_read_name(self->types, self->stream)->width;
    size_t whole = emit(self, (step){.op = STEP_BITS, .width = width});
    uint32_t total = 0;
    tokens_expect(self->stream, '{');
    while (tokens_in_block(self->stream)) {
        step part = read_number_field(self);
        tokens_expect(self->stream, '/');
        part.bits = (uint8_t)tokens_number(self->stream);
        part.omits_zero = tokens_accept(self->stream, '?');
        total += part.bits > 0 ? part.bits : UINT8_MAX;
        declare(self, part);
    }
    if (total != 8U * width || width == 0 || width > 4) {
        tokens_fail(self->stream, self->stream->next - 1, "the bits do not add up to their word");
    }
    extend(self, whole);
}

static void compile_sized(compiler *self) {
    step sized = {.op = STEP_SIZED, .width = 4, .shape.name = self->stream->next->text};
    size_t index = declare(self, sized);
    compile_field(self);
    close_with(self, index, STEP_END);
}

static step read_condition(compiler *self) {
    token_stream *stream = self->stream;
    bool is_about_left = tokens_accept_word(stream, "left");
    step condition = {.op = is_about_left ? STEP_UNLESS_LEFT : STEP_IF_BITS};
    const value_names *names = is_about_left ? NULL : read_reference(self, &condition);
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
    size_t index = emit(self, condition);
    compile_item(self);
    extend(self, index);
    return index;
}

/* Starts the other branch of a condition. The caller extends the step whose index is returned. */
static size_t start_else(compiler *self, size_t condition) {
    close_with(self, condition, STEP_ELSE);
    return self->count - 1;
}

static void compile_if(compiler *self) {
    size_t condition = compile_guarded(self, read_condition(self));
    if (tokens_accept_word(self->stream, "else")) {
        size_t other = start_else(self, condition);
        compile_item(self);
        extend(self, other);
    }
}

static void compile_when(compiler *self) {
    step condition = {.op = STEP_IF_BITS};
    read_reference(self, &condition);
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
    extend(self, other);
}

static void compile_switch(compiler *self) {
    step condition = {.op = STEP_IF_EQUAL};
    const value_names *names = read_reference(self, &condition);
    tokens_expect(self->stream, '{');
    compile_cases(self, condition, names);
}

static void emit_derived(compiler *self, step derived, field shape) {
    derived.shape = shape;
    derived.shape.traits |= FIELD_DERIVED;
    emit(self, derived);
}

static void compile_zero(compiler *self) {
    emit_derived(self, (step){.op = STEP_ZERO}, read_number_field(self).shape);
}

static void compile_test(compiler *self) {
    step test = read_condition(self);
    if (test.op != STEP_IF_BITS) {
        fail(self, "only bits can be tested");
    }
    test.op = STEP_TEST;
    emit_derived(self, test, read_number_field(self).shape);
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
    if (!table || table->op != STEP_LIST || table->counting != COUNT_TABLE) {
        fail(self, "a pick must follow a table");
        return;
    }
    step pick = {.op = STEP_PICK, .operand = types_read_value(table[2].shape.names, self->stream)};
    if (!tokens_accept_word(self->stream, "as")) {
        fail(self, "expected `as` and a name");
    }
    emit_derived(self, pick, (field){.name = tokens_word(self->stream)});
}

static void compile_use(compiler *self) {
    compile_group(self, types_read_name(self->types, self->stream));
}

static void compile_align(compiler *self) {
    emit(self, (step){.op = STEP_ALIGN});
}

typedef void item_compiler(compiler *self);

static item_compiler *choose_compiler(token_stream *stream) {
    static const struct {
        const char *word;
        item_compiler *compile;
    } keywords[] = {
        {"use", compile_use},         {"if", compile_if},       {"when", compile_when},
        {"switch", compile_switch},   {"align", compile_align}, {"bits", compile_bits},
        {"sized", compile_sized},     {"zero", compile_zero},   {"test", compile_test},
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
        fail(self, "nested too deep: does a group use itself?");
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
        fail(self, "out of memory");
        return 0;
    }
    size_t first = self->count;
    const token *start = self->stream->next;
    self->scope_size = 0;
    self->slots_used = 0;
    if (start->kind == '{') {
        compile_block(self);
    }
    emit(self, (step){.op = STEP_END});
    if (!self->stream->error.problem && !measure_steps(self->steps + first, self->count - first)) {
        tokens_fail(self->stream, start, "a list's item must always take at least one byte");
    }
    return first;
}
