/* The ways to run a compiled layout over a message's body. message.c deals with what comes before
 * the body: opcodes and envelopes. */
#pragma once

#include "protocol/codec/message.h"
#include "protocol/layout/step.h"

/* Adds the fields from offset `used` on to the tree's open record, and sets `used` and, if the
 * body is malformed, `problem` and `problem_field`. */
void layout_decode(const step *program, message_detail detail, field_tree *tree, message *result);

/* Sets `used` as layout_decode would. False, with nothing changed, if the body is malformed. */
bool layout_check(const step *program, message *result);

/* Appends a body to the message that starts at offset `start` of the writer. */
bool layout_encode(const step *program, const field *fields, size_t start, byte_writer *out,
                   const char **problem_field);

/* Adds every field that the body can have to the tree's open record. */
void layout_describe(const step *program, field_tree *tree);

/* Adds, as a derived field, the value of the table entry at index `entry` of the tree. */
void layout_add_pick(field_tree *tree, size_t entry, const char *name);

/* The problem of a message that stops in the middle of a field. */
#define PROBLEM_CUT_SHORT "the message ends too soon"
