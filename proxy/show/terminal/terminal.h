/* The text view: one aligned line for each event.
 *
 *     t  packet  session  direction  name  object  summary */
#pragma once

#include "proxy/show/terminal/motion_line.h"

enum { TERMINAL_BODIES = 1024 }; /* whose last motion state is remembered */

typedef struct remembered_body {
    uint64_t key;
    motion_memory motion;
} remembered_body;

/* Starts zeroed, apart from the first four. */
typedef struct terminal_view {
    const catalogue *layouts;
    bool colour;
    bool verbose; /* each line is followed by its field tree */
    size_t width; /* columns that a line must fit, or 0 for any */
    remembered_body bodies[TERMINAL_BODIES];
    field_tree tree;
} terminal_view;

/* False for a sample that is where it was predicted, give or take timing, and for a repeat. */
bool terminal_is_news(const event *happened);

/* One line, which may be too wide, and which shows nothing as changed. */
void terminal_view_add_row(terminal_view *self, text *out, const event *happened);

/* All that there is to say of the event: its sentence, wrapped, and its fields. */
void terminal_view_add_opened(terminal_view *self, text *out, const event *happened);

/* A sentence that is too wide goes on in further lines, and anything else is cut. */
void terminal_view_add(terminal_view *self, text *out, const event *happened);
void terminal_view_free(terminal_view *self);
