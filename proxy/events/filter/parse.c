/* filter := all { "||" all }      all := unary { "&&" unary }
 * unary  := "!" unary | "(" filter ")" | KEY [ OPERATOR VALUE | "in" "{" VALUE... "}" ] */
#include <stdlib.h>

#include "proxy/events/filter/expression.h"
#include "proxy/events/filter/vocabulary.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/number.h"
#include "proxy/support/base/unicode.h"

typedef struct parser {
    const char *source;
    const char *at;
    const catalogue *layouts;
    int depth;
    const char *mistake; /* where the first one is */
    failure *why;
} parser;

static void *reject_at(parser *self, const char *place) {
    self->mistake = place;
    return NULL;
}

static void *expected(parser *self, const char *what) {
    fail(self->why, "expected %s", what);
    return reject_at(self, self->at);
}

static void expression_destroy(expression *node) {
    while (node) {
        expression *next = node->next;
        expression_destroy(node->first);
        free(node->word);
        free(node);
        node = next;
    }
}

static expression *expression_create(expression_operation what, expression *first) {
    expression *node = memory_new(1, sizeof *node);
    node->operation = what;
    node->first = first;
    return node;
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (at[length] && !strchr(" \t\r\n()[]{},!=<>&|\"'~", at[length])) {
        length++;
    }
    return length;
}

static void skip_space(parser *self) {
    self->at += strspn(self->at, " \t\r\n");
}

/* Takes the symbol, or the whole word that means the same. Either may be NULL. */
static bool take(parser *self, const char *symbol, const char *word) {
    skip_space(self);
    size_t length = word_length(self->at);
    if (symbol && strncmp(self->at, symbol, strlen(symbol)) == 0) {
        length = strlen(symbol);
    } else if (!word || compare_ignoring_case(self->at, length, word, strlen(word)) != 0) {
        return false;
    }
    self->at += length;
    skip_space(self);
    return true;
}

static char *take_word(parser *self) {
    size_t length = word_length(self->at);
    char *word = memcpy(memory_new(length + 1, 1), self->at, length);
    self->at += length;
    return word;
}

static expression *parse_quoted(parser *self) {
    const char *start = self->at++;
    char *word = memory_new(strlen(start), 1);
    for (size_t length = 0; *self->at && *self->at != *start;) {
        self->at += self->at[0] == '\\' && self->at[1];
        word[length++] = *self->at++;
    }
    if (!*self->at) {
        free(word);
        fail(self->why, "this quote is never closed");
        return reject_at(self, start);
    }
    self->at++;
    expression *literal = expression_create(LITERAL, NULL);
    literal->word = word;
    return literal;
}

static void read_number(expression *literal) {
    const char *word = literal->word;
    bool is_true = strcmp(word, "true") == 0;
    if (is_true || strcmp(word, "false") == 0) {
        word = is_true ? "1" : "0";
    }
    literal->is_number = number_parse(word, &literal->number);
    char *end = NULL;
    literal->whole = strtoull(word, &end, word[0] == '0' && (word[1] | 0x20) == 'x' ? 16 : 10);
    literal->is_whole = literal->is_number && *end == '\0' && word[0] != '-';
}

/* One to eight hex digits, with or without "0x". */
static bool is_hex(const char *word) {
    const char *digits = word + (word[0] == '0' && (word[1] | 0x20) == 'x' ? 2 : 0);
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    return count > 0 && count <= 8 && digits[count] == '\0';
}

/* Mends the two wrong values that are not misspellings. */
static void suggest_value(failure *why, const char *key, const char *word) {
    bool is_client = strcmp(word, "client") == 0;
    if (strcmp(key, "dir") == 0 && (is_client || strcmp(word, "server") == 0)) {
        fail(why, "dir is never %s; did you mean %s?", word, is_client ? "c2s" : "s2c");
    } else if (is_hex(word) && strpbrk(word, "0123456789")) {
        fail(why, "%s is never %s; did you mean 0x%s?", key, word, word);
    }
}

static expression *parse_literal(parser *self, const expression *test) {
    const char *start = self->at;
    if (*start == '"' || *start == '\'') {
        return parse_quoted(self);
    }
    if (word_length(start) == 0) {
        return expected(self, "a value");
    }
    expression *literal = expression_create(LITERAL, NULL);
    literal->word = take_word(self);
    read_number(literal);
    if (!literal->is_number && test->operation != CONTAINS &&
        !vocabulary_check_name(self->layouts, test->word, literal->word, self->why)) {
        suggest_value(self->why, test->word, literal->word);
        expression_destroy(literal);
        return reject_at(self, start);
    }
    return literal;
}

static void parse_set(parser *self, expression *test) {
    if (!take(self, "{", NULL)) {
        expected(self, "{");
        return;
    }
    expression **end = &test->first;
    do {
        *end = *self->at || !test->first ? parse_literal(self, test) : expected(self, "}");
        if (!*end) {
            return;
        }
        end = &(*end)->next;
        take(self, ",", NULL);
    } while (!take(self, "}", NULL));
}

static void parse_comparison(parser *self, expression *test) {
    static const struct {
        const char *symbol;
        const char *word;
        expression_operation operation;
    } operators[] = {{"==", "eq", EQUAL},
                     {"!=", "ne", UNEQUAL},
                     {"<=", "le", LESS_OR_EQUAL},
                     {">=", "ge", GREATER_OR_EQUAL},
                     {"<", "lt", LESS},
                     {">", "gt", GREATER},
                     {NULL, "contains", CONTAINS},
                     {"&", NULL, HAS_BITS}};
    if (take(self, NULL, "in")) {
        test->operation = EQUAL;
        parse_set(self, test);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(operators) && strncmp(self->at, "&&", 2) != 0; i++) {
        if (take(self, operators[i].symbol, operators[i].word)) {
            test->operation = operators[i].operation;
            test->first = parse_literal(self, test);
            return;
        }
    }
    if (*self->at == '=') {
        expected(self, "==, not =");
    }
}

static expression *parse_test(parser *self) {
    const char *start = self->at;
    if (word_length(start) == 0) {
        return expected(self, "a key");
    }
    expression *test = expression_create(PRESENT, NULL);
    test->word = take_word(self);
    test->key = event_key_named(test->word);
    if (vocabulary_check_key(self->layouts, test->word, self->why)) {
        parse_comparison(self, test);
        return test;
    }
    if (catalogue_find(self->layouts, test->word)) {
        fail(self->why, "%s is a message; write name == %s", test->word, test->word);
    } else if (is_hex(test->word) && (test->word[1] | 0x20) == 'x') {
        fail(self->why, "%s is a value; write %s == %s", test->word,
             strlen(test->word) > strlen("0xFFFF") ? "object" : "opcode", test->word);
    }
    reject_at(self, start);
    return test;
}

static expression *parse_chain(parser *self, expression_operation joiner);

static expression *parse_unary(parser *self) {
    skip_space(self);
    if (self->depth > FILTER_DEPTH_LIMIT) {
        fail(self->why, "nested deeper than the limit of %d", FILTER_DEPTH_LIMIT);
        return reject_at(self, self->at);
    }
    expression *node = NULL;
    self->depth++;
    if (take(self, "!", "not")) {
        node = expression_create(NOT, parse_unary(self));
    } else if (take(self, "(", NULL)) {
        node = parse_chain(self, ANY_OF);
        if (!self->mistake && !take(self, ")", NULL)) {
            expected(self, ")");
        }
    } else {
        node = parse_test(self);
    }
    self->depth--;
    return node;
}

/* After a mistake, these return what they have, for the caller to free. */
static expression *parse_chain(parser *self, expression_operation joiner) {
    expression *chain = expression_create(joiner, NULL);
    expression **end = &chain->first;
    do {
        *end = joiner == ANY_OF ? parse_chain(self, ALL_OF) : parse_unary(self);
        end = *end ? &(*end)->next : end;
    } while (!self->mistake &&
             (joiner == ANY_OF ? take(self, "||", "or") : take(self, "&&", "and")));
    return chain;
}

bool filter_point_at(failure *why, const char *label, const char *source, const char *mistake) {
    enum { CONTEXT = 100 };
    const char *from = mistake - source > CONTEXT ? mistake - CONTEXT : source;
    char shown[2 * CONTEXT];
    snprintf(shown, sizeof shown, "%s", from);
    for (char *at = strpbrk(shown, "\t\r\n"); at; at = strpbrk(at, "\t\r\n")) {
        *at = ' ';
    }
    return fail(why, "%s: %s\n  %s\n  %*s^", label, why->text, shown,
                (int)unicode_length(from, (size_t)(mistake - from)), "");
}

filter *filter_compile(const char *source, const catalogue *layouts, failure *why) {
    if (strlen(source) > FILTER_LENGTH_LIMIT) {
        fail(why, "filter: longer than the limit of %d bytes", FILTER_LENGTH_LIMIT);
        return NULL;
    }
    parser self = {.source = source, .at = source, .layouts = layouts, .why = why};
    expression *root = parse_chain(&self, ANY_OF);
    if (!self.mistake && *self.at) {
        expected(&self, "an operator, && or ||");
    }
    if (self.mistake) {
        filter_point_at(why, "filter", source, self.mistake);
        expression_destroy(root);
        return NULL;
    }
    return memory_copy(&(filter){root}, sizeof(filter));
}

void filter_destroy(filter *compiled) {
    if (compiled) {
        expression_destroy(compiled->root);
        free(compiled);
    }
}
