#include "proxy/show/inspector/report/report_vocabulary.h"

#include "proxy/events/filter/vocabulary.h"
#include "proxy/support/base/json.h"

static const byte_set_member *add_table(report_vocabulary *self, const value_names *names) {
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

static void add_type(text *out, const field *node, const byte_set_member *table) {
    json_integer(out, NULL, node->kind);
    if (table) {
        json_integer(out, NULL, (int64_t)table->number);
    }
}

void report_vocabulary_annotate(void *context, const field *node, text *out) {
    report_vocabulary *self = context;
    const byte_set_member *table = id_map_get(&self->tables_by_address, (uintptr_t)node->names);
    if (node->names && !table) {
        table = add_table(self, node->names);
        if (table) {
            id_map_put(&self->tables_by_address, (uintptr_t)node->names, (void *)table);
        }
    }
    add_type(out, node, table);
}

typedef struct key_writer {
    report_vocabulary *vocabulary;
    text *out;
} key_writer;

/* An example's table may not outlive the call, so its address says nothing. */
static void add_key(void *context, const char *key, const field *example) {
    key_writer *writer = context;
    json_open(writer->out, NULL, '[');
    json_string(writer->out, NULL, key);
    add_type(writer->out, example,
             example->names ? add_table(writer->vocabulary, example->names) : NULL);
    text_add_char(writer->out, ']');
}

void report_vocabulary_json(report_vocabulary *self, const catalogue *layouts, text *out) {
    json_open(out, NULL, '{');
    json_open(out, "keys", '[');
    vocabulary_each_key(layouts, add_key, &(key_writer){self, out});
    text_add_char(out, ']');
    json_open(out, "tables", '[');
    text_add_bytes(out, self->tables.bytes, self->tables.size);
    text_add(out, "]}");
}

void report_vocabulary_free(report_vocabulary *self) {
    byte_set_free(&self->seen_tables);
    id_map_free(&self->tables_by_address);
    text_free(&self->tables);
    dat_arena_free(&self->arena);
}
