/* What an event says, in a few words: the right-hand part of its line in the terminal. */
#pragma once

#include "proxy/show/terminal/motion_line.h"

/* Adds printable UTF-8, with no colour and no line break. */
void summary_add(text *out, const event *happened);

/* Such as "0xA9B40019 [84.000 7.100 94.005] 90.0°", less what the record lacks. */
void summary_write_place(pen *line, const field *place);

/* summary_add through a pen. `memory` is that of the body in question, or NULL. */
void summary_write(pen *line, const event *happened, motion_memory *memory);
