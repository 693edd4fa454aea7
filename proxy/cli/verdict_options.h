/* --fail-on, and the verdict with which a command closes. */
#pragma once

#include "proxy/cli/command.h"
#include "proxy/run/pipeline/pipeline.h"

extern const option verdict_options[];

/* The findings that --fail-on names. Starts zeroed. */
typedef struct fail_on {
    bool any_fault;
    bool kinds[FINDING_KIND_COUNT];
} fail_on;

bool fail_on_read(const arguments *given, fail_on *wanted, failure *why);

/* The exit status. It is EXIT_TROUBLE when nothing that was asked about could be checked. */
int fail_on_status(const fail_on *wanted, const verdict *reached, failure *why);

/* Whether the output is the command's own, and not a selection that a verdict would spoil. */
bool verdict_is_shown(const pipeline_settings *settings);

/* Prints the causes, the checks and, unless NULL, the table of scores. */
void verdict_print(const verdict *reached, const scoreboard *scores, output_format format);
