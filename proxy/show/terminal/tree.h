/* A field tree, a line for each field, with the bytes that it came from. */
#pragma once

#include "proxy/show/terminal/pen.h"

/* `bytes` are what the fields' offsets count from, or NULL to show values alone. `objects` may be
 * NULL. */
void tree_add(pen *lines, const field *root, const uint8_t *bytes, const object_table *objects);

/* A message's fields, absent ones marked as defaults, then whatever was not understood. */
void tree_add_message(pen *lines, const message *decoded, const object_table *objects);
