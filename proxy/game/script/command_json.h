/* Motion commands in JSON, spelled so that a script can have them. */
#pragma once

#include "physics/motion/command.h"
#include "proxy/support/base/text.h"

/* "WalkForward" for the commands of the movement keys, and otherwise a hex string. */
void json_command(text *out, const char *key, motion_command command);
