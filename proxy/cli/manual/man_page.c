/* The manual page, in roff. */
#include "proxy/cli/arguments.h"
#include "proxy/cli/command_list.h"
#include "proxy/cli/help.h"
#include "proxy/cli/manual/forms.h"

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

void manual_print_man_page(void) {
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
