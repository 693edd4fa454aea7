/* --rewrite's rules, and what they make of one message. docs/rewrite.md gives the language.
 *
 *     rule := FILTER "->" ( "drop" | KEY "=" VALUE { "," KEY "=" VALUE } ) */
#pragma once

#include "protocol/codec/edit.h"
#include "proxy/events/filter/filter.h"

enum { RULE_COUNT_LIMIT = 64, RULE_SETTING_LIMIT = 32 };

typedef struct rule_setting {
    char *key;
    char *value; /* NULL for `none` */
} rule_setting;

typedef struct rule {
    filter *chooses;
    rule_setting settings[RULE_SETTING_LIMIT];
    size_t count; /* 0 to drop */
} rule;

/* Starts zeroed, but for `layouts`. */
typedef struct rule_list {
    const catalogue *layouts;
    rule rules[RULE_COUNT_LIMIT];
    size_t count;
    bool drops; /* some rule does */
} rule_list;

/* On a mistake, `why` has the cause, the rule, and a caret under the place. */
bool rule_list_add(rule_list *self, const char *source, failure *why);
void rule_list_free(rule_list *self);

/* The edit that a setting makes in that type of message. Its text is kept in `room`. */
bool rule_setting_edit(const rule_setting *setting, const catalogue *layouts,
                       const message_type *type, message_edit *edit, text *room, failure *why);
