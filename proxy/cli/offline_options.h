/* The options that replay, info and convert have in common. */
#pragma once

#include "proxy/cli/command.h"
#include "proxy/traffic/capture/source.h"

extern const option span_options[];        /* --from and --to */
extern const option batch_options[];       /* --jobs and --no-progress */
extern const option server_port_options[]; /* for commands without the event options */

/* Microseconds of `t`. `*to` is 0 for no end, as pipeline_settings has it. */
bool options_read_span(const arguments *given, int64_t *from, int64_t *to, failure *why);

/* One for each core, unless told. */
bool options_read_jobs(const arguments *given, unsigned *jobs, failure *why);

/* 0 when it is to be worked out. */
bool options_read_server_port(const arguments *given, uint16_t *port, failure *why);

/* The captures that the first `count` operands name. The caller frees the list. */
source_list options_list_sources(const arguments *given, size_t count);
