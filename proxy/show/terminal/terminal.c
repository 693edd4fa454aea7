#include "proxy/show/terminal/terminal.h"

#include <math.h>

#include "proxy/show/terminal/summary.h"
#include "proxy/show/terminal/tree.h"
#include "proxy/support/base/number.h"

/* In columns, each with the space after it. */
enum { TIME_WIDTH = 9, PACKET_WIDTH = 8, SESSION_WIDTH = 3, NAME_WIDTH = 22, OBJECT_WIDTH = 15 };

/* A terminal of fewer columns than the first gets the narrow form, with the other widths. */
enum { WIDE_COLUMNS = 170, NARROW_TITLE_WIDTH = 23, NARROW_OBJECT_WIDTH = 10, WRAP_INDENT = 10 };

/* An error that a reader would notice on the screen. */
static const double NEWS_METRES = 0.25;
static const double NEWS_DEGREES = 10.0;

bool terminal_is_news(const event *happened) {
    const field *details = happened->details;
    if (happened->type != EVENT_SAMPLE) {
        return happened->type != EVENT_REPEAT;
    }
    double off = field_number(field_find(details, "error.xy"), 0);
    return field_number(field_find(details, "fitted.xy"), off) > NEWS_METRES ||
           fabs(field_number(field_find(details, "error.z"), 0)) > NEWS_METRES ||
           fabs(field_number(field_find(details, "error.heading"), 0)) > NEWS_DEGREES;
}

static motion_memory *memory_of(terminal_view *self, const event *happened) {
    uint32_t body = happened->direction == TO_SERVER ? 0 : happened->object;
    uint64_t key = (uint64_t)happened->session << 32 | body;
    remembered_body *slot = &self->bodies[(key * 0x9E3779B97F4A7C15U >> 32) % TERMINAL_BODIES];
    if (slot->key != key) {
        *slot = (remembered_body){.key = key};
    }
    return &slot->motion;
}

static bool is_fault(const event *happened) {
    return event_detail_is(happened, "severity", "fault");
}

static pen_colour ink_of(const event *happened) {
    switch (happened->type) {
    case EVENT_MESSAGE:
        return happened->direction == TO_SERVER ? INK_CLIENT : INK_SERVER;
    case EVENT_ERROR:
        return INK_FAULT;
    case EVENT_FINDING:
    case EVENT_REPEAT:
        return is_fault(happened) ? INK_FAULT : INK_NOTE;
    case EVENT_MARKER:
        return INK_CHANGED;
    default:
        return INK_FAINT;
    }
}

static void add_file(pen *line, const event *happened) {
    if (happened->file) {
        pen_text(line, happened->file, strlen(happened->file), 0);
        text_add(line->out, ": ");
    }
}

/* To the millisecond, and against the right of its column. */
static void add_time(text *out, int64_t microseconds) {
    size_t start = out->size;
    text_add_seconds(out, microseconds);
    out->size -= 3;
    size_t size = out->size - start;
    if (size < TIME_WIDTH) {
        text_reserve(out, TIME_WIDTH);
        memmove(out->bytes + start + TIME_WIDTH - size, out->bytes + start, size);
        memset(out->bytes + start, ' ', TIME_WIDTH - size);
        out->size = start + TIME_WIDTH;
    }
    text_add_char(out, ' ');
}

static void add_place_in_capture(pen *line, const event *happened) {
    text *out = line->out;
    pen_ink(line, INK_FAINT);
    add_file(line, happened);
    add_time(out, happened->t);
    if (line->is_narrow) {
        if (happened->login > 1) {
            text_printf(out, "s%u ", (unsigned)happened->session);
        }
        pen_ink(line, INK_PLAIN);
        return;
    }
    size_t start = out->size;
    if (happened->packet != 0) {
        text_add_char(out, '#');
        text_add_unsigned(out, happened->packet);
    }
    pen_pad(line, start, PACKET_WIDTH);
    start = out->size;
    if (happened->session != 0) {
        text_add_char(out, 's');
        text_add_unsigned(out, happened->session);
    }
    pen_pad(line, start, SESSION_WIDTH);
    pen_ink(line, INK_PLAIN);
}

static void add_title(pen *line, const event *happened) {
    text *out = line->out;
    size_t start = out->size;
    pen_ink(line, ink_of(happened));
    if (happened->type == EVENT_FINDING) {
        text_add(out, is_fault(happened) ? "FAULT " : "note ");
    } else if (happened->type == EVENT_REPEAT) {
        text_add(out, "again ");
    } else {
        bool has_direction = happened->direction != DIRECTION_UNKNOWN;
        text_add(out, has_direction ? direction_name(happened->direction) : "   ");
        text_add_char(out, ' ');
    }
    const field *kind = field_find(happened->details, "kind");
    if (happened->type == EVENT_MESSAGE) {
        text_add(out, happened->message->name);
    } else if (kind) {
        pen_field(line, kind, 0);
    } else {
        text_add(out, event_type_name(happened->type));
    }
    pen_ink(line, INK_PLAIN);
    if (line->is_narrow) {
        const known_object *about = object_table_find(happened->objects, happened->object);
        pen_pad(line, start, NARROW_TITLE_WIDTH);
        if (happened->object != 0 && !(about && about->is_player)) {
            pen_object(line, happened->objects, happened->object, NARROW_OBJECT_WIDTH);
            text_add_char(out, ' ');
        }
        return;
    }
    pen_pad(line, start, 4 + NAME_WIDTH);
    if (happened->object != 0) {
        pen_object(line, happened->objects, happened->object, OBJECT_WIDTH - 1);
    }
    pen_pad(line, start, 4 + NAME_WIDTH + OBJECT_WIDTH);
}

static void add_tree(terminal_view *self, pen *lines, const event *happened) {
    if (happened->type != EVENT_MESSAGE) {
        tree_add(lines, happened->details, NULL, happened->objects);
        return;
    }
    message whole = message_decode(self->layouts, happened->message->bytes, happened->message->size,
                                   happened->direction, MESSAGE_WITH_DEFAULTS, &self->tree);
    tree_add_message(lines, &whole, happened->objects);
}

static pen start_line(const terminal_view *self, text *out, const event *happened) {
    pen line = {out, self->colour, self->width > 0 && self->width < WIDE_COLUMNS};
    add_place_in_capture(&line, happened);
    add_title(&line, happened);
    return line;
}

void terminal_view_add_row(terminal_view *self, text *out, const event *happened) {
    pen line = start_line(self, out, happened);
    summary_write(&line, happened, NULL);
    text_add_char(out, '\n');
}

static void add_wrapped(const terminal_view *self, pen *line, const event *happened) {
    text sentence = {0};
    summary_add(&sentence, happened);
    pen_trim(line);
    text_add_char(line->out, '\n');
    text_add_wrapped(line->out, text_string(&sentence), WRAP_INDENT, self->width);
    text_free(&sentence);
}

void terminal_view_add_opened(terminal_view *self, text *out, const event *happened) {
    pen line = start_line(self, out, happened);
    if (happened->type == EVENT_MESSAGE) {
        text_printf(out, "packet %llu\n", (unsigned long long)happened->packet);
    } else {
        add_wrapped(self, &line, happened);
    }
    add_tree(self, &line, happened);
}

static void drop_empty_fractions(text *out, size_t start) {
    static const char empty[] = ".000000";
    text_string(out);
    for (char *at = NULL; (at = strstr(out->bytes + start, empty)) != NULL;) {
        memmove(at, at + strlen(empty), strlen(at + strlen(empty)) + 1);
        out->size -= strlen(empty);
    }
}

static void add_teleloc(const terminal_view *self, pen *line, const event *happened) {
    const field *teleloc = field_find(happened->details, "teleloc");
    if (!teleloc) {
        return;
    }
    /* It is for pasting, so it is never cut or broken. */
    if (self->width == 0) {
        add_file(line, happened);
        pen_pad(line, line->out->size, TIME_WIDTH + 1 + PACKET_WIDTH + SESSION_WIDTH);
    }
    size_t start = line->out->size;
    pen_field(line, teleloc, 0);
    if (line->is_narrow) {
        drop_empty_fractions(line->out, start);
    }
    text_add_char(line->out, '\n');
}

void terminal_view_add(terminal_view *self, text *out, const event *happened) {
    size_t start = out->size;
    pen line = start_line(self, out, happened);
    size_t title_end = out->size;
    summary_write(&line, happened, memory_of(self, happened));
    bool is_sentence = happened->type != EVENT_MESSAGE && happened->type != EVENT_SAMPLE &&
                       happened->type != EVENT_TRANSPORT;
    if (is_sentence && self->width > 0 && pen_width_since(&line, start) > self->width) {
        out->size = title_end;
        add_wrapped(self, &line, happened);
    } else {
        pen_cut(&line, start, self->width);
        text_add_char(out, '\n');
    }
    if (self->verbose) {
        add_tree(self, &line, happened);
    } else {
        add_teleloc(self, &line, happened);
    }
}

void terminal_view_free(terminal_view *self) {
    field_tree_free(&self->tree);
}
