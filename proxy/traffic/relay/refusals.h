/* Counts the datagrams that the relay does not forward, and tells the user without flooding them.
 * Starts zeroed. */
#pragma once

#include "proxy/support/base/tap.h"

typedef enum refusal {
    REFUSED_NOT_ALLOWED,
    REFUSED_LOOP,
    REFUSED_TABLE_FULL,
    REFUSED_NO_SOCKET,
    REFUSED_STRANGER,
    REFUSED_BY_SYSTEM,
    REFUSED_LINK_FULL,
    REFUSAL_KINDS,
} refusal;

typedef struct refusals {
    uint64_t counts[REFUSAL_KINDS];
    int64_t told_at[REFUSAL_KINDS];
} refusals;

/* Tells of each kind at once, and then at most once a minute. `detail` may be NULL. */
void refusals_note(refusals *self, refusal kind, const endpoint *sender, const char *detail,
                   const tap *out);

/* Tells how many there were of each kind. */
void refusals_sum_up(const refusals *self, const tap *out);
