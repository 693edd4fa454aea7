/* What an event says, in a few words: the right-hand part of its line in the terminal. */
#pragma once

#include "proxy/show/terminal/motion_line.h"

/* Adds printable UTF-8, with no colour and no line break. */
void summary_add(text *out, const event *happened);

/* The same through a pen. `memory` is that of the body in question, or NULL. */
void summary_write(pen *line, const event *happened, motion_memory *memory);
