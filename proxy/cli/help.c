#include "proxy/cli/help.h"

#include "proxy/cli/arguments.h"
#include "proxy/cli/command_list.h"

enum { LINE_WIDTH = 96, COMMAND_COLUMN = 14, OPTION_COLUMN = 28 };

const char help_tagline[] = "record, decode and check Asheron's Call movement";
const char help_exit_statuses[] = "0: done. 1: --fail-on matched, or diff found a difference. "
                                  "2: wrong usage, unreadable input or a failed write.";

void help_add_overview(text *out) {
    text_printf(out, "acscope: %s\n\nUsage: acscope COMMAND [OPTION]...\n\n", help_tagline);
    for (size_t i = 0; command_at(i); i++) {
        text_printf(out, "  %s", command_at(i)->name);
        text_add_wrapped(out, command_at(i)->summary, COMMAND_COLUMN, LINE_WIDTH);
    }
    text_add(out, "\nExamples:\n"
                  "  acscope demo\n"
                  "  acscope proxy --server 127.0.0.1:9000 --record session.pcap\n"
                  "  acscope compare session.pcap\n\n"
                  "`acscope COMMAND --help` gives a command's options. Exit status:\n");
    text_add_wrapped(out, help_exit_statuses, 2, LINE_WIDTH);
}

static void add_option(text *out, const option *each) {
    if (each->letter) {
        text_printf(out, "  -%c, --%s", each->letter, each->name);
    } else {
        text_printf(out, "  --%s", each->name);
    }
    if (each->value) {
        text_printf(out, " %s", each->value);
    }
    text_add_wrapped(out, each->help, OPTION_COLUMN, LINE_WIDTH);
}

void help_add_command(text *out, const command *topic) {
    text_printf(out, "acscope %s: %s\n\nUsage: acscope %s%s %s\n\n", topic->name, topic->summary,
                topic->name, command_option(topic, 0) ? " [OPTION]..." : "",
                topic->operands ? topic->operands : "");
    if (topic->description) {
        text_add_wrapped(out, topic->description, 0, LINE_WIDTH);
        text_add_char(out, '\n');
    }
    for (size_t i = 0; command_option(topic, i); i++) {
        add_option(out, command_option(topic, i));
    }
    text_add(out, command_option(topic, 0) ? "\nExample:\n" : "Example:\n");
    for (const char *line = topic->example; *line;) {
        size_t length = strcspn(line, "\n");
        text_printf(out, "  %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
}
