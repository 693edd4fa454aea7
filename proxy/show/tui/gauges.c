#include "proxy/show/tui/gauges.h"

#include <inttypes.h>

#include "proxy/show/terminal/summary.h"
#include "proxy/show/terminal/terminal.h"
#include "proxy/support/base/memory.h"

enum { LABEL_WIDTH = 9, WIDEST_SLOT = 30 };

static void begin(pen *lines, const char *label) {
    size_t start = lines->out->size;
    pen_ink(lines, INK_FAINT);
    text_add(lines->out, label);
    pen_ink(lines, INK_PLAIN);
    pen_pad(lines, start, LABEL_WIDTH);
}

static const field *part_of(const event *happened, const char *path) {
    return happened ? field_find(happened->message->fields, path) : NULL;
}

static bool holds(const field *state, const char *key, const char *name) {
    const field *value = field_find(state, key);
    const char *held =
        value && value->names ? value_names_find(value->names, value->value.u) : NULL;
    return held && strcmp(held, name) == 0;
}

static void add_keys(pen *lines, const event *sent) {
    static const char *const keys[][3] = {
        {"W", "forward_command", "WalkForward"},   {"X", "forward_command", "WalkBackwards"},
        {"Z", "sidestep_command", "SideStepLeft"}, {"C", "sidestep_command", "SideStepRight"},
        {"A", "turn_command", "TurnLeft"},         {"D", "turn_command", "TurnRight"},
        {"run", "current_holdkey", "Run"}};
    const field *state = part_of(sent, "motion");
    begin(lines, "keys");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        bool is_held = holds(state, keys[i][1], keys[i][2]);
        pen_ink(lines, is_held ? INK_CHANGED : INK_FAINT);
        text_printf(lines->out, is_held ? "[%s]" : " %s ", keys[i][0]);
    }
    pen_ink(lines, INK_PLAIN);
    text_add(lines->out, "  ");
    pen_field(lines, field_find(state, "current_style"), 0);
    text_add(lines->out,
             field_integer(part_of(sent, "standing_long_jump"), 0) ? "  charging\n" : "\n");
}

static void add_slots(pen *lines, const field *state, size_t width) {
    for (size_t slot = 0; slot < MOTION_SLOTS; slot++) {
        size_t start = lines->out->size;
        motion_line_add_slot(lines, state, slot);
        text_add(lines->out, state && lines->out->size == start ? "-" : "");
        pen_pad(lines, start, slot + 1 < MOTION_SLOTS ? width : 0);
    }
    text_add_char(lines->out, '\n');
}

static void add_relayed(pen *lines, const event *relayed, size_t width) {
    bool is_own = !relayed || field_integer(part_of(relayed, "autonomous"), 1);
    begin(lines, is_own ? "relayed" : "ordered");
    if (relayed && !part_of(relayed, "movement.state")) {
        pen_field(lines, part_of(relayed, "movement.type"), 0);
    }
    add_slots(lines, part_of(relayed, "movement.state"), width);
}

static void add_position(pen *lines, const event *report) {
    begin(lines, "position");
    if (report) {
        summary_write_place(lines, part_of(report, "position"));
        text_add(lines->out, field_integer(part_of(report, "contact"), 1) ? "" : "  in the air");
    }
    text_add_char(lines->out, '\n');
}

static void add_error(pen *lines, const event *scored) {
    begin(lines, "error");
    if (scored && scored->type == EVENT_SAMPLE) {
        const field *error = field_find(scored->details, "error");
        pen_ink(lines, terminal_is_news(scored) ? INK_NOTE : INK_PLAIN);
        text_printf(lines->out, "%.2f m in XY", field_number(field_find(error, "xy"), 0));
        pen_ink(lines, INK_PLAIN);
        text_printf(lines->out, "  along %+.2f  across %+.2f  z %+.2f  heading %+.1f",
                    field_number(field_find(error, "along"), 0),
                    field_number(field_find(error, "across"), 0),
                    field_number(field_find(error, "z"), 0),
                    field_number(field_find(error, "heading"), 0));
    } else if (scored) {
        text_add(lines->out, "not scored: ");
        pen_field(lines, field_find(scored->details, "reason"), 0);
    }
    text_add_char(lines->out, '\n');
}

static void add_count(pen *lines, const char *name, uint64_t count, pen_colour ink) {
    pen_ink(lines, count > 0 ? ink : INK_PLAIN);
    text_printf(lines->out, "%s %" PRIu64 "  ", name, count);
    pen_ink(lines, INK_PLAIN);
}

static void add_link(pen *lines, const journal_link *link) {
    begin(lines, "link");
    add_count(lines, "messages", link->messages, INK_PLAIN);
    add_count(lines, "gaps", link->gaps, INK_NOTE);
    add_count(lines, "resent", link->resent, INK_NOTE);
    add_count(lines, "errors", link->errors, INK_FAULT);
    if (link->round_trip > 0) {
        text_printf(lines->out, "round trip %.1f ms", (double)link->round_trip / 1000.0);
    }
    text_add_char(lines->out, '\n');
}

void gauges_write(pen *lines, journal *rows, uint32_t id, size_t columns) {
    size_t width = columns > LABEL_WIDTH ? (columns - LABEL_WIDTH) / MOTION_SLOTS + 1 : 0;
    width = width < WIDEST_SLOT ? width : WIDEST_SLOT;
    add_keys(lines, journal_gauge_at(rows, GAUGE_SENT, id));
    pen_ink(lines, INK_FAINT);
    text_printf(lines->out, "%*s%-*s%-*sturn\n", LABEL_WIDTH, "", (int)width, "forward", (int)width,
                "sidestep");
    begin(lines, "sent");
    add_slots(lines, part_of(journal_gauge_at(rows, GAUGE_SENT, id), "motion"), width);
    add_relayed(lines, journal_gauge_at(rows, GAUGE_RELAYED, id), width);
    add_position(lines, journal_gauge_at(rows, GAUGE_POSITION, id));
    add_error(lines, journal_gauge_at(rows, GAUGE_ERROR, id));
    add_link(lines, &rows->link);
}
