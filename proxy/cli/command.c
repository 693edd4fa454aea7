#include "proxy/cli/command.h"

#include "proxy/cli/arguments.h"
#include "proxy/cli/command_list.h"
#include "proxy/cli/help.h"
#include "proxy/cli/output_paths.h"
#include "proxy/cli/standard_output.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/nearest.h"

static const command *find_command(const char *name) {
    nearest search = {.word = name};
    for (size_t i = 0; command_at(i); i++) {
        if (strcmp(command_at(i)->name, name) == 0) {
            return command_at(i);
        }
        nearest_offer(&search, command_at(i)->name);
    }
    if (search.best) {
        notice("there is no command \"%s\"; did you mean \"%s\"?", name, search.best);
    } else {
        notice("there is no command \"%s\"; `acscope --help` lists them", name);
    }
    return NULL;
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int show_help(const command *topic, FILE *stream) {
    text help = {0};
    if (topic) {
        help_add_command(&help, topic);
    } else {
        help_add_overview(&help);
    }
    fputs(text_string(&help), stream);
    text_free(&help);
    return stream == stdout ? EXIT_DONE : EXIT_TROUBLE;
}

static int run_one(const char *name, int count, const char *const *words) {
    const command *chosen = find_command(name);
    if (!chosen) {
        return EXIT_TROUBLE;
    }
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (is_help(words[i])) {
            return show_help(chosen, stdout);
        }
    }
    failure why = {""};
    arguments *given = arguments_parse(chosen, count, words, &why);
    if (!given) {
        notice("%s\nSee `acscope %s --help`.", why.text, chosen->name);
        return EXIT_TROUBLE;
    }
    int status = output_paths_spare_inputs(given, &why) ? chosen->run(given, &why) : EXIT_TROUBLE;
    arguments_destroy(given);
    if (why.text[0] != '\0') {
        notice("%s", why.text);
    }
    return status;
}

/* Wireshark starts an extcap program with options and no command. */
static bool is_extcap_call(int count, const char *const *words) {
    for (int i = 0; i < count && words[0][0] == '-'; i++) {
        if (strncmp(words[i], "--extcap-", strlen("--extcap-")) == 0) {
            return true;
        }
    }
    return false;
}

static int dispatch(int count, const char *const *words) {
    if (count == 0) {
        return show_help(NULL, stderr);
    }
    if (is_help(words[0]) || strcmp(words[0], "help") == 0) {
        return count > 1 ? run_one(words[1], 1, (const char *const[]){"--help"})
                         : show_help(NULL, stdout);
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("acscope " ACSCOPE_VERSION);
        return EXIT_DONE;
    }
    if (is_extcap_call(count, words)) {
        return run_one("extcap", count, words);
    }
    return run_one(words[0], count - 1, words + 1);
}

int command_run(int count, const char *const *words) {
    int status = dispatch(count, words);
    return standard_output_finish() ? status : EXIT_TROUBLE;
}
