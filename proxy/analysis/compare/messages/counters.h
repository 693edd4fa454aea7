/* The client's counters: `sequence` for its order numbers and for stamps that go back, and
 * `stale-stamp` for stamps that are not the server's latest. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

typedef enum stamp_kind {
    STAMP_INSTANCE,
    STAMP_SERVER_CONTROL,
    STAMP_TELEPORT,
    STAMP_FORCE_POSITION,
    STAMP_KINDS
} stamp_kind;

typedef struct stamp_watch {
    bool is_known;
    /* It came new in a mere answer, and no answer has repeated it. A server that raises it each
     * time is the one at fault. */
    bool is_in_doubt;
    uint16_t server;  /* its newest */
    double heard_at;  /* `t` when it last sent that */
    double due_since; /* `t` since which the client has had a newer one to take up */
} stamp_watch;

/* Starts zeroed. */
typedef struct counter_watch {
    stamp_watch stamps[STAMP_KINDS];
} counter_watch;

/* Takes a message of the server about the player. */
void counters_hear(counter_watch *self, check_context *context, const wire_message *given,
                   bool is_echo);

/* Takes a report before it is logged. True if one that the client made later came before it. */
bool counters_check(counter_watch *self, check_context *context, const sent_report *sent);

/* Takes it again once the server has had time to show whether its stamps were made up. */
void counters_settle(const counter_watch *self, check_context *context, const sent_report *sent);

/* Words a `sequence` finding for either party, and leaves it to be sent. */
void counters_describe(check_context *context, finding_severity severity, finding_party party,
                       const sighted_message *seen, const char *counter, uint32_t from,
                       uint32_t to);
