/* The terminal, when there is one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

bool os_is_terminal(FILE *stream);

/* The width in columns, or 0 if `stream` is no terminal or its width is unknown. */
unsigned os_terminal_width(FILE *stream);

/* Takes a line that the user has finished typing on standard input, as UTF-8 without its line end,
 * cut to fit `capacity`. Never waits: false if there is none, or the input is not a terminal that
 * this process has in the foreground. */
bool os_terminal_take_line(char *line, size_t capacity);
