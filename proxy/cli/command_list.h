/* Every command, in alphabetical order. */
#pragma once

#include "proxy/cli/command.h"

/* NULL past the last. */
const command *command_at(size_t index);
