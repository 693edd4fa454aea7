/* A field tree in little memory: its shape, which many trees share, apart from its values. */
#pragma once

#include "protocol/field.h"
#include "proxy/support/base/text.h"

/* Adds to both texts. The tables of value names are borrowed, and everything else is copied. */
void fields_pack(const field *root, text *shape, text *values);

/* Builds the tree again. It borrows names from `shape` and text from `values`. */
const field *fields_unpack(const uint8_t *shape, const uint8_t *values, field_tree *tree);
