/* One field's value as plain UTF-8: no quotes and no escapes. */
#pragma once

#include "protocol/field.h"
#include "proxy/support/base/text.h"

/* Adds nothing for a record or a list. */
void text_add_field(text *out, const field *node);

/* The names of a flag word's set bits, joined by "|". Adds nothing when none has a name. */
void text_add_flag_names(text *out, const field *node);
