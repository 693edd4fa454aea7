/* Sets, adds and removes a message's fields, so that its flag words follow. */
#pragma once

#include "protocol/codec/message.h"

typedef struct message_edit {
    const char *path; /* dotted. One that leads through a list means that field of every item */
    bool removes;
    field value;  /* its value and length alone are used, and must suit the field's kind */
    bool is_done; /* set when the message turned out to have a place for it */
} message_edit;

/* What a layout allows of a field. */
typedef struct edit_limits {
    field shape;
    unsigned bits;    /* of an integer on the wire, or 0 for no limit of that kind */
    bool is_optional; /* it can be left out; a list can be emptied */
    bool is_computed; /* from other fields, so that it cannot be set */
} edit_limits;

/* False when the message has no such field. */
bool message_edit_limits(const catalogue *layouts, const message_type *type, const char *path,
                         edit_limits *limits);

/* Builds in `tree` the fields of `before`, a decoded message, with the edits made; message_encode
 * can write them. A field that has to be added and is not given is its default, or else zero, and
 * an empty list in which something is set gets one item. */
const field *message_edit_fields(const catalogue *layouts, const message *before,
                                 message_edit *edits, size_t count, field_tree *tree);
