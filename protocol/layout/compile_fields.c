/* Compiles what takes bytes: fields, lists, counts and shared words. */
#include "protocol/layout/compiler.h"

#include <string.h>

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
            compiler_fail(self, "out of memory");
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
        compiler_fail(self, "expected chat, account or secret");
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
        compiler_fail(self, "only a number can have a default");
    }
}

static bool is_unsigned_type(const char *word) {
    return strcmp(word, "u8") == 0 || strcmp(word, "u16") == 0 || strcmp(word, "u32") == 0;
}

/* What is between a list's square brackets, and the closing one. */
static void read_counting(compiler *self, step *list, const token *name) {
    token_stream *stream = self->stream;
    list->counting = COUNT_FIELD;
    if (stream->next->kind == ']') {
        compiler_refer(self, list, name, true);
    } else if (token_is_number(stream->next)) {
        list->counting = COUNT_FIXED;
        list->operand = tokens_number(stream);
    } else if (tokens_accept_word(stream, "table")) {
        list->counting = COUNT_TABLE;
        list->width = 4;
    } else if (tokens_accept_word(stream, "runs")) {
        list->counting = COUNT_RUNS;
        compiler_read_reference(self, list);
    } else if (is_unsigned_type(stream->next->text)) {
        list->counting = COUNT_PREFIX;
        list->width = types_read_name(self->types, stream)->width;
    } else {
        compiler_read_reference(self, list);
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
        compiler_fail(self, "an index needs an enum");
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

void compile_field(compiler *self) {
    const token *name = read_field_name(self);
    if (!find_list_bracket(self->stream->next)) {
        compile_value(self, name);
        return;
    }
    step list = {.op = STEP_LIST, .shape = {.name = name->text, .kind = FIELD_LIST}};
    size_t index = compiler_declare(self, list);
    compile_value(self, NULL);
    tokens_expect(self->stream, '[');
    read_counting(self, &self->steps[index], name);
    compiler_close(self, index, STEP_END);
}

step compiler_read_number_field(compiler *self) {
    bool counts = tokens_accept(self->stream, '@');
    step number = {.shape.name = tokens_word(self->stream)};
    if (!counts || self->stream->next->kind == ':') {
        tokens_expect(self->stream, ':');
        number = read_scalar(self, types_read_name(self->types, self->stream), number.shape.name);
    }
    if (number.op > STEP_F64) {
        compiler_fail(self, "expected a number's type");
    }
    number.op = counts ? STEP_COUNT : number.op;
    return number;
}

void compile_count(compiler *self) {
    step count = compiler_read_number_field(self);
    if (count.width == 0) {
        compiler_fail(self, "a count needs a type");
    }
    compiler_declare(self, count);
}

void compile_bits(compiler *self) {
    uint8_t width = types_read_name(self->types, self->stream)->width;
    size_t whole = compiler_emit(self, (step){.op = STEP_BITS, .width = width});
    uint32_t total = 0;
    tokens_expect(self->stream, '{');
    while (tokens_in_block(self->stream)) {
        step part = compiler_read_number_field(self);
        tokens_expect(self->stream, '/');
        part.bits = (uint8_t)tokens_number(self->stream);
        part.omits_zero = tokens_accept(self->stream, '?');
        total += part.bits > 0 ? part.bits : UINT8_MAX;
        compiler_declare(self, part);
    }
    if (total != 8U * width || width == 0 || width > 4) {
        tokens_fail(self->stream, self->stream->next - 1, "the bits do not add up to their word");
    }
    compiler_extend(self, whole);
}

void compile_sized(compiler *self) {
    step sized = {.op = STEP_SIZED, .width = 4, .shape.name = self->stream->next->text};
    size_t index = compiler_declare(self, sized);
    compile_field(self);
    compiler_close(self, index, STEP_END);
}
