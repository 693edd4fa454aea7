/* Completion scripts for bash and zsh. */
#include <stdio.h>
#include <string.h>

#include "proxy/cli/arguments.h"
#include "proxy/cli/command_list.h"
#include "proxy/cli/manual/forms.h"

void manual_print_bash(void) {
    fputs("_acscope() {\n    local words=\n    case $COMP_CWORD:${COMP_WORDS[1]} in\n"
          "    1:*) words='",
          stdout);
    for (size_t i = 0; command_at(i); i++) {
        printf("%s ", command_at(i)->name);
    }
    puts("--help --version' ;;");
    for (size_t i = 0; command_at(i); i++) {
        printf("    *:%s) [[ $2 == -* ]] && words='", command_at(i)->name);
        for (size_t j = 0; command_option(command_at(i), j); j++) {
            printf("--%s ", command_option(command_at(i), j)->name);
        }
        puts("--help' ;;");
    }
    puts("    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
         "complete -o default -F _acscope acscope");
}

/* Inside single quotes, and inside the brackets of an _arguments specification. */
static void put_zsh_words(const char *words) {
    for (; *words; words++) {
        if (*words == '\'') {
            fputs("'\\''", stdout);
        } else {
            printf("%s%c", strchr("[]:\\", *words) ? "\\" : "", *words);
        }
    }
}

void manual_print_zsh(void) {
    puts("#compdef acscope\nif (( CURRENT == 2 )); then\n    local -a commands=(");
    for (size_t i = 0; command_at(i); i++) {
        printf("        '%s:", command_at(i)->name);
        put_zsh_words(command_at(i)->summary);
        puts("'");
    }
    puts("    )\n    _describe command commands\n    return\nfi\n"
         "shift words\n(( CURRENT-- ))\ncase $words[1] in");
    for (size_t i = 0; command_at(i); i++) {
        printf("%s) _arguments \\\n", command_at(i)->name);
        for (size_t j = 0; command_option(command_at(i), j); j++) {
            const option *each = command_option(command_at(i), j);
            printf("    '--%s[", each->name);
            put_zsh_words(each->help);
            printf("]%s' \\\n", each->value && each->value[0] != '[' ? ":value:_files" : "");
        }
        puts("    '*:file:_files' ;;");
    }
    puts("esac");
}
