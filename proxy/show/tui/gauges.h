/* How the player stands at a row: keys, motion as sent and as relayed, position, error and link. */
#pragma once

#include "proxy/show/terminal/pen.h"
#include "proxy/show/tui/journal.h"

enum { GAUGE_LINES = 7 };

/* Adds that many lines, for a terminal of `columns`. */
void gauges_write(pen *lines, journal *rows, uint32_t id, size_t columns);
