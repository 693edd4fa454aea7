/* Results on their way to stdout. */
#pragma once

#include "proxy/base/text.h"

/* True on a terminal, unless NO_COLOR is set or the terminal is a dumb one. */
bool standard_output_has_colour(void);

/* Prints the text and frees it. command_run reports a failed write. */
void standard_output_take(text *results);
