#include "proxy/cli/offline_options.h"

#include <math.h>

#include "proxy/run/offline/ordered.h"
#include "proxy/support/os/process.h"

static const double LATEST_SECONDS = 1e10;

const option span_options[] = {
    {"from", "SECONDS", "start at this t, counted from the capture's first datagram", 0},
    {"to", "SECONDS", "stop after this t", 0},
    {0},
};

const option batch_options[] = {
    {"jobs", "N", "read this many files at once (default: one for each core)", 'j'},
    {"no-progress", NULL, "show no progress bar", 0},
    {0},
};

const option server_port_options[] = {
    {"server-port", "N", "the server's login port (default: worked out from the traffic)", 0},
    {0},
};

bool options_read_span(const arguments *given, int64_t *from, int64_t *to, failure *why) {
    double first = 0;
    double last = LATEST_SECONDS;
    if (!arguments_number(given, "from", 0, LATEST_SECONDS, &first, why) ||
        !arguments_number(given, "to", 0, LATEST_SECONDS, &last, why)) {
        return false;
    }
    *from = llround(first * MICROSECONDS_PER_SECOND);
    *to = arguments_has(given, "to") ? llround(fmax(last * MICROSECONDS_PER_SECOND, 1)) : 0;
    return first <= last ||
           fail(why, "--to %s is earlier than --from %s", arguments_text(given, "to", ""),
                arguments_text(given, "from", ""));
}

bool options_read_jobs(const arguments *given, unsigned *jobs, failure *why) {
    long long count = os_core_count() < THREAD_LIMIT ? os_core_count() : THREAD_LIMIT;
    bool good = arguments_integer(given, "jobs", 1, THREAD_LIMIT, &count, why);
    *jobs = (unsigned)count;
    return good;
}

bool options_read_server_port(const arguments *given, uint16_t *port, failure *why) {
    long long number = 0;
    bool good = arguments_integer(given, "server-port", 1, UINT16_MAX, &number, why);
    *port = (uint16_t)number;
    return good;
}

source_list options_list_sources(const arguments *given, size_t count) {
    source_list sources = {0};
    for (size_t i = 0; i < count; i++) {
        source_list_add(&sources, arguments_operand(given, i));
    }
    return sources;
}
