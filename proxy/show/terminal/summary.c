#include "proxy/show/terminal/summary.h"

#include "proxy/support/base/field_text.h"
#include "proxy/support/base/number.h"

/* In columns. */
enum { SUMMARY_WIDTH = 140, TEXT_WIDTH = 200, BYTES_WIDTH = 49, NAME_WIDTH = 32 };

static void add_label(pen *line, const char *label) {
    pen_ink(line, INK_FAINT);
    text_add(line->out, label);
    pen_ink(line, INK_PLAIN);
    text_add_char(line->out, ' ');
}

static void add_numbers(pen *line, const field *record, const char *const *names) {
    for (; *names; names++) {
        text_add_fixed(line->out, field_number(field_find(record, *names), 0),
                       line->is_narrow ? 2 : 3);
        text_add_char(line->out, names[1] ? ' ' : ']');
    }
}

void summary_write_place(pen *line, const field *place) {
    const field *cell = field_find(place, "cell");
    const field *heading = field_find(place, "heading");
    pen_field(line, cell, 0);
    text_add(line->out, cell ? " [" : "[");
    add_numbers(line, place, (const char *const[]){"x", "y", "z", NULL});
    if (heading) {
        text_add_char(line->out, ' ');
        text_add_fixed(line->out, field_number(heading, 0), 1);
        text_add(line->out, "\xC2\xB0");
    }
}

static bool ends_with(const char *name, const char *ending) {
    size_t length = strlen(name);
    return length >= strlen(ending) && strcmp(name + length - strlen(ending), ending) == 0;
}

/* Whether a field is bookkeeping, or is already elsewhere on the line. -v shows them all. */
static bool is_left_out(const field *node, const event *happened) {
    if (node->traits & (FIELD_HIDDEN | FIELD_DEFAULT)) {
        return true;
    }
    if (happened->type != EVENT_MESSAGE) {
        return strcmp(node->name, "kind") == 0;
    }
    bool is_empty = node->span == 1 && (node->kind <= FIELD_LIST);
    bool is_false = node->kind == FIELD_BOOL && !node->value.u && strcmp(node->name, "value") != 0;
    bool is_subject = (node->traits & FIELD_OBJECT) && node->value.u == happened->object;
    bool is_blank_flags = node->kind == FIELD_HEX && node->names && node->value.u == 0;
    bool in_envelope = happened->message->envelope == ENVELOPE_EVENT && node->size &&
                       node->offset < GAME_EVENT_HEADER_SIZE;
    return is_empty || is_false || is_subject || is_blank_flags || in_envelope ||
           ends_with(node->name, "_sequence") || ends_with(node->name, "flags") ||
           strcmp(node->name, "stamp") == 0 || strcmp(node->name, "appearance") == 0;
}

static void add_list(pen *line, const field *list) {
    size_t count = 0;
    FIELD_EACH (item, list) {
        count++;
    }
    if (count + 1 < list->span || count > 8) {
        text_printf(line->out, "(%zu)", count);
        return;
    }
    FIELD_EACH (item, list) {
        text_add(line->out, item == list + 1 ? "" : ",");
        pen_field(line, item, NAME_WIDTH);
    }
}

static void add_value(pen *line, const field *node, const event *happened) {
    bool is_text = node->kind >= FIELD_CP1252 && node->kind != FIELD_BYTES;
    size_t start = line->out->size;
    if (node->kind == FIELD_RECORD) {
        summary_write_place(line, node);
    } else if (node->kind == FIELD_LIST) {
        add_list(line, node);
    } else if (node->traits & FIELD_OBJECT) {
        pen_object(line, happened->objects, (uint32_t)node->value.u, NAME_WIDTH);
    } else if (is_text && happened->type == EVENT_MESSAGE) {
        text_add_char(line->out, '"');
        pen_field(line, node, TEXT_WIDTH);
        text_add_char(line->out, '"');
    } else if (node->kind == FIELD_HEX && node->names) {
        text_add_flag_names(line->out, node);
    }
    if (line->out->size == start) {
        pen_field(line, node, BYTES_WIDTH);
    }
}

static bool is_place(const field *record) {
    return field_find(record, "x") && field_find(record, "z");
}

/* Adds "name value" for each field that is worth its room, until the line is full. */
static void add_pairs(pen *line, const field *record, const event *happened, size_t start) {
    FIELD_EACH (child, record) {
        if (is_left_out(child, happened)) {
            continue;
        }
        if (child->kind == FIELD_RECORD && !is_place(child)) {
            add_pairs(line, child, happened, start);
            continue;
        }
        if (child->kind < FIELD_CP1252 && pen_width_since(line, start) > SUMMARY_WIDTH) {
            continue;
        }
        bool is_true = child->kind == FIELD_BOOL && strcmp(child->name, "value") != 0;
        if (strcmp(child->name, "position") != 0) {
            add_label(line, child->name);
        }
        if (!is_true || happened->type != EVENT_MESSAGE) {
            add_value(line, child, happened);
            text_add_char(line->out, ' ');
        }
        text_add_char(line->out, ' ');
    }
}

static void add_flag(pen *line, bool is_set, const char *words) {
    if (is_set) {
        pen_ink(line, INK_NOTE);
        text_add(line->out, words);
        pen_ink(line, INK_PLAIN);
        text_add(line->out, "  ");
    }
}

static bool is_true(const field *record, const char *path) {
    return field_integer(field_find(record, path), 0) != 0;
}

/* A motion state, a position or both, as the movement messages carry them. */
static void add_movement(pen *line, const event *happened, const field *state,
                         motion_memory *memory) {
    const field *fields = happened->message->fields;
    const field *position = field_find(fields, "position");
    const field *velocity = field_find(fields, "velocity");
    if (state) {
        motion_line_add(line, state, memory);
    }
    if (position && !(state && line->is_narrow)) {
        summary_write_place(line, position);
        text_add(line->out, "  ");
    }
    if (velocity) {
        add_label(line, "velocity");
        summary_write_place(line, velocity);
        text_add(line->out, "  ");
    }
    add_flag(line, field_find(fields, "contact") && !is_true(fields, "contact"), "in the air");
    add_flag(line, is_true(fields, "standing_long_jump"), "standing long jump");
    add_flag(line, field_find(fields, "autonomous") && !is_true(fields, "autonomous"), "by server");
}

static void add_message(pen *line, const event *happened, motion_memory *memory) {
    const message *decoded = happened->message;
    const field *fields = decoded->fields;
    bool is_movement = decoded->type && decoded->type->is_movement;
    const field *state = field_find(fields, "motion");
    state = state ? state : field_find(fields, "movement.state");
    if (is_movement &&
        (state || (field_find(fields, "contact") && !field_find(fields, "movement")))) {
        add_movement(line, happened, state, memory);
    } else {
        add_pairs(line, fields, happened, line->out->size);
    }
    if (!decoded->type) {
        add_label(line, "opcode");
        text_add_hex(line->out, decoded->opcode, 4);
        text_add(line->out, "  ");
    }
    if (decoded->used < decoded->size) {
        field rest = {.kind = FIELD_BYTES, .length = (uint32_t)(decoded->size - decoded->used)};
        rest.value.bytes = decoded->bytes + decoded->used;
        add_label(line, "rest");
        pen_field(line, &rest, BYTES_WIDTH);
    }
}

static void add_sample(pen *line, const field *details) {
    static const char *const measures[] = {"xy", "along", "across", "z", "heading", NULL};
    const field *error = field_find(details, "error");
    for (const char *const *name = measures; *name; name++) {
        double value = field_number(field_find(error, *name), 0);
        add_label(line, *name);
        size_t start = line->out->size;
        text_add_fixed(line->out, value, !name[1] ? 1 : line->is_narrow ? 2 : 3);
        pen_pad(line, start, line->is_narrow ? 0 : 8);
    }
    add_label(line, "travelled");
    text_add_fixed(line->out, field_number(field_find(details, "travelled"), 0), 2);
    text_add(line->out, "  ");
    const field *cause = field_find(details, "cause");
    pen_field(line, cause ? cause : field_find(details, "source"), 0);
}

void summary_write(pen *line, const event *happened, motion_memory *memory) {
    static const char *const sentences[EVENT_TYPE_COUNT] = {[EVENT_ERROR] = "cause",
                                                            [EVENT_UNSCORED] = "reason",
                                                            [EVENT_FINDING] = "summary",
                                                            [EVENT_REPEAT] = "summary",
                                                            [EVENT_MARKER] = "note"};
    if (happened->type == EVENT_MESSAGE) {
        add_message(line, happened, memory);
    } else if (happened->type == EVENT_SAMPLE) {
        add_sample(line, happened->details);
    } else if (sentences[happened->type]) {
        pen_field(line, field_find(happened->details, sentences[happened->type]), 0);
    } else {
        add_pairs(line, happened->details, happened, line->out->size);
    }
    pen_trim(line);
}

void summary_add(text *out, const event *happened) {
    summary_write(&(pen){.out = out}, happened, NULL);
}
