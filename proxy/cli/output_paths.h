/* Refuses, before any file is opened, output paths that would lose the user something. */
#pragma once

#include "proxy/cli/command.h"

/* Keeps every output off the files that the command is about to read: its operands, with what they
 * hold and their markers, --script, --login and --dat. Fails if stdout or stderr already goes to
 * one. It is called before any command runs. */
bool output_paths_spare_inputs(const arguments *given, failure *why);

/* Checks --record, --timeline and --report against the inputs, each other and the disk. */
bool output_paths_check(const arguments *given, failure *why);
