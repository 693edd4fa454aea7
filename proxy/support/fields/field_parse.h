/* One field's value from plain UTF-8: the reverse of base/field_text.h. */
#pragma once

#include "protocol/field.h"
#include "proxy/support/base/failure.h"

/* Sets the value of `node`, whose kind and names say how `utf8` is read: a number in decimal or
 * 0x, true or false, an enum's name, a flag word's names joined by "|", text, or bytes in hex. Text
 * and bytes are kept in `room`, which has two bytes for each of `utf8`'s. Whether a number fits its
 * width on the wire is for the encoder to say. */
bool field_parse(field *node, const char *utf8, uint8_t *room, failure *why);
