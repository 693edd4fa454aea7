#include "proxy/events/filter/vocabulary.h"

#include <stdlib.h>

#include "proxy/events/filter/key.h"
#include "proxy/events/filter/line_keys.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/nearest.h"

int compare_ignoring_case(const char *a, size_t a_size, const char *b, size_t b_size) {
    for (size_t i = 0; i < a_size && i < b_size; i++) {
        int left = (uint8_t)a[i] | (a[i] >= 'A' && a[i] <= 'Z' ? 0x20 : 0);
        int right = (uint8_t)b[i] | (b[i] >= 'A' && b[i] <= 'Z' ? 0x20 : 0);
        if (left != right) {
            return left - right;
        }
    }
    return (a_size > b_size) - (a_size < b_size);
}

/* Visits a text key as an enum of the words, separated by spaces, that it can be. */
static void visit_choice(const char *key, const char *words, vocabulary_visitor *visit,
                         void *context) {
    char *copy = memory_copy_string(words);
    value_name *entries = memory_new(strlen(words), sizeof *entries);
    value_names names = {entries, 0};
    for (char *word = copy; *word; names.count++) {
        entries[names.count] = (value_name){(uint32_t)names.count, word};
        word += strcspn(word, " ");
        if (*word) {
            *word++ = '\0';
        }
    }
    visit(context, key, &(field){.kind = FIELD_ENUM, .names = &names, .span = 1});
    free(entries);
    free(copy);
}

/* Adds the words that a built-in key can be, if there is a fixed set of them. */
static void add_builtin_choices(text *words, const catalogue *layouts, const char *key) {
    if (strcmp(key, "name") == 0) {
        for (size_t i = 0; i < catalogue_size(layouts); i++) {
            text_printf(words, "%s ", catalogue_type(layouts, i)->name);
        }
        text_add(words, "Unknown");
    } else if (strcmp(key, "type") == 0) {
        for (event_type type = 0; type < EVENT_TYPE_COUNT; type++) {
            text_printf(words, "%s ", event_type_name(type));
        }
    } else if (strcmp(key, "dir") == 0) {
        text_add(words, "c2s s2c");
    } else if (strcmp(key, "envelope") == 0) {
        text_add(words, "GameAction GameEvent");
    } else if (strcmp(key, "checksum") == 0) {
        text_add(words, "ok unverified bad");
    }
}

void vocabulary_each_general_key(const catalogue *layouts, vocabulary_visitor *visit,
                                 void *context) {
    field example;
    text words = {0};
    for (size_t i = 0; event_key_builtin(i, &example); i++) {
        words.size = 0;
        add_builtin_choices(&words, layouts, example.name);
        if (words.size > 0) {
            visit_choice(example.name, text_string(&words), visit, context);
        } else {
            visit(context, example.name, &example);
        }
    }
    text_free(&words);
    for (const line_key *each = line_keys; each->key; each++) {
        if (each->choices) {
            visit_choice(each->key, each->choices, visit, context);
        } else {
            visit(context, each->key, &(field){.kind = (uint8_t)each->kind, .span = 1});
        }
    }
}

static void visit_children(const field *parent, text *path, vocabulary_visitor *visit,
                           void *context) {
    size_t start = path->size;
    FIELD_EACH (child, parent) {
        if (child->traits & FIELD_HIDDEN) {
            continue;
        }
        path->size = start;
        if (child->name) {
            bool is_shadowed = start == 0 && event_key_named(child->name).builtin >= 0;
            text_add(path, start > 0 ? "." : is_shadowed ? "fields." : "");
            text_add(path, child->name);
        }
        if (child->name || child->kind != FIELD_RECORD) {
            visit(context, text_string(path), child);
        }
        visit_children(child, path, visit, context);
    }
}

void vocabulary_each_message_key(const catalogue *layouts, const message_type *type,
                                 vocabulary_visitor *visit, void *context) {
    field_tree tree = {0};
    text path = {0};
    visit_children(catalogue_describe(layouts, type, &tree), &path, visit, context);
    text_free(&path);
    field_tree_free(&tree);
}

void vocabulary_each_key(const catalogue *layouts, vocabulary_visitor *visit, void *context) {
    vocabulary_each_general_key(layouts, visit, context);
    for (size_t i = 0; i < catalogue_size(layouts); i++) {
        vocabulary_each_message_key(layouts, catalogue_type(layouts, i), visit, context);
    }
}

typedef struct inquiry {
    event_key key;
    bool found;
    nearest search;
    char suggestion[128];
} inquiry;

static bool is_asked_key(const inquiry *asked, const char *key) {
    const char *bare = strncmp(key, "fields.", strlen("fields.")) ? key : key + strlen("fields.");
    return strcmp(bare, asked->key.path) == 0 &&
           (event_key_named(key).builtin >= 0) == (asked->key.builtin >= 0);
}

static void offer(inquiry *asked, const char *candidate) {
    size_t best = asked->search.best ? asked->search.distance : SIZE_MAX;
    nearest_offer(&asked->search, candidate);
    if (asked->search.best && asked->search.distance < best) {
        snprintf(asked->suggestion, sizeof asked->suggestion, "; did you mean %s?", candidate);
    }
}

static void find_key(void *context, const char *key, const field *example) {
    (void)example;
    inquiry *asked = context;
    asked->found = asked->found || is_asked_key(asked, key);
}

static void offer_key(void *context, const char *key, const field *example) {
    (void)example;
    offer(context, key);
}

static bool is_evidence(const char *key) {
    return strncmp(key, "evidence.", strlen("evidence.")) == 0;
}

/* Visits keys until the inquiry has its answer. */
static void inquire(const catalogue *layouts, vocabulary_visitor *visit, inquiry *asked) {
    vocabulary_each_general_key(layouts, visit, asked);
    for (size_t i = 0; i < catalogue_size(layouts) && !asked->found; i++) {
        vocabulary_each_message_key(layouts, catalogue_type(layouts, i), visit, asked);
    }
}

bool vocabulary_check_key(const catalogue *layouts, const char *key, failure *why) {
    inquiry asked = {.key = event_key_named(key), .found = is_evidence(key), .search.word = key};
    inquire(layouts, find_key, &asked);
    if (asked.found) {
        return true;
    }
    inquire(layouts, offer_key, &asked);
    return fail(why, "no event has the key %.100s%s", key,
                asked.search.best ? asked.suggestion : "; `acscope fields` lists them");
}

static void find_name(void *context, const char *key, const field *example) {
    inquiry *asked = context;
    if (asked->found || !is_asked_key(asked, key)) {
        return;
    }
    const char *word = asked->search.word;
    asked->found = example->kind >= FIELD_CP1252;
    for (size_t i = 0; example->names && i < example->names->count; i++) {
        const char *name = example->names->entries[i].name;
        asked->found |= compare_ignoring_case(name, strlen(name), word, strlen(word)) == 0;
        offer(asked, name);
    }
}

bool vocabulary_check_name(const catalogue *layouts, const char *key, const char *name,
                           failure *why) {
    inquiry asked = {.key = event_key_named(key), .found = is_evidence(key), .search.word = name};
    inquire(layouts, find_name, &asked);
    return asked.found || fail(why, "%.100s is never %.100s%s", key, name, asked.suggestion);
}
