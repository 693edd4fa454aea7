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

/* Starts zeroed, apart from the first three. */
typedef struct terminal_view {
    const catalogue *layouts;
    bool colour;
    bool verbose; /* each line is followed by its field tree */
    remembered_body bodies[TERMINAL_BODIES];
    field_tree tree;
} terminal_view;

void terminal_view_add(terminal_view *self, text *out, const event *happened);
void terminal_view_free(terminal_view *self);
