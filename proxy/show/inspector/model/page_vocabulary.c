#include "proxy/show/inspector/model/page_vocabulary.h"

#include "proxy/events/filter/key.h"
#include "proxy/events/filter/vocabulary.h"
#include "proxy/support/base/json.h"

static const byte_set_member *add_table(page_vocabulary *self, const value_names *names) {
    text table = {0};
    json_open(&table, NULL, '[');
    for (size_t index = 0; index < names->count; index++) {
        json_open(&table, NULL, '[');
        json_integer(&table, NULL, names->entries[index].value);
        json_string(&table, NULL, names->entries[index].name);
        text_add_char(&table, ']');
    }
    text_add_char(&table, ']');
    size_t known = self->seen_tables.count;
    const byte_set_member *member =
        byte_set_add(&self->seen_tables, &self->arena, table.bytes, table.size);
    if (self->seen_tables.count > known) {
        json_separate(&self->tables);
        text_add_bytes(&self->tables, table.bytes, table.size);
    }
    text_free(&table);
    return member;
}

static int64_t type_of(const field *node, const byte_set_member *table) {
    return node->kind + (table ? 16 * ((int64_t)table->number + 1) : 0);
}

int64_t page_vocabulary_type(page_vocabulary *self, const field *node) {
    if (!node->names) {
        return node->kind;
    }
    const byte_set_member *table = id_map_get(&self->tables_by_address, (uintptr_t)node->names);
    if (!table) {
        table = add_table(self, node->names);
        if (table) {
            id_map_put(&self->tables_by_address, (uintptr_t)node->names, (void *)table);
        }
    }
    return type_of(node, table);
}

typedef struct key_writer {
    page_vocabulary *vocabulary;
    text *out;
} key_writer;

/* An example's table may not outlive the call, so its address says nothing. */
static void add_key(void *context, const char *key, const field *example) {
    key_writer *writer = context;
    json_open(writer->out, NULL, '[');
    json_string(writer->out, NULL, key);
    json_integer(
        writer->out, NULL,
        type_of(example, example->names ? add_table(writer->vocabulary, example->names) : NULL));
    text_add_char(writer->out, ']');
}

void page_vocabulary_json(page_vocabulary *self, const catalogue *layouts, text *out) {
    json_open(out, NULL, '{');
    json_open(out, "built_in", '[');
    field example;
    for (size_t index = 0; event_key_builtin(index, &example); index++) {
        json_string(out, NULL, example.name);
    }
    text_add_char(out, ']');
    json_open(out, "keys", '[');
    vocabulary_each_key(layouts, add_key, &(key_writer){self, out});
    text_add_char(out, ']');
    json_open(out, "tables", '[');
    text_add_bytes(out, self->tables.bytes, self->tables.size);
    text_add(out, "]}");
}

void page_vocabulary_free(page_vocabulary *self) {
    byte_set_free(&self->seen_tables);
    id_map_free(&self->tables_by_address);
    text_free(&self->tables);
    dat_arena_free(&self->arena);
}
