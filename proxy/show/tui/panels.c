#include "proxy/show/tui/panels.h"

#include <inttypes.h>

#include "proxy/show/tui/canvas.h"
#include "proxy/show/tui/gauges.h"
#include "proxy/support/base/unicode.h"

/* Rows. A terminal of 24 pins three findings. */
enum { ROWS_FOR_EACH_CAUSE = 8, LEAST_ROWS = 16 };

typedef struct panel_frame {
    tui_view *view;
    journal *rows;
    terminal_view *writer;
    canvas_size size;
    int row;    /* the next to be put */
    int bottom; /* the row after the last that is free */
    text lines;
    pen pen;
} panel_frame;

static int count_lines(const text *lines) {
    int count = 0;
    for (size_t i = 0; i < lines->size; i++) {
        count += lines->bytes[i] == '\n';
    }
    return count;
}

/* Puts what the pen has written, but for its first lines, as far as there is room. */
static void put_from(panel_frame *self, int skipped, bool is_reversed) {
    for (size_t at = 0; at < self->lines.size && self->row < self->bottom;) {
        text line = {.bytes = self->lines.bytes + at};
        const char *end = memchr(line.bytes, '\n', self->lines.size - at);
        line.size = end ? (size_t)(end - line.bytes) : self->lines.size - at;
        at += line.size + 1;
        if (skipped-- <= 0) {
            canvas_put(self->row++, &line, is_reversed);
        }
    }
    self->lines.size = 0;
}

static void put(panel_frame *self) {
    put_from(self, 0, false);
}

static void put_rule(panel_frame *self, const char *title, const char *more) {
    pen_ink(&self->pen, INK_FAINT);
    text_printf(&self->lines, "\xE2\x94\x80 %s", title);
    pen_text(&self->pen, more, strlen(more), 0);
    text_add_char(&self->lines, ' ');
    for (size_t i = pen_width_since(&self->pen, 0); i < (size_t)self->size.columns; i++) {
        text_add(&self->lines, "\xE2\x94\x80");
    }
    put(self);
}

static void put_title(panel_frame *self) {
    const tui_view *view = self->view;
    const char *state = view->is_paused              ? "PAUSED"
                        : view->has_ended            ? "ENDED"
                        : self->rows->range.end == 0 ? "WAITING"
                        : view->is_live              ? "LIVE"
                                                     : "READING";
    text_printf(&self->lines, " %-7s ", state);
    const event *now = journal_event(self->rows, view->cursor);
    if (now) {
        text_printf(&self->lines, "%.3f s  session %" PRIu32 "  ",
                    (double)now->t / MICROSECONDS_PER_SECOND, now->session);
    }
    const event *report = journal_gauge_at(self->rows, GAUGE_POSITION, view->cursor);
    if (report && report->object != 0) {
        pen_object(&self->pen, report->objects, report->object, 0);
        text_add(&self->lines, "  ");
    }
    pen_text(&self->pen, view->title, strlen(view->title), 0);
    put_from(self, 0, true);
}

void panels_write_cause(pen *line, const journal_cause *cause) {
    pen_ink(line, cause->is_fault ? INK_FAULT : INK_NOTE);
    text_printf(line->out, "%-5s x%" PRIu64 " ", cause->is_fault ? "FAULT" : "note", cause->count);
    pen_ink(line, INK_PLAIN);
    text_add_bytes(line->out, cause->words.bytes, cause->words.size);
    text_add_char(line->out, '\n');
}

static void put_causes(panel_frame *self) {
    size_t count = self->rows->cause_count;
    size_t room = (size_t)self->size.rows / ROWS_FOR_EACH_CAUSE;
    char more[48];
    (void)snprintf(more, sizeof more, count > room ? ": %zu, and f goes through them" : ": %zu",
                   count);
    put_rule(self, "findings", count > 0 ? more : ": none so far");
    for (size_t i = 0; i < count && i < room; i++) {
        panels_write_cause(&self->pen, &self->rows->causes[i]);
    }
    put(self);
}

static void put_list(panel_frame *self) {
    tui_view *view = self->view;
    const journal_rows *listed = &self->rows->listed;
    put_rule(self,
             self->rows->chosen      ? "filter: "
             : self->rows->shows_all ? "everything"
                                     : "movement",
             text_string(&view->filter));
    view->page = self->bottom > self->row ? self->bottom - self->row : 1;
    size_t page = (size_t)view->page;
    size_t upto = journal_rows_upto(listed, view->cursor);
    size_t first = view->top > 0 ? journal_rows_upto(listed, view->top - 1) : 0;
    first = upto > 0 && first >= upto ? upto - 1 : first;
    first = first + page < upto ? upto - page : first;
    first = first + page <= listed->count ? first : listed->count > page ? listed->count - page : 0;
    view->top = first < listed->count ? listed->ids[first] : 0;
    for (size_t i = first; i < listed->count && i < first + page; i++) {
        const event *happened = journal_event(self->rows, listed->ids[i]);
        if (happened) {
            terminal_view_add_row(self->writer, &self->lines, happened);
            put_from(self, 0, view->is_paused && listed->ids[i] == view->cursor);
        }
    }
    if (listed->count == 0 && self->rows->chosen) {
        text_add(&self->lines, "Nothing matches. Esc drops the filter.");
        put(self);
    }
}

static void put_fields(panel_frame *self) {
    tui_view *view = self->view;
    const event *happened = journal_event(self->rows, view->cursor);
    put_rule(self, "fields", ": the arrows scroll, and Esc goes back");
    if (happened) {
        terminal_view_add_opened(self->writer, &self->lines, happened);
    }
    view->page = self->bottom > self->row ? self->bottom - self->row : 1;
    int hidden = count_lines(&self->lines) - view->page;
    view->scroll = view->scroll < hidden ? view->scroll : hidden > 0 ? hidden : 0;
    put_from(self, view->scroll, false);
}

/* The end of a long note stays in sight. */
static void write_prompt(panel_frame *self) {
    tui_view *view = self->view;
    const char *label = view->prompt == PROMPT_FILTER ? "filter: " : "marker's note: ";
    const char *shown = text_string(&view->typed);
    const char *end = shown + view->typed.size;
    while (shown < end && strlen(label) + pen_width_of(shown, end) >= (size_t)self->size.columns) {
        unicode_next(&shown, end);
    }
    text_printf(&self->lines, "%s%s", label, shown);
}

static void write_foot(panel_frame *self) {
    const tui_view *view = self->view;
    for (const char *at = view->status.text; *at;) {
        size_t length = strcspn(at, "\n");
        pen_ink(&self->pen, INK_NOTE);
        pen_text(&self->pen, at, length, 0);
        text_add_char(&self->lines, '\n');
        at += length + (at[length] == '\n');
    }
    if (view->prompt != PROMPT_NONE) {
        write_prompt(self);
    } else {
        pen_ink(&self->pen, INK_FAINT);
        text_add(&self->lines,
                 "Space pause  Enter fields  / filter  a all  f finding  m marker  q quit");
    }
}

void panels_draw(tui_view *view, journal *rows, terminal_view *writer) {
    panel_frame self = {.view = view, .rows = rows, .writer = writer, .size = canvas_begin()};
    self.pen = (pen){.out = &self.lines, .colour = true};
    writer->width = (size_t)self.size.columns;
    if (!view->is_paused && rows->listed.count > 0) {
        view->cursor = rows->listed.ids[rows->listed.count - 1];
    }
    write_foot(&self);
    int foot = self.size.rows - 1 - count_lines(&self.lines);
    self.lines.size = 0;
    self.bottom = foot;
    put_title(&self);
    bool has_room = self.size.rows >= LEAST_ROWS;
    if (has_room) {
        gauges_write(&self.pen, rows, view->is_paused ? view->cursor : rows->indexed - 1,
                     writer->width);
        put(&self);
    }
    if (!view->is_open) {
        put_causes(&self);
    }
    (view->is_open ? put_fields : put_list)(&self);
    self.row = foot;
    self.bottom = self.size.rows;
    write_foot(&self);
    put(&self);
    canvas_show(view->prompt != PROMPT_NONE);
    text_free(&self.lines);
}
