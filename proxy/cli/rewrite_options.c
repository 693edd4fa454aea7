#include "proxy/cli/rewrite_options.h"

const option rewrite_options[] = {
    {"rewrite", "RULE", "'FILTER -> KEY = VALUE, ...' or 'FILTER -> drop'; may be repeated", 0},
    {0},
};

bool rewrite_options_read(const arguments *given, rule_list *rules, failure *why) {
    if (!arguments_has(given, "rewrite")) {
        return true;
    }
    rules->layouts = catalogue_create();
    bool is_good = rules->layouts || fail(why, "out of memory");
    for (size_t i = 0; is_good && arguments_nth(given, "rewrite", i); i++) {
        is_good = rule_list_add(rules, arguments_nth(given, "rewrite", i), why);
    }
    return is_good;
}

void rewrite_options_free(rule_list *rules) {
    rule_list_free(rules);
    catalogue_destroy((catalogue *)rules->layouts);
}
