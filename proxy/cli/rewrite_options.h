/* --rewrite, for the commands that take it. */
#pragma once

#include "proxy/cli/command.h"
#include "proxy/events/rewrite/rules.h"

extern const option rewrite_options[];

/* Fills a zeroed list, which stays empty without the option. Free it even after a failure. */
bool rewrite_options_read(const arguments *given, rule_list *rules, failure *why);
void rewrite_options_free(rule_list *rules);
