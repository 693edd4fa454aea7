/* What the user has chosen to see, and how each key changes it. */
#pragma once

#include "proxy/show/tui/journal.h"

typedef enum view_prompt { PROMPT_NONE, PROMPT_FILTER, PROMPT_MARKER } view_prompt;

/* What a key asks of the view's owner. */
typedef enum view_request { VIEW_GO_ON, VIEW_QUIT, VIEW_MARK } view_request;

/* Starts zeroed, but for `title`. */
typedef struct tui_view {
    const char *title;
    bool is_live;
    bool has_ended;
    bool is_paused;    /* or else the cursor follows the newest row */
    bool holds_source; /* Space paused it, and not a move of the cursor */
    unsigned skips;    /* presses of `t` */
    uint32_t cursor;   /* a row of the journal */
    uint32_t top;      /* the first row on the screen */
    int page;          /* rows in the list, as last drawn */
    bool is_open;      /* the cursor's fields are shown in place of the list */
    int scroll;        /* lines of those */
    size_t next_cause; /* that `f` goes to */
    view_prompt prompt;
    text typed;
    text filter;
    failure status; /* a notice or a complaint, until the next key */
} tui_view;

view_request view_press(tui_view *self, journal *rows, int key);

/* Lists the rows that `source` matches, or the usual ones for "". False if it is wrong. */
bool view_set_filter(tui_view *self, journal *rows, const char *source);

void view_free(tui_view *self);
