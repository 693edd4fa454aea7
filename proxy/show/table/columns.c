#include "proxy/show/table/columns.h"

#include <stdlib.h>

#include "proxy/events/filter/key.h"
#include "proxy/events/filter/vocabulary.h"
#include "proxy/support/base/field_text.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/unicode.h"

typedef struct column {
    const char *name;
    event_key key;
} column;

struct columns {
    char *names;
    column *list; /* the first is `file` */
    size_t count;
    bool file_is_chosen;
};

columns *columns_create(const char *names, const catalogue *layouts, failure *why) {
    columns *self = memory_new(1, sizeof *self);
    self->names = memory_copy_string(names);
    self->list = memory_new(strlen(names) + 1, sizeof *self->list);
    self->list[self->count++] = (column){"file", event_key_named("file")};
    for (char *name = self->names + strspn(names, ", "); *name;) {
        char *end = name + strcspn(name, ", ");
        char *next = end + strspn(end, ", ");
        *end = '\0';
        if (!vocabulary_check_key(layouts, name, why)) {
            fail(why, "--fields: %s", why->text);
            columns_destroy(self);
            return NULL;
        }
        self->file_is_chosen |= strcmp(name, "file") == 0;
        self->list[self->count++] = (column){name, event_key_named(name)};
        name = next;
    }
    if (self->count == 1) {
        fail(why, "--fields needs keys, such as t,name,position.x");
        columns_destroy(self);
        return NULL;
    }
    return self;
}

void columns_destroy(columns *self) {
    if (self) {
        free(self->names);
        free(self->list);
        free(self);
    }
}

static size_t first_column(const columns *self, bool with_file) {
    return with_file && !self->file_is_chosen ? 0 : 1;
}

typedef struct cell {
    text *content;
    size_t values;
    bool is_text;
} cell;

/* `time` and `t` keep their six decimals, as in the timeline. */
static bool add_if_time(text *out, const field *value) {
    bool is_time =
        value->kind == FIELD_ROUNDED && value->name && event_key_named(value->name).builtin >= 0;
    if (is_time) {
        text_add_fixed(out, value->value.f64, value->digits);
    }
    return is_time;
}

static bool add_plain_value(void *context, const field *value) {
    cell *self = context;
    if (self->values++ > 0) {
        text_add_char(self->content, ',');
    }
    if (value->kind == FIELD_RECORD) {
        json_field(self->content, NULL, value);
    } else if (!add_if_time(self->content, value)) {
        text_add_field(self->content, value);
    }
    self->is_text |= value->kind == FIELD_RECORD || value->kind >= FIELD_CP1252 || self->values > 1;
    return false;
}

/* Control characters are escaped, so a cell cannot begin with one or break its row. */
static void add_text_cell(text *out, text *content, char separator) {
    const char *words = text_string(content);
    char first = words[strspn(words, " ")];
    bool quoted = separator == ',' &&
                  (memchr(words, ',', content->size) || memchr(words, ';', content->size) ||
                   memchr(words, '"', content->size));
    text_add(out, quoted ? "\"" : "");
    text_add(out, first && strchr(separator == ',' ? "=+-@" : "=+-@\"", first) ? "'" : "");
    for (const char *end = words + content->size; words < end;) {
        const char *quote = quoted ? memchr(words, '"', (size_t)(end - words)) : NULL;
        const char *next = quote ? quote + 1 : end;
        text_add_printable(out, words, (size_t)(next - words));
        text_add(out, quote ? "\"" : "");
        words = next;
    }
    text_add(out, quoted ? "\"" : "");
}

void columns_add_header(text *out, const columns *self, bool with_file, char separator) {
    for (size_t i = first_column(self, with_file); i < self->count; i++) {
        text_add(out, self->list[i].name);
        text_add_char(out, (char)(i + 1 < self->count ? separator : '\n'));
    }
}

void columns_add_row(text *out, const columns *self, const event *happened, char separator) {
    text content = {0};
    for (size_t i = first_column(self, happened->file); i < self->count; i++) {
        content.size = 0;
        cell values = {.content = &content};
        event_key_any(&self->list[i].key, happened, add_plain_value, &values);
        if (values.is_text) {
            add_text_cell(out, &content, separator);
        } else {
            text_add_bytes(out, content.bytes, content.size);
        }
        text_add_char(out, (char)(i + 1 < self->count ? separator : '\n'));
    }
    text_free(&content);
}

static bool add_json_value(void *context, const field *value) {
    cell *self = context;
    if (self->values++ > 0 || !add_if_time(self->content, value)) {
        json_field(self->content, NULL, value);
    }
    return false;
}

void columns_add_json(text *out, const columns *self, const event *happened) {
    text content = {0};
    json_open(out, NULL, '{');
    for (size_t i = first_column(self, happened->file); i < self->count; i++) {
        content.size = 0;
        cell values = {.content = &content};
        event_key_any(&self->list[i].key, happened, add_json_value, &values);
        if (values.values > 0) {
            json_separate(out);
            json_quote(out, self->list[i].name, strlen(self->list[i].name));
            text_add(out, values.values > 1 ? ":[" : ":");
            text_add_bytes(out, content.bytes, content.size);
            text_add(out, values.values > 1 ? "]" : "");
        }
    }
    text_add(out, "}\n");
    text_free(&content);
}
