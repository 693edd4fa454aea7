#include "proxy/show/inspector/report/key_columns.h"

#include <stdlib.h>

#include "proxy/events/filter/key.h"
#include "proxy/support/base/field_text.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

typedef struct key_column {
    const char *key;
    uint32_t last_row;
    text steps, types, values; /* the items of three JSON arrays */
} key_column;

typedef struct row_walk {
    key_columns *all;
    uint32_t row;
} row_walk;

static key_column *column_at_path(key_columns *self) {
    size_t known = self->keys.count;
    const char *key = text_string(&self->path);
    const byte_set_member *member =
        byte_set_add(&self->keys, &self->arena, key, self->path.size + 1);
    if (self->keys.count > known) {
        self->columns = memory_grow(self->columns, &self->capacity, known + 1, sizeof(key_column));
        self->columns[known] = (key_column){.key = (const char *)member->bytes};
    }
    return member ? &self->columns[member->number] : NULL;
}

/* Returns false, so that event_key_any goes on to the key's other values. */
static bool add_value(void *context, const field *value) {
    const row_walk *walk = context;
    key_columns *self = walk->all;
    key_column *column = column_at_path(self);
    if (column) {
        json_integer(&column->steps, NULL, walk->row - column->last_row);
        column->last_row = walk->row;
        json_integer(&column->types, NULL, page_vocabulary_type(self->words, value));
        self->value.size = 0;
        text_add_field(&self->value, value);
        json_separate(&column->values);
        json_quote(&column->values, text_string(&self->value), self->value.size);
    }
    return false;
}

/* A list's items are all values of the list's own key. */
static void add_values_under(row_walk *walk, const field *parent) {
    text *path = &walk->all->path;
    size_t stem = path->size;
    FIELD_EACH (child, parent) {
        path->size = stem;
        if (child->name && (child->traits & (FIELD_HIDDEN | FIELD_DEFAULT))) {
            continue;
        }
        if (child->name && parent->kind != FIELD_LIST) {
            text_add(path, stem > 0 ? "." : "");
            text_add(path, child->name);
        }
        if (child->kind != FIELD_LIST) {
            add_value(walk, child);
        }
        add_values_under(walk, child);
    }
}

void key_columns_add(key_columns *self, uint32_t row, const event *happened) {
    row_walk walk = {self, row};
    field example;
    for (size_t index = 0; event_key_builtin(index, &example); index++) {
        self->path.size = 0;
        text_add_char(&self->path, '@');
        text_add(&self->path, example.name);
        event_key_any(&(event_key){(int)index, example.name}, happened, add_value, &walk);
    }
    self->path.size = 0;
    add_values_under(&walk, happened->message ? happened->message->fields : happened->details);
}

static void add_array(text *out, const char *key, text *items) {
    json_open(out, key, '[');
    text_add_bytes(out, items->bytes, items->size);
    text_add_char(out, ']');
    text_free(items);
}

void key_columns_drain(key_columns *self, void (*take)(void *context, const char *key, text *json),
                       void *context) {
    text json = {0};
    for (size_t index = 0; index < self->keys.count; index++) {
        key_column *each = &self->columns[index];
        json.size = 0;
        json_open(&json, NULL, '{');
        add_array(&json, "steps", &each->steps);
        add_array(&json, "types", &each->types);
        add_array(&json, "values", &each->values);
        text_add_char(&json, '}');
        take(context, each->key, &json);
    }
    text_free(&json);
    text_free(&self->path);
    text_free(&self->value);
    byte_set_free(&self->keys);
    dat_arena_free(&self->arena);
    free(self->columns);
    *self = (key_columns){.words = self->words};
}
