/* What --help prints. */
#pragma once

#include "proxy/cli/command.h"
#include "proxy/support/base/text.h"

extern const char help_tagline[];
extern const char help_exit_statuses[];

void help_add_overview(text *out);
void help_add_command(text *out, const command *topic);
