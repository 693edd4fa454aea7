#include "proxy/show/terminal/motion_line.h"

#include "proxy/support/base/digest.h"
#include "proxy/support/base/number.h"

typedef struct motion_part {
    const char *label;
    const char *command;
    const char *hold_key;
    const char *speed;
    size_t width; /* 0 for a part that is shown only when present or changed */
} motion_part;

static const motion_part parts[MOTION_PARTS] = {
    {"fwd", "forward_command", "forward_holdkey", "forward_speed", 24},
    {"side", "sidestep_command", "sidestep_holdkey", "sidestep_speed", 27},
    {"turn", "turn_command", "turn_holdkey", "turn_speed", 23},
    {"hold", "current_holdkey", NULL, NULL, 0},
    {"style", "current_style", NULL, NULL, 0},
};

void motion_line_add_slot(pen *line, const field *state, size_t slot) {
    const motion_part *part = &parts[slot];
    const field *hold_key = part->hold_key ? field_find(state, part->hold_key) : NULL;
    const field *speed = part->speed ? field_find(state, part->speed) : NULL;
    pen_field(line, field_find(state, part->command), 0);
    if (hold_key) {
        text_add_char(line->out, '/');
        pen_field(line, hold_key, 0);
    }
    if (speed) {
        text_add(line->out, " x");
        text_add_rounded(line->out, field_number(speed, 0), 2);
    }
}

/* 0 for an empty slot, as in a memory that starts zeroed. */
static uint32_t fingerprint(const text *words) {
    return words->size > 0 ? (uint32_t)digest_add(DIGEST_START, words->bytes, words->size) : 0;
}

static void add_part(pen *line, const motion_part *part, text *value, bool changed, bool aligned) {
    size_t start = line->out->size;
    pen_ink(line, INK_FAINT);
    text_add(line->out, part->label);
    pen_ink(line, INK_PLAIN);
    text_add_char(line->out, changed && !line->colour ? '*' : ' ');
    pen_ink(line, changed ? INK_CHANGED : INK_PLAIN);
    text_add(line->out, value->size > 0 ? text_string(value) : "-");
    pen_ink(line, INK_PLAIN);
    text_add_char(line->out, ' ');
    pen_pad(line, start, aligned ? part->width : 0);
}

/* A command's name tells its slot, so an empty slot is shown only when it has just emptied. */
static void add_narrow_part(pen *line, const motion_part *part, text *value, bool changed) {
    if (value->size > 0 || changed) {
        pen_ink(line, changed ? INK_CHANGED : INK_PLAIN);
        text_printf(line->out, "%s%s%s ", changed && !line->colour ? "*" : "",
                    value->size > 0 ? "" : "-", value->size > 0 ? text_string(value) : part->label);
        pen_ink(line, INK_PLAIN);
    }
}

void motion_line_add(pen *line, const field *state, motion_memory *memory) {
    size_t start = line->out->size;
    text value = {0};
    for (size_t i = 0; i < MOTION_PARTS; i++) {
        value.size = 0;
        motion_line_add_slot(&(pen){.out = &value}, state, i);
        bool changed = memory && memory->fingerprints[i] != fingerprint(&value);
        if (memory) {
            memory->fingerprints[i] = fingerprint(&value);
        }
        if (line->is_narrow) {
            add_narrow_part(line, &parts[i], &value, changed);
        } else if (parts[i].width > 0 || value.size > 0 || changed) {
            add_part(line, &parts[i], &value, changed, memory != NULL);
        }
    }
    text_free(&value);
    text_add(line->out, line->out->size == start ? "at rest " : "");

    const field *actions = field_find(state, "actions");
    if (actions && actions->span > 1) {
        pen_ink(line, INK_CHANGED);
        FIELD_EACH (action, actions) {
            text_add_char(line->out, '+');
            pen_field(line, field_find(action, "command"), 0);
            text_add_char(line->out, ' ');
        }
        pen_ink(line, INK_PLAIN);
        text_add_char(line->out, ' ');
    }
}
