#include <math.h>

#include "proxy/events/filter/expression.h"
#include "proxy/events/filter/finding_kinds.h"
#include "proxy/events/filter/vocabulary.h"
#include "proxy/support/base/field_text.h"

typedef enum relation { BELOW, SAME, ABOVE, UNRELATED } relation;

typedef struct trial {
    const expression *test;
    text scratch;
} trial;

typedef struct words {
    const char *bytes;
    size_t size;
} words;

static words text_of(trial *self, const field *value) {
    if (value->kind == FIELD_UTF8) {
        return (words){(const char *)value->value.bytes, value->length};
    }
    self->scratch.size = 0;
    text_add_field(&self->scratch, value);
    return (words){text_string(&self->scratch), self->scratch.size};
}

static relation relate_numbers(const field *value, const expression *literal) {
    bool is_unsigned = value->kind == FIELD_UNSIGNED || value->kind == FIELD_HEX;
    if (is_unsigned && literal->is_whole) {
        uint64_t whole = value->value.u;
        return whole < literal->whole ? BELOW : whole > literal->whole ? ABOVE : SAME;
    }
    double number = field_number(value, NAN);
    double other = literal->number;
    if (value->kind == FIELD_BOOL) {
        number = number != 0;
    } else if (value->kind == FIELD_F32 && fabs(other) < 0x1.ffffffp127) {
        other = (float)other;
    } else if (value->kind == FIELD_ROUNDED) {
        double scale = pow(10, value->digits);
        number = rint(number * scale) / scale;
    }
    return number < other ? BELOW : number > other ? ABOVE : number == other ? SAME : UNRELATED;
}

static relation relate(trial *self, const field *value, const expression *literal) {
    if (value->kind == FIELD_RECORD) {
        return UNRELATED;
    }
    if (literal->is_number && value->kind < FIELD_CP1252) {
        return relate_numbers(value, literal);
    }
    words shown = text_of(self, value);
    int order =
        compare_ignoring_case(shown.bytes, shown.size, literal->word, strlen(literal->word));
    return order < 0 ? BELOW : order > 0 ? ABOVE : SAME;
}

static bool contains(words whole, const char *part) {
    size_t size = strlen(part);
    for (size_t at = 0; at + size <= whole.size; at++) {
        if (compare_ignoring_case(whole.bytes + at, size, part, size) == 0) {
            return true;
        }
    }
    return false;
}

static bool has_bits(const field *value, const expression *literal) {
    uint64_t mask = literal->is_whole ? literal->whole : 0;
    for (size_t i = 0; !literal->is_number && value->names && i < value->names->count; i++) {
        const char *name = value->names->entries[i].name;
        if (compare_ignoring_case(name, strlen(name), literal->word, strlen(literal->word)) == 0) {
            mask = value->names->entries[i].value;
        }
    }
    return (field_integer(value, 0) & mask) != 0;
}

static bool always(void *context, const field *value) {
    (void)context;
    (void)value;
    return true;
}

/* For UNEQUAL, this is the test for equality. */
static bool passes(void *context, const field *value) {
    trial *self = context;
    const expression *literal = self->test->first;
    expression_operation what = self->test->operation;
    if (what == PRESENT) {
        return value->kind != FIELD_BOOL || value->value.u != 0;
    }
    if (what == CONTAINS) {
        return contains(text_of(self, value), literal->word);
    }
    if (what == HAS_BITS) {
        return has_bits(value, literal);
    }
    for (; literal; literal = literal->next) {
        relation found = relate(self, value, literal);
        if ((found == BELOW && (what == LESS || what == LESS_OR_EQUAL)) ||
            (found == ABOVE && (what == GREATER || what == GREATER_OR_EQUAL)) ||
            (found == SAME && what != LESS && what != GREATER)) {
            return true;
        }
    }
    return false;
}

static bool holds(trial *self, const expression *node, const event *happened) {
    if (node->operation == ANY_OF || node->operation == ALL_OF) {
        bool decisive = node->operation == ANY_OF;
        for (const expression *child = node->first; child; child = child->next) {
            if (holds(self, child, happened) == decisive) {
                return decisive;
            }
        }
        return !decisive;
    }
    if (node->operation == NOT) {
        return !holds(self, node->first, happened);
    }
    self->test = node;
    bool passed = event_key_any(&node->key, happened, passes, self);
    if (node->operation == UNEQUAL) {
        return !passed && event_key_any(&node->key, happened, always, NULL);
    }
    return passed;
}

bool filter_matches(const filter *compiled, const event *happened) {
    trial self = {0};
    bool matched = holds(&self, compiled->root, happened);
    text_free(&self.scratch);
    return matched;
}

/* Whether the test can come out as `wanted` for a message of which only the name is known. */
static bool may_give(trial *self, const expression *node, const event *named, bool wanted) {
    if (node->operation == NOT) {
        return may_give(self, node->first, named, !wanted);
    }
    if (node->operation != ANY_OF && node->operation != ALL_OF) {
        return strcmp(node->word, "name") != 0 || holds(self, node, named) == wanted;
    }
    bool one_is_enough = (node->operation == ANY_OF) == wanted;
    for (const expression *child = node->first; child; child = child->next) {
        if (may_give(self, child, named, wanted) == one_is_enough) {
            return one_is_enough;
        }
    }
    return !one_is_enough;
}

bool filter_may_match(const filter *compiled, const message_type *type) {
    trial self = {0};
    event named = {.type = EVENT_MESSAGE, .message = &(message){.type = type, .name = type->name}};
    bool may = may_give(&self, compiled->root, &named, true);
    text_free(&self.scratch);
    return may;
}

static bool starts_with_any(const char *word, const char *const *starts) {
    while (*starts && compare_ignoring_case(word, strnlen(word, strlen(*starts)), *starts,
                                            strlen(*starts)) != 0) {
        starts++;
    }
    return *starts != NULL;
}

/* A transport line has a kind too, and `handshake` is one of both. */
static bool asks_for_finding(const expression *test) {
#define KIND_WORD(constant, name, party) name,
    static const char *const kinds[] = {FINDING_KINDS(KIND_WORD) NULL};
    if (test->operation != EQUAL || strcmp(test->word, "kind") != 0) {
        return false;
    }
    const expression *kind = test->first;
    while (kind && (!starts_with_any(kind->word, kinds) || strcmp(kind->word, "handshake") == 0)) {
        kind = kind->next;
    }
    return kind != NULL;
}

static bool mentions_comparison(const expression *node) {
    static const char *const words[] = {"sample",   "unscored",  "finding",  "repeat",
                                        "severity", "blame",     "summary",  "teleloc",
                                        "error.",   "predicted", "reported", "travelled",
                                        "fitted",   "game_data", "evidence", NULL};
    for (; node; node = node->next) {
        if (node->word && (starts_with_any(node->word, words) || asks_for_finding(node))) {
            return true;
        }
        bool excludes = node->operation == NOT || node->operation == UNEQUAL;
        if (!excludes && node->operation != CONTAINS && mentions_comparison(node->first)) {
            return true;
        }
    }
    return false;
}

bool filter_is_about_comparison(const filter *compiled) {
    return mentions_comparison(compiled->root);
}
