/* Refuses, before any file is opened, output paths that would lose the user something. */
#pragma once

#include "proxy/cli/command.h"

/* Checks --record, --timeline and --report against the inputs, each other and the disk. */
bool output_paths_check(const arguments *given, failure *why);
