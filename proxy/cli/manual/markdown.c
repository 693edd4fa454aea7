/* docs/commands.md. */
#include <ctype.h>

#include "proxy/cli/arguments.h"
#include "proxy/cli/command_list.h"
#include "proxy/cli/event_options.h"
#include "proxy/cli/help.h"
#include "proxy/cli/manual/forms.h"
#include "proxy/cli/relay_options.h"
#include "proxy/support/base/memory.h"

static void put_cell(const char *words) {
    for (; *words; words++) {
        if (*words == '|') {
            putchar('\\');
        }
        putchar(*words);
    }
}

static void put_option(const option *each, bool is_first) {
    fputs(is_first ? "\n| option | meaning |\n|---|---|\n| " : "| ", stdout);
    if (each->letter) {
        printf("`-%c`, ", each->letter);
    }
    printf("`--%s%s", each->name, each->value ? " " : "");
    put_cell(each->value ? each->value : "");
    fputs("` | ", stdout);
    put_cell(each->help);
    puts(" |");
}

/* Options that several commands take, and that the page lists once. */
static const struct {
    const char *title;
    const char *anchor;
    const option *options;
} groups[] = {
    {"Event options", "event-options", event_options},
    {"Bad link options", "bad-link-options", relay_link_options},
};

static bool is_in_a_group(const option *wanted) {
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const option *each = groups[i].options; each->name; each++) {
            if (each == wanted) {
                return true;
            }
        }
    }
    return false;
}

static void put_links_to_groups(const command *topic) {
    bool has_any = false;
    for (size_t table = 0; table < OPTION_TABLE_LIMIT; table++) {
        for (size_t i = 0; i < COUNT_OF(groups); i++) {
            if (topic->options[table] == groups[i].options) {
                printf("%s the [%c%s](#%s)", has_any ? " and" : "\nIt also takes",
                       tolower(*groups[i].title), groups[i].title + 1, groups[i].anchor);
                has_any = true;
            }
        }
    }
    fputs(has_any ? ".\n" : "", stdout);
}

static void put_command(const command *topic) {
    printf("\n## %s\n\n`acscope %s%s%s`: %s.\n\n", topic->name, topic->name,
           topic->operands && *topic->operands ? " " : "", topic->operands ? topic->operands : "",
           topic->summary);
    if (topic->description) {
        printf("%s\n\n", topic->description);
    }
    printf("```text\n%s\n```\n", topic->example);
    for (size_t i = 0, shown = 0; command_option(topic, i); i++) {
        if (!is_in_a_group(command_option(topic, i))) {
            put_option(command_option(topic, i), shown++ == 0);
        }
    }
    put_links_to_groups(topic);
}

void manual_print_markdown(void) {
    printf("# Commands\n\nThis page is the output of `acscope manual markdown`.\n\n"
           "Results go to stdout, and progress and warnings to stderr. Colour appears only on a "
           "terminal, and\n`NO_COLOR` switches it off. An existing output file is kept unless "
           "`--force` is given.\n\nExit status %s\n",
           help_exit_statuses);
    for (size_t i = 0; command_at(i); i++) {
        put_command(command_at(i));
    }
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        printf("\n## %s\n", groups[i].title);
        for (const option *each = groups[i].options; each->name; each++) {
            put_option(each, each == groups[i].options);
        }
    }
}
