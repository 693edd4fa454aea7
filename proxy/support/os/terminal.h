/* The terminal, when there is one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

bool os_is_terminal(FILE *stream);

/* The width in columns, or 0 if `stream` is no terminal or its width is unknown. */
unsigned os_terminal_width(FILE *stream);

/* The name of curses' own driver for this system's console, or NULL where TERM and terminfo say
 * how to draw. */
const char *os_terminal_curses_driver(void);

/* The terminal's keys, for curses to read while stdin is something else. NULL if there is none. */
FILE *os_terminal_open_keyboard(void);

/* Takes a line that the user has finished typing on standard input, as UTF-8 without its line end,
 * cut to fit `capacity`. Never waits: false if there is none, or the input is not a terminal that
 * this process has in the foreground. */
bool os_terminal_take_line(char *line, size_t capacity);
