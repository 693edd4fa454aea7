/* A parsed filter: what parse.c makes and match.c runs. */
#pragma once

#include "proxy/events/filter/filter.h"
#include "proxy/events/filter/key.h"

enum { FILTER_LENGTH_LIMIT = 16384, FILTER_DEPTH_LIMIT = 64 };

typedef enum expression_operation {
    ANY_OF, /* of the children */
    ALL_OF,
    NOT,
    PRESENT, /* the others have a key, and their children are literals */
    EQUAL,   /* to any child */
    UNEQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    CONTAINS,
    HAS_BITS,
    LITERAL,
} expression_operation;

typedef struct expression {
    expression_operation operation;
    struct expression *first; /* child */
    struct expression *next;  /* sibling */
    char *word;               /* the key's name, or a literal's text */
    event_key key;
    bool is_number;
    bool is_whole; /* and not negative, so that `whole` holds it exactly */
    double number;
    uint64_t whole;
} expression;

struct filter {
    expression *root;
};
