/* The client's latest reports, and how long the server takes to send one back. */
#pragma once

#include <stddef.h>

#include "physics/math/position.h"
#include "proxy/analysis/tolerances.h"

enum { REPORT_LOG_SIZE = 64 }; /* several seconds of the busiest retail play */

typedef struct logged_report {
    double time;
    position place;
} logged_report;

/* Starts zeroed. */
typedef struct report_log {
    logged_report reports[REPORT_LOG_SIZE];
    size_t count;    /* of all so far */
    size_t answered; /* how many of them have been echoed or passed over */
    double delay;    /* seconds from a report to its echo, last time */
} report_log;

void report_log_add(report_log *self, double time, position place);

bool report_log_has(const report_log *self, position place);

/* Sets `place` to the report whose echo is due at `time`, if any is waiting for one. */
void report_log_expect(const report_log *self, double time, position *place);

/* Takes a position from the server, which need not be an echo. */
void report_log_answer(report_log *self, double time, position place);
