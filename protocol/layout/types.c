#include "protocol/layout/types.h"

#include <stdlib.h>
#include <string.h>

typedef struct built_in {
    const char *name;
    step_op op;
    uint8_t width;
    field_kind kind;
    uint8_t traits;
} built_in;

static const built_in built_ins[] = {
    {"u8", STEP_UNSIGNED, 1, FIELD_UNSIGNED, 0},
    {"u16", STEP_UNSIGNED, 2, FIELD_UNSIGNED, 0},
    {"u32", STEP_UNSIGNED, 4, FIELD_UNSIGNED, 0},
    {"u64", STEP_UNSIGNED, 8, FIELD_UNSIGNED, 0},
    {"i16", STEP_SIGNED, 2, FIELD_SIGNED, 0},
    {"i32", STEP_SIGNED, 4, FIELD_SIGNED, 0},
    {"i64", STEP_SIGNED, 8, FIELD_SIGNED, 0},
    {"f32", STEP_F32, 4, FIELD_F32, 0},
    {"f64", STEP_F64, 8, FIELD_F64, 0},
    {"hex8", STEP_UNSIGNED, 1, FIELD_HEX, 0},
    {"hex16", STEP_UNSIGNED, 2, FIELD_HEX, 0},
    {"hex32", STEP_UNSIGNED, 4, FIELD_HEX, 0},
    {"hex64", STEP_UNSIGNED, 8, FIELD_HEX, 0},
    {"cell", STEP_UNSIGNED, 4, FIELD_HEX, 0},
    {"id", STEP_UNSIGNED, 4, FIELD_HEX, FIELD_OBJECT},
    {"bool", STEP_UNSIGNED, 4, FIELD_BOOL, 0},
    {"bool8", STEP_UNSIGNED, 1, FIELD_BOOL, 0},
    {"index", STEP_INDEX, 2, FIELD_UNSIGNED, 0},
    {"packed", STEP_PACKED, 2, FIELD_UNSIGNED, 0},
    {"str", STEP_TEXT, 4, FIELD_CP1252, 0},
    {"wstr", STEP_WIDE_TEXT, 1, FIELD_UTF16, 0},
    {"bytes", STEP_BYTES, 0, FIELD_BYTES, 0},
};

/* Where the type of that name is, or would go. */
static layout_type **place_of(type_set *types, const char *name) {
    size_t hash = 0;
    for (const char *letter = name; *letter != '\0'; letter++) {
        hash = hash * 31 + (unsigned char)*letter;
    }
    for (;; hash++) {
        layout_type **place = &types->places[hash % TYPE_PLACES];
        if (!*place || strcmp((*place)->name, name) == 0) {
            return place;
        }
    }
}

/* NULL after a mistake, which is blamed on the token `at`. */
static layout_type *add(type_set *types, token_stream *stream, const token *at, layout_type type) {
    layout_type **place = place_of(types, type.name);
    if (*place || types->count == TYPE_PLACES / 2) {
        tokens_fail(stream, at, *place ? "this type is defined twice" : "too many types");
        return NULL;
    }
    *place = malloc(sizeof type);
    if (!*place) {
        tokens_fail(stream, at, "out of memory");
        return NULL;
    }
    **place = type;
    types->count++;
    return *place;
}

void types_add_built_in(type_set *types, token_stream *stream) {
    for (size_t i = 0; i < sizeof built_ins / sizeof *built_ins; i++) {
        const built_in *from = &built_ins[i];
        layout_type type = {.name = from->name, .op = (uint8_t)from->op, .width = from->width};
        type.kind = (uint8_t)from->kind;
        type.digits = from->kind == FIELD_HEX ? (uint8_t)(2 * from->width) : 0;
        type.traits = from->traits;
        add(types, stream, stream->next, type);
    }
}

layout_type *types_read_name(type_set *types, token_stream *stream) {
    const token *name = stream->next;
    layout_type *type = *place_of(types, tokens_word(stream));
    if (!type) {
        tokens_fail(stream, name, "no such type");
        type = *place_of(types, "u32");
    }
    return type;
}

uint32_t types_read_value(const value_names *names, token_stream *stream) {
    const token *word = stream->next;
    for (size_t i = 0; names && i < names->count; i++) {
        if (tokens_accept_word(stream, names->entries[i].name)) {
            return names->entries[i].value;
        }
    }
    if (!token_is_number(word)) {
        tokens_fail(stream, word, "neither a number nor one of the field's names");
    }
    return tokens_number(stream);
}

static int compare_values(const void *left, const void *right) {
    uint32_t a = ((const value_name *)left)->value;
    uint32_t b = ((const value_name *)right)->value;
    return (a > b) - (a < b);
}

/* Names count up from 0, or from the last `number:`. A flag word's numbers are those of bits. */
static void read_names(layout_type *type, token_stream *stream) {
    size_t most = (size_t)(tokens_after_block(stream->next) - stream->next) + 1;
    value_name *entries = malloc(most * sizeof *entries);
    value_names *names = &type->table.names;
    names->entries = entries;
    if (!entries) {
        tokens_fail(stream, stream->next, "out of memory");
        return;
    }
    bool is_sorted = true;
    tokens_expect(stream, '{');
    for (uint32_t number = 0; tokens_in_block(stream); number++) {
        if (stream->next[1].kind == ':') {
            uint32_t stated = tokens_number(stream);
            is_sorted = is_sorted && stated >= number;
            number = stated;
            tokens_expect(stream, ':');
        }
        uint32_t value = type->kind == FIELD_HEX ? UINT32_C(1) << (number % 32) : number;
        entries[names->count++] = (value_name){value, tokens_word(stream)};
    }
    if (!is_sorted) {
        qsort(entries, names->count, sizeof *entries, compare_values);
    }
}

static void read_named_number(type_set *types, token_stream *stream, field_kind kind) {
    const token *name = stream->next;
    layout_type type = {.name = tokens_word(stream), .op = STEP_UNSIGNED, .kind = (uint8_t)kind};
    type.width = types_read_name(types, stream)->width;
    type.digits = (uint8_t)(2 * type.width);
    layout_type *added = add(types, stream, name, type);
    if (added) {
        read_names(added, stream);
    }
}

static void read_group(type_set *types, token_stream *stream) {
    const token *name = stream->next;
    layout_type type = {.name = tokens_word(stream), .op = STEP_RECORD, .kind = FIELD_RECORD};
    type.body = stream->next;
    tokens_expect(stream, '{');
    add(types, stream, name, type);
    tokens_seek(stream, tokens_after_block(type.body));
}

bool types_read_definition(type_set *types, token_stream *stream) {
    if (tokens_accept_word(stream, "enum")) {
        read_named_number(types, stream, FIELD_ENUM);
    } else if (tokens_accept_word(stream, "flags")) {
        read_named_number(types, stream, FIELD_HEX);
    } else if (tokens_accept_word(stream, "group")) {
        read_group(types, stream);
    } else {
        return false;
    }
    return true;
}

bool types_index(name_table *table) {
    if (table->by_index) {
        return true;
    }
    const value_names *names = &table->names;
    table->by_index = malloc((names->count + 1) * sizeof *table->by_index);
    if (!table->by_index) {
        return false;
    }
    table->index_count = names->count;
    for (uint32_t index = 0; index < names->count; index++) {
        table->by_index[index] = index;
    }
    for (size_t i = 0; i < names->count; i++) {
        uint32_t index = low_bits(names->entries[i].value, 16);
        if (index < names->count) {
            table->by_index[index] = names->entries[i].value;
        }
    }
    return true;
}

void types_free(type_set *types) {
    for (size_t i = 0; i < TYPE_PLACES; i++) {
        layout_type *type = types->places[i];
        if (type) {
            free((void *)type->table.names.entries);
            free(type->table.by_index);
            free(type);
        }
    }
}
