#include "proxy/events/rewrite/rules.h"

#include <stdlib.h>

#include "proxy/events/filter/key.h"
#include "proxy/events/filter/vocabulary.h"
#include "proxy/support/base/memory.h"

static const char SPACE[] = " \t\r\n";

typedef struct rule_parser {
    const catalogue *layouts;
    const char *at; /* left at the mistake, if there is one */
    rule *made;
    failure *why;
} rule_parser;

/* Moves past a quoted string, and adds what it holds. False if it is never closed. */
static bool read_quoted(const char **at, text *out) {
    const char *next = *at + 1;
    for (; *next && *next != **at; next++) {
        next += next[0] == '\\' && next[1];
        text_add_char(out, *next);
    }
    *at = *next ? next + 1 : *at;
    return *next != '\0';
}

static const char *find_arrow(const char *at) {
    text passed = {0};
    while (*at && strncmp(at, "->", 2) != 0) {
        at += !strchr("\"'", *at) || !read_quoted(&at, &passed);
    }
    text_free(&passed);
    return at;
}

static void skip_space(rule_parser *self) {
    self->at += strspn(self->at, SPACE);
}

static char *take_word(rule_parser *self) {
    size_t length = strcspn(self->at, " \t\r\n=,");
    char *word = memcpy(memory_new(length + 1, 1), self->at, length);
    self->at += length;
    return word;
}

static bool read_value(rule_parser *self, rule_setting *setting) {
    if (*self->at == '"' || *self->at == '\'') {
        text words = {0};
        bool is_closed = read_quoted(&self->at, &words);
        text_string(&words);
        setting->value = words.bytes;
        return is_closed || fail(self->why, "this quote is never closed");
    }
    setting->value = take_word(self);
    if (setting->value[0] == '\0') {
        return fail(self->why, "expected a value, or none");
    }
    if (strcmp(setting->value, "none") == 0) {
        free(setting->value);
        setting->value = NULL;
    }
    return true;
}

/* Some message that the filter can match must have the key, and must take the value. */
static bool check_setting(rule_parser *self, const rule_setting *setting, const char *key_at,
                          const char *value_at) {
    bool has_key = false;
    bool takes_value = false;
    text room = {0};
    for (size_t i = 0; i < catalogue_size(self->layouts) && !takes_value; i++) {
        const message_type *type = catalogue_type(self->layouts, i);
        edit_limits limits;
        message_edit edit;
        if (filter_may_match(self->made->chooses, type) &&
            message_edit_limits(self->layouts, type, event_key_named(setting->key).path, &limits)) {
            failure later;
            takes_value = rule_setting_edit(setting, self->layouts, type, &edit, &room,
                                            has_key ? &later : self->why);
            has_key = true;
        }
    }
    text_free(&room);
    if (takes_value) {
        self->why->text[0] = '\0';
        return true;
    }
    self->at = has_key ? value_at : key_at;
    if (!has_key && vocabulary_check_key(self->layouts, setting->key, self->why)) {
        fail(self->why, "%.100s is not a field of any message that this filter matches",
             setting->key);
    }
    return false;
}

static bool read_setting(rule_parser *self) {
    skip_space(self);
    const char *key_at = self->at;
    if (self->made->count == RULE_SETTING_LIMIT) {
        return fail(self->why, "a rule sets at most %d keys", RULE_SETTING_LIMIT);
    }
    rule_setting *setting = &self->made->settings[self->made->count++];
    setting->key = take_word(self);
    skip_space(self);
    if (setting->key[0] == '\0') {
        return fail(self->why, "expected drop, or KEY = VALUE");
    }
    if (self->at[0] != '=' || self->at[1] == '=') {
        return fail(self->why, "expected one =, as in KEY = VALUE");
    }
    self->at++;
    skip_space(self);
    const char *value_at = self->at;
    bool is_good = read_value(self, setting) && check_setting(self, setting, key_at, value_at);
    if (is_good) {
        skip_space(self);
    }
    return is_good;
}

static bool read_outcome(rule_parser *self) {
    skip_space(self);
    if (strncmp(self->at, "drop", 4) == 0 && self->at[4 + strspn(self->at + 4, SPACE)] == '\0') {
        return true;
    }
    while (read_setting(self)) {
        if (*self->at != ',') {
            return *self->at == '\0' || fail(self->why, "expected a comma, or the end");
        }
        self->at++;
    }
    return false;
}

static void free_rule(rule *made) {
    filter_destroy(made->chooses);
    for (size_t i = 0; i < made->count; i++) {
        free(made->settings[i].key);
        free(made->settings[i].value);
    }
    *made = (rule){0};
}

bool rule_list_add(rule_list *self, const char *source, failure *why) {
    if (self->count == RULE_COUNT_LIMIT) {
        return fail(why, "--rewrite can be given at most %d times", RULE_COUNT_LIMIT);
    }
    rule_parser parser = {self->layouts, find_arrow(source), &self->rules[self->count], why};
    if (*parser.at == '\0') {
        fail(why, "expected ->, and then drop or KEY = VALUE");
        return filter_point_at(why, "rewrite", source, parser.at);
    }
    size_t length = (size_t)(parser.at - source);
    char *condition = memcpy(memory_new(length + 1, 1), source, length);
    parser.made->chooses = filter_compile(condition, self->layouts, why);
    free(condition);
    if (!parser.made->chooses) {
        return fail(why, "rewrite: %s", why->text);
    }
    parser.at += 2;
    if (!read_outcome(&parser)) {
        free_rule(parser.made);
        return filter_point_at(why, "rewrite", source, parser.at);
    }
    self->drops |= parser.made->count == 0;
    self->count++;
    return true;
}

void rule_list_free(rule_list *self) {
    while (self->count > 0) {
        free_rule(&self->rules[--self->count]);
    }
}
