#include "proxy/show/inspector/model/trace_line.h"

#include "proxy/show/inspector/model/track_record.h"

uint64_t trace_line_number(const event *happened) {
    return happened->type == EVENT_SAMPLE ? field_integer(field_find(happened->details, "line"), 0)
                                          : 0;
}

const char *trace_line_name(const event *line) {
    return field_find(line->details, "pose")     ? "pose"
           : field_find(line->details, "motion") ? "keys"
                                                 : "jump";
}

static double number_in(const field *parent, const char *name) {
    return field_number(field_find(parent, name), 0);
}

static void add_vector(text *out, const field *vector) {
    text_printf(out, "[%.3f %.3f %.3f]", number_in(vector, "x"), number_in(vector, "y"),
                number_in(vector, "z"));
}

static void add_command(text *out, const char *label, const field *command,
                        const value_names *names) {
    const char *name = "-";
    for (size_t index = 0; command && index < names->count; index++) {
        if (names->entries[index].value == (uint32_t)field_integer(command, 0)) {
            name = names->entries[index].name;
        }
    }
    text_printf(out, "%s %s  ", label, name);
}

void trace_line_summarize(text *out, const event *line, const catalogue *layouts) {
    const field *pose = field_find(line->details, "pose");
    const field *keys = field_find(line->details, "motion");
    if (pose) {
        text_printf(out, "0x%08X ", (unsigned)field_integer(field_find(pose, "cell"), 0));
        add_vector(out, pose);
        text_printf(out, " %.1f\xC2\xB0", number_in(pose, "heading"));
    } else if (keys) {
        const value_names *names = track_command_names(layouts);
        add_command(out, "fwd", field_find(keys, "forward_command"), names);
        add_command(out, "side", field_find(keys, "sidestep_command"), names);
        add_command(out, "turn", field_find(keys, "turn_command"), names);
    } else {
        text_printf(out, "extent %.2f  velocity ", number_in(line->details, "extent"));
        add_vector(out, field_find(line->details, "velocity"));
    }
}
