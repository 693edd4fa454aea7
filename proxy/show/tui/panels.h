/* Lays one frame out on the canvas. */
#pragma once

#include "proxy/show/terminal/terminal.h"
#include "proxy/show/tui/view.h"

/* Also brings the view's cursor and scrolling within what there is to show. */
void panels_draw(tui_view *view, journal *rows, terminal_view *writer);

/* Adds a cause's line. */
void panels_write_cause(pen *line, const journal_cause *cause);
