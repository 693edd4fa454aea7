/* The keys of the timeline lines that are not messages. A test holds this list to what the
 * program really writes. */
#pragma once

#include "protocol/field.h"

typedef struct line_key {
    const char *key; /* NULL ends the list */
    field_kind kind;
    const char *choices; /* the words that it can be, separated by spaces; or NULL */
} line_key;

extern const line_key line_keys[];
