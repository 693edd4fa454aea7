/* Reads a trace from another engine: pose lines, or acdream's resolve log. See docs/diff.md. */
#pragma once

#include "proxy/analysis/diff/reading/side.h"
#include "proxy/support/files/text_file.h"

/* Closes the file. A last line that is cut off is passed over with a warning. */
bool trace_read(diff_side *into, text_file *file, failure *why);

/* Gives the one body of a fixture's poses, once read, the inputs of its script. Closes the file. */
bool trace_read_inputs(diff_side *into, text_file *file, const char *name, failure *why);
