/* Changes fields of a message where they lie, so that every other byte stays as recorded. `bytes`
 * are those from which the fields were read. A field that is absent is left so. */
#pragma once

#include "protocol/movement/movement.h"

void patch_integer(uint8_t *bytes, const field *record, const char *path, uint32_t value);

/* For a position that has all its parts. */
void patch_position(uint8_t *bytes, const field *position, wire_position place);

/* Puts every object's id through `translate`. */
void patch_ids(uint8_t *bytes, const message *decoded,
               uint32_t (*translate)(void *context, uint32_t id), void *context);
