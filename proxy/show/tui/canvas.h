/* The terminal, through curses: rows of text out, and keys in. */
#pragma once

#include "proxy/show/terminal/pen.h"

/* A key is a character, or one of these. */
enum {
    CANVAS_NO_KEY = -1,
    CANVAS_UP = -2,
    CANVAS_DOWN = -3,
    CANVAS_PAGE_UP = -4,
    CANVAS_PAGE_DOWN = -5,
    CANVAS_HOME = -6,
    CANVAS_END = -7,
    CANVAS_ENTER = -8,
    CANVAS_ESCAPE = -9,
    CANVAS_BACKSPACE = -10,
};

typedef struct canvas_size {
    int rows, columns;
} canvas_size;

/* From now on the terminal is restored on exit and on a crash too. */
bool canvas_open(bool colour, failure *why);
void canvas_close(void);

/* Blanks the next frame, whose size follows the terminal's. */
canvas_size canvas_begin(void);

/* `line` is a pen's writing, and is cut at the edge. */
void canvas_put(int row, const text *line, bool is_reversed);

/* Shows the frame. With `is_typing`, the cursor shows at the end of the last line put. */
void canvas_show(bool is_typing);

int canvas_read_key(int milliseconds);
