/* Parses a command's words against its option tables. command.h has the queries. */
#pragma once

#include "proxy/cli/command.h"

/* Borrows the words. */
arguments *arguments_parse(const command *owner, int count, const char *const *words, failure *why);
void arguments_destroy(arguments *given);

/* A command's options across its tables, or NULL past the last. An option in an earlier table
 * replaces one of the same name in a later table. */
const option *command_option(const command *owner, size_t index);
