/* `missing-relay`: reports that the server did not answer. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* Starts zeroed. */
typedef struct missing_watch {
    unsigned in_a_row[AUDIENCE_LIMIT][ANSWER_KINDS];
    unsigned unrelayed[AUDIENCE_LIMIT]; /* motions, in all */
    unsigned taken_for_orders;          /* motions in a row that came back as the server's own */
    unsigned held, passed_over; /* keys held for long; and those that came back as other keys */
} missing_watch;

/* Takes each report once all its answers have had time to come, or the capture has ended. */
void missing_settle(missing_watch *self, check_context *context, size_t number);
