#include "proxy/show/tui/view.h"

#include "proxy/show/tui/canvas.h"
#include "proxy/support/base/unicode.h"

enum { TYPED_LIMIT = 1000 }; /* bytes */

bool view_set_filter(tui_view *self, journal *rows, const char *source) {
    filter *chosen = source[0] ? filter_compile(source, rows->layouts, &self->status) : NULL;
    if (source[0] && !chosen) {
        return false;
    }
    journal_choose(rows, chosen, rows->shows_all);
    self->filter.size = 0;
    text_add(&self->filter, source);
    return true;
}

static view_request type(tui_view *self, journal *rows, int key) {
    text *typed = &self->typed;
    if (key == CANVAS_BACKSPACE) {
        while (typed->size > 0 && (typed->bytes[--typed->size] & 0xC0) == 0x80) {
        }
    } else if (key == CANVAS_ENTER && self->prompt == PROMPT_MARKER) {
        self->prompt = PROMPT_NONE;
        return VIEW_MARK;
    } else if (key == CANVAS_ESCAPE ||
               (key == CANVAS_ENTER && view_set_filter(self, rows, text_string(typed)))) {
        self->prompt = PROMPT_NONE;
    } else if (key >= ' ' && typed->size < TYPED_LIMIT) {
        text_add_code_point(typed, (uint32_t)key);
    }
    return VIEW_GO_ON;
}

static void move_by(tui_view *self, const journal *rows, int64_t steps) {
    const journal_rows *listed = &rows->listed;
    if (self->is_open) {
        int64_t scroll = self->scroll + steps;
        self->scroll = scroll < 0 ? 0 : scroll > INT32_MAX ? INT32_MAX : (int)scroll;
    } else if (listed->count > 0) {
        size_t upto = journal_rows_upto(listed, self->cursor);
        bool is_between = upto == 0 || listed->ids[upto - 1] != self->cursor;
        int64_t to = (int64_t)upto - 1 + steps + (is_between && steps < 0);
        to = to >= (int64_t)listed->count ? (int64_t)listed->count - 1 : to;
        self->cursor = listed->ids[to < 0 ? 0 : to];
        self->is_paused = true;
    }
}

static void open_row(tui_view *self, uint32_t id) {
    self->cursor = id;
    self->is_open = self->is_paused = true;
    self->scroll = 0;
}

static void begin_prompt(tui_view *self, view_prompt prompt) {
    self->prompt = prompt;
    self->typed.size = 0;
    if (prompt == PROMPT_FILTER) {
        self->is_open = false;
        text_add(&self->typed, text_string(&self->filter));
    }
}

static void go_back(tui_view *self, journal *rows) {
    if (!self->is_open) {
        view_set_filter(self, rows, "");
    }
    self->is_open = false;
}

static void steer(tui_view *self, journal *rows, int key) {
    switch (key) {
    case CANVAS_UP:
    case CANVAS_DOWN:
        move_by(self, rows, key == CANVAS_UP ? -1 : 1);
        break;
    case CANVAS_PAGE_UP:
    case CANVAS_PAGE_DOWN:
        move_by(self, rows, key == CANVAS_PAGE_UP ? -self->page : self->page);
        break;
    case CANVAS_HOME:
    case CANVAS_END:
        move_by(self, rows, key == CANVAS_HOME ? INT32_MIN : INT32_MAX);
        self->is_paused = key == CANVAS_HOME || self->is_open;
        break;
    case ' ':
        self->holds_source = self->is_paused = !self->is_paused;
        self->is_open = false;
        break;
    case CANVAS_ENTER:
        if (self->is_open) {
            self->is_open = false;
        } else if (rows->listed.count > 0) {
            open_row(self, self->cursor);
        }
        break;
    case CANVAS_ESCAPE:
        go_back(self, rows);
        break;
    case 'f':
        if (rows->cause_count > 0) {
            open_row(self, rows->causes[self->next_cause++ % rows->cause_count].row);
        }
        break;
    case 't':
        self->skips++;
        break;
    case 'a':
        journal_choose(rows, rows->chosen, !rows->shows_all);
        break;
    case '/':
    case 'm':
        begin_prompt(self, key == '/' ? PROMPT_FILTER : PROMPT_MARKER);
        break;
    default:
        break;
    }
}

view_request view_press(tui_view *self, journal *rows, int key) {
    self->status.text[0] = '\0';
    if (self->prompt != PROMPT_NONE) {
        return type(self, rows, key);
    }
    steer(self, rows, key);
    self->holds_source &= self->is_paused;
    return key == 'q' ? VIEW_QUIT : VIEW_GO_ON;
}

void view_free(tui_view *self) {
    text_free(&self->typed);
    text_free(&self->filter);
}
