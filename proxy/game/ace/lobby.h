/* What a server says at the character screen. */
#pragma once

#include "protocol/field.h"

/* The fields of a CharacterList with one character, but for `account`. It borrows `name`. */
void lobby_add_character_list(field_tree *fields, uint32_t id, const char *name);
