/* The manual page and shell completion, made from the commands' own descriptions. */
#include "proxy/cli/arguments.h"
#include "proxy/cli/command_list.h"
#include "proxy/cli/help.h"

static void put_roff(const char *words) {
    for (const char *at = words; *at; at++) {
        if ((at == words || at[-1] == '\n') && (*at == '.' || *at == '\'')) {
            fputs("\\&", stdout);
        }
        if (*at == '-' || *at == '\\') {
            putchar('\\');
        }
        putchar(*at);
    }
}

static void put_roff_command(const command *topic) {
    printf(".SS \"acscope %s ", topic->name);
    put_roff(topic->operands ? topic->operands : "");
    puts("\"");
    put_roff(topic->description ? topic->description : topic->summary);
    for (size_t i = 0; command_option(topic, i); i++) {
        const option *each = command_option(topic, i);
        fputs("\n.TP\n\\fB", stdout);
        if (each->letter) {
            printf("\\-%c, ", each->letter);
        }
        fputs("\\-\\-", stdout);
        put_roff(each->name);
        fputs("\\fR ", stdout);
        put_roff(each->value ? each->value : "");
        putchar('\n');
        put_roff(each->help);
    }
    puts("\n.PP\n.EX");
    put_roff(topic->example);
    puts("\n.EE");
}

static void put_manual_page(void) {
    printf(".TH ACSCOPE 1 \"\" \"acscope " ACSCOPE_VERSION "\"\n.SH NAME\nacscope \\- %s\n"
           ".SH SYNOPSIS\n.B acscope\n.I COMMAND\n[\\fIOPTION\\fR]...\n.SH COMMANDS\n",
           help_tagline);
    for (size_t i = 0; command_at(i); i++) {
        put_roff_command(command_at(i));
    }
    puts(".SH EXIT STATUS");
    put_roff(help_exit_statuses);
    puts("\n.SH ENVIRONMENT\n.TP\n.B NO_COLOR\nswitches colour off");
}

static void put_markdown_cell(const char *words) {
    for (; *words; words++) {
        if (*words == '|') {
            putchar('\\');
        }
        putchar(*words);
    }
}

static void put_markdown_command(const command *topic) {
    printf("\n## %s\n\n`acscope %s%s%s`: %s.\n\n", topic->name, topic->name,
           topic->operands && *topic->operands ? " " : "", topic->operands ? topic->operands : "",
           topic->summary);
    if (topic->description) {
        printf("%s\n\n", topic->description);
    }
    printf("```text\n%s\n```\n", topic->example);
    for (size_t i = 0; command_option(topic, i); i++) {
        const option *each = command_option(topic, i);
        fputs(i == 0 ? "\n| option | meaning |\n|---|---|\n| " : "| ", stdout);
        if (each->letter) {
            printf("`-%c`, ", each->letter);
        }
        printf("`--%s%s", each->name, each->value ? " " : "");
        put_markdown_cell(each->value ? each->value : "");
        fputs("` | ", stdout);
        put_markdown_cell(each->help);
        puts(" |");
    }
}

static void put_markdown(void) {
    printf("# Commands\n\nThis page is the output of `acscope manual markdown`.\n\n"
           "Results go to stdout, and progress and warnings to stderr. Colour appears only on a "
           "terminal, and\n`NO_COLOR` switches it off. An existing output file is kept unless "
           "`--force` is given.\n\nExit status %s\n",
           help_exit_statuses);
    for (size_t i = 0; command_at(i); i++) {
        put_markdown_command(command_at(i));
    }
}

static void put_bash(void) {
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

static void put_zsh(void) {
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

static int run(const arguments *given, failure *why) {
    static const struct {
        const char *name;
        void (*put)(void);
    } forms[] = {{"man", put_manual_page},
                 {"markdown", put_markdown},
                 {"bash", put_bash},
                 {"zsh", put_zsh},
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
