#include <string.h>

#include "proxy/cli/command.h"
#include "proxy/cli/manual/forms.h"

static int run(const arguments *given, failure *why) {
    static const struct {
        const char *name;
        void (*put)(void);
    } forms[] = {{"man", manual_print_man_page},
                 {"markdown", manual_print_markdown},
                 {"bash", manual_print_bash},
                 {"zsh", manual_print_zsh},
                 {NULL, NULL}};
    for (size_t i = 0; forms[i].name; i++) {
        if (strcmp(forms[i].name, arguments_operand(given, 0)) == 0) {
            forms[i].put();
            return EXIT_DONE;
        }
    }
    fail(why, "manual takes man, markdown, bash or zsh, not \"%s\"", arguments_operand(given, 0));
    return EXIT_TROUBLE;
}

const command command_manual = {
    .name = "manual",
    .summary = "print the manual page, or a completion script for bash or zsh",
    .operands = "man|markdown|bash|zsh",
    .fewest_operands = 1,
    .most_operands = 1,
    .example = "acscope manual man | man -l -\nsource <(acscope manual bash)",
    .run = run,
};
