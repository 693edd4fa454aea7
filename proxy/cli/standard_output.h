/* Results on their way to stdout. */
#pragma once

#include "proxy/support/base/text.h"

/* True on a terminal, unless NO_COLOR is set or the terminal is a dumb one. */
bool standard_output_has_colour(void);

/* The terminal's columns just now, or 0 for a pipe or a file. */
unsigned standard_output_width(void);

/* Writes at once, from any thread. After a failed write it takes no more. */
byte_sink standard_output_sink(void);

/* Whether a write has failed, so that there is no point in going on. */
bool standard_output_failed(void);

/* Flushes, and says why a write failed unless the reader simply left. False if one did. */
bool standard_output_finish(void);

/* Prints the text and frees it. */
void standard_output_take(text *results);
