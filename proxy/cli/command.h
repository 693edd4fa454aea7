/* A command describes itself once. Parsing, --help, the manual page and shell completion all read
 * that description. proxy/cli/commands/NAME.c defines `const command command_NAME`. */
#pragma once

#include "proxy/support/base/failure.h"

enum { EXIT_DONE = 0, EXIT_MATCHED = 1, EXIT_TROUBLE = 2 };

typedef struct option {
    const char *name; /* without the dashes; NULL ends a table */
    /* What the value is called: NULL for a flag, "a|b" for a fixed choice, and "[ADDR:PORT]" for
     * an address that may be left out. */
    const char *value;
    const char *help; /* one line, starting in lower case */
    char letter;      /* a short form, or 0 */
} option;

typedef struct arguments arguments;

enum { OPTION_TABLE_LIMIT = 6, ANY_NUMBER = -1 };

typedef struct command {
    const char *name;
    const char *summary;  /* one line, starting in lower case */
    const char *operands; /* for the usage line, such as "FILE..." */
    int fewest_operands;
    int most_operands;
    const char *description; /* a paragraph, wrapped when shown; may be NULL */
    const char *example;     /* whole command lines, separated by "\n" */
    const option *options[OPTION_TABLE_LIMIT];
    /* Returns the exit status. Text left in `why` is printed. */
    int (*run)(const arguments *given, failure *why);
} command;

const char *arguments_command(const arguments *given); /* its name */
size_t arguments_count(const arguments *given);
const char *arguments_operand(const arguments *given, size_t index);

/* An option that the command does not have counts as not given. */
bool arguments_has(const arguments *given, const char *name);
/* The last value given, "" for one left out, or `absent`. */
const char *arguments_text(const arguments *given, const char *name, const char *absent);
/* The value of an option's `index`th use, or NULL. */
const char *arguments_nth(const arguments *given, const char *name, size_t index);

/* These leave `value` alone when the option was not given, and fail when it is out of range. */
bool arguments_number(const arguments *given, const char *name, double least, double most,
                      double *value, failure *why);
bool arguments_integer(const arguments *given, const char *name, long long least, long long most,
                       long long *value, failure *why);

/* Runs a command line, such as {"replay", "a.pcap"}, and returns its exit status. */
int command_run(int count, const char *const *words);
