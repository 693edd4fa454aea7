/* Compiles what holds no other item: scalars, counts and shared words. */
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
void compiler_read_counting(compiler *self, step *list, const token *name) {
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
step compiler_read_scalar(compiler *self, const layout_type *type, const char *name) {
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

step compiler_read_number_field(compiler *self) {
    bool counts = tokens_accept(self->stream, '@');
    step number = {.shape.name = tokens_word(self->stream)};
    if (!counts || self->stream->next->kind == ':') {
        tokens_expect(self->stream, ':');
        number = compiler_read_scalar(self, types_read_name(self->types, self->stream),
                                      number.shape.name);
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
