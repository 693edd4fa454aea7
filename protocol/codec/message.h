/* Whole messages: bytes to field trees and back, by the layouts in protocol/messages/. */
#pragma once

#include "protocol/bytes.h"
#include "protocol/direction.h"
#include "protocol/field.h"

/* Every layout, ready to run. Never changes once made, so threads may share one. */
typedef struct catalogue catalogue;

/* NULL when out of memory. */
catalogue *catalogue_create(void);
void catalogue_destroy(catalogue *layouts);

typedef enum envelope { ENVELOPE_NONE, ENVELOPE_ACTION, ENVELOPE_EVENT } envelope;

enum { OPCODE_GAME_EVENT = 0xF7B0, OPCODE_GAME_ACTION = 0xF7B1 };

/* A GameEvent's opcode, its recipient, its order number and the inner opcode. */
enum { GAME_EVENT_HEADER_SIZE = 16 };

typedef struct message_type {
    const char *name;
    uint32_t opcode; /* the inner one, for an action or event */
    envelope envelope;
    direction direction; /* DIRECTION_UNKNOWN when both sides send it */
    bool is_movement;    /* shown without --all */
    bool has_layout;     /* false when only its name is known */
    const char *family;  /* its file in protocol/messages/ */
    size_t index;        /* below catalogue_size */
} message_type;

size_t catalogue_size(const catalogue *layouts);
const message_type *catalogue_type(const catalogue *layouts, size_t index);
/* NULL when no message has that name. */
const message_type *catalogue_find(const catalogue *layouts, const char *name);

/* A tree of every field that the message can have, with one item in each list and zero values. */
const field *catalogue_describe(const catalogue *layouts, const message_type *type,
                                field_tree *tree);

typedef struct message {
    const uint8_t *bytes;
    size_t size;
    size_t used;              /* bytes understood; the others are its `rest` */
    const message_type *type; /* NULL for an unknown opcode */
    const char *name;         /* the type's, or "Unknown" */
    uint32_t opcode;
    envelope envelope;
    const field *fields;       /* what was understood, even when malformed */
    const char *problem;       /* NULL, or why it is malformed, at offset `used` */
    const char *problem_field; /* the field that could not be read, or NULL */
} message;

typedef enum message_detail {
    MESSAGE_ON_WIRE,       /* only what the bytes hold */
    MESSAGE_WITH_DEFAULTS, /* absent fields too, as FIELD_DEFAULT */
} message_detail;

/* Decodes any bytes without fail. The result borrows `bytes` and `tree`. */
message message_decode(const catalogue *layouts, const uint8_t *bytes, size_t size, direction way,
                       message_detail detail, field_tree *tree);

/* The same verdict, much faster, with `fields` NULL. */
message message_check(const catalogue *layouts, const uint8_t *bytes, size_t size, direction way);

/* Writes a whole message, opcodes included. False when the fields do not fit the layout or the
 * writer is full. */
bool message_encode(const catalogue *layouts, const message_type *type, const field *fields,
                    byte_writer *out);

/* The same. After false, `*problem_field` names the innermost field that is missing or does not
 * fit, or is NULL if the writer is full. */
bool message_encode_why(const catalogue *layouts, const message_type *type, const field *fields,
                        byte_writer *out, const char **problem_field);
