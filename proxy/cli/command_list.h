/* Every command, in alphabetical order. */
#pragma once

#include "proxy/cli/command.h"

/* `commands` ends with NULL. main hands it over, since some commands list or run the others. */
void command_list_set(const command *const *commands);

/* NULL past the last. */
const command *command_at(size_t index);
