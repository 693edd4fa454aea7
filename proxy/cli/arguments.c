#include "proxy/cli/arguments.h"

#include <math.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"
#include "proxy/support/base/nearest.h"
#include "proxy/support/base/number.h"

typedef struct option_use {
    const option *option;
    const char *value;
} option_use;

struct arguments {
    const command *owner;
    option_use *uses;
    size_t use_count;
    const char **operands;
    size_t operand_count;
};

static const option *find_option(const command *owner, const char *name, char letter) {
    for (size_t table = 0; table < OPTION_TABLE_LIMIT && owner->options[table]; table++) {
        for (const option *each = owner->options[table]; each->name; each++) {
            if (name ? strcmp(each->name, name) == 0 : each->letter == letter) {
                return each;
            }
        }
    }
    return NULL;
}

const option *command_option(const command *owner, size_t index) {
    for (size_t table = 0; table < OPTION_TABLE_LIMIT && owner->options[table]; table++) {
        for (const option *each = owner->options[table]; each->name; each++) {
            if (find_option(owner, each->name, 0) == each && index-- == 0) {
                return each;
            }
        }
    }
    return NULL;
}

static const option *identify(const command *owner, const char *word, failure *why) {
    char name[64];
    const char *bare = word + (word[1] == '-' ? 2 : 1);
    snprintf(name, sizeof name, "%.*s", (int)strcspn(bare, "="), bare);
    const option *found = NULL;
    if (word[1] == '-') {
        found = find_option(owner, name, 0);
    } else if (!find_option(owner, name, 0)) { /* -output is a slip, and not -o utput */
        found = find_option(owner, NULL, word[1]);
        found = found && (found->value || word[2] == '\0') ? found : NULL;
    }
    if (found) {
        return found;
    }
    nearest search = {.word = name};
    for (size_t i = 0; command_option(owner, i); i++) {
        nearest_offer(&search, command_option(owner, i)->name);
    }
    fail(why, "%s has no option %s", owner->name, word);
    if (search.best && name[1] != '\0') { /* one letter is near to anything short */
        fail(why, "%s; did you mean --%s?", why->text, search.best);
    }
    return NULL;
}

/* That includes "-" for stdin, and a negative number. */
static bool is_operand(const char *word) {
    return word[0] != '-' || word[1] == '\0' || strchr("0123456789.", word[1]) != NULL;
}

static bool looks_like_address(const char *word) {
    const char *colon = strrchr(word, ':');
    const char *port = colon ? colon + 1 : word;
    return *port != '\0' && strspn(port, "0123456789") == strlen(port);
}

/* A value's name is a fixed choice when it has a bar and no capitals. */
static bool is_allowed(const option *taken, const char *value) {
    const char *choices = taken->value;
    if (!strchr(choices, '|') || strpbrk(choices, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
        return true;
    }
    while (*choices) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(value) && strncmp(choices, value, length) == 0) {
            return true;
        }
        choices += length + (choices[length] == '|');
    }
    return false;
}

/* The 2 of --jobs=2 or of -j2, or NULL. */
static const char *attached_value(const char *word) {
    if (word[1] != '-') {
        return word[2] != '\0' ? word + 2 : NULL;
    }
    const char *equals = strchr(word, '=');
    return equals ? equals + 1 : NULL;
}

/* Reads the option in `word`. Returns how many words it took, or 0 on a mistake. */
static int take_option(const command *owner, const char *word, const char *next, option_use *use,
                       failure *why) {
    const option *taken = identify(owner, word, why);
    if (!taken) {
        return 0;
    }
    const char *attached = attached_value(word);
    *use = (option_use){taken, attached ? attached : ""};
    if (!taken->value) {
        return attached ? fail(why, "--%s takes no value", taken->name) : 1;
    }
    bool is_optional = taken->value[0] == '[';
    bool takes_next = !attached && next && (!is_optional || looks_like_address(next));
    if (takes_next) {
        use->value = next;
    } else if (!attached && !is_optional) {
        return fail(why, "--%s needs a value: %s", taken->name, taken->value);
    }
    if (!is_allowed(taken, use->value)) {
        return fail(why, "--%s takes %s, not \"%s\"", taken->name, taken->value, use->value);
    }
    return 1 + takes_next;
}

static bool check_operands(const command *owner, const arguments *given, failure *why) {
    if (given->operand_count < (size_t)owner->fewest_operands) {
        return fail(why, "%s needs %s", owner->name, owner->operands);
    }
    if (owner->most_operands != ANY_NUMBER && given->operand_count > (size_t)owner->most_operands) {
        return fail(why, "%s does not expect \"%s\"%s%s", owner->name,
                    given->operands[owner->most_operands],
                    owner->most_operands > 0 ? " after " : "",
                    owner->most_operands > 0 ? owner->operands : "");
    }
    return true;
}

arguments *arguments_parse(const command *owner, int count, const char *const *words,
                           failure *why) {
    arguments *given = memory_new(1, sizeof *given);
    given->owner = owner;
    given->uses = memory_new((size_t)count, sizeof *given->uses);
    given->operands = memory_new((size_t)count, sizeof *given->operands);
    bool options_ended = false;
    int taken = 1;
    for (int i = 0; i < count && taken > 0; i += taken) {
        taken = 1;
        if (options_ended || is_operand(words[i])) {
            given->operands[given->operand_count++] = words[i];
        } else if (strcmp(words[i], "--") == 0) {
            options_ended = true;
        } else {
            const char *next = i + 1 < count ? words[i + 1] : NULL;
            taken = take_option(owner, words[i], next, &given->uses[given->use_count++], why);
        }
    }
    if (taken == 0 || !check_operands(owner, given, why)) {
        arguments_destroy(given);
        return NULL;
    }
    return given;
}

void arguments_destroy(arguments *given) {
    free(given->uses);
    free(given->operands);
    free(given);
}

const char *arguments_command(const arguments *given) {
    return given->owner->name;
}

size_t arguments_count(const arguments *given) {
    return given->operand_count;
}

const char *arguments_operand(const arguments *given, size_t index) {
    return index < given->operand_count ? given->operands[index] : NULL;
}

const char *arguments_nth(const arguments *given, const char *name, size_t index) {
    for (size_t i = 0; i < given->use_count; i++) {
        if (strcmp(given->uses[i].option->name, name) == 0 && index-- == 0) {
            return given->uses[i].value;
        }
    }
    return NULL;
}

bool arguments_has(const arguments *given, const char *name) {
    return arguments_nth(given, name, 0) != NULL;
}

const char *arguments_text(const arguments *given, const char *name, const char *absent) {
    const char *last = absent;
    for (size_t i = 0; arguments_nth(given, name, i); i++) {
        last = arguments_nth(given, name, i);
    }
    return last;
}

bool arguments_number(const arguments *given, const char *name, double least, double most,
                      double *value, failure *why) {
    const char *word = arguments_text(given, name, NULL);
    double number = 0;
    if (!word) {
        return true;
    }
    if (!number_parse(word, &number) || number < least || number > most) {
        return fail(why, "--%s takes a number from %.10g to %.10g%s, not \"%s\"", name, least, most,
                    strchr(word, ',') ? ", with a point for decimals" : "", word);
    }
    *value = number;
    return true;
}

bool arguments_integer(const arguments *given, const char *name, long long least, long long most,
                       long long *value, failure *why) {
    const char *word = arguments_text(given, name, NULL);
    double number = 0;
    if (!word) {
        return true;
    }
    if (!number_parse(word, &number) || number != floor(number) || number < (double)least ||
        number > (double)most || number >= 0x1p63) {
        return fail(why, "--%s takes a whole number from %lld to %lld, not \"%s\"", name, least,
                    most, word);
    }
    *value = (long long)number;
    return true;
}
