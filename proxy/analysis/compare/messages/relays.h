/* `relay-mismatch`: each of the server's answers is matched with the report that it fits. One that
 * fits none is held for a while, since its report may have been held up on the way to the capture.
 */
#pragma once

#include "proxy/analysis/compare/messages/answer.h"

enum { RELAY_DOUBTS = 32 };

/* Starts zeroed. */
typedef struct relay_watch {
    answer doubts[RELAY_DOUBTS]; /* a ring, the oldest first */
    size_t first_doubt, doubt_count;
    unsigned misfits[AUDIENCE_LIMIT][ANSWER_KINDS]; /* lately */
    /* `t` of the last answer whose report was not waiting for one */
    double repeated_at[AUDIENCE_LIMIT][ANSWER_KINDS];
    size_t matched; /* 1 more than the number of the report that the last answer fitted, or 0 */
} relay_watch;

void relays_hear(relay_watch *self, check_context *context, const answer *given);

/* Takes a motion that is marked as the server's own, and says whether it may really be a relay. */
bool relays_hear_order(check_context *context, const answer *given, uint16_t stamp);

/* Names an order of the server's that is marked as a relay. */
void relays_name_false_relay(check_context *context, const answer *given);

/* Takes a teleport or a forced position, which stands in for the answers that were due. */
void relays_excuse(check_context *context, const answer *given);

/* Offers report `number` to the answers that are held. */
void relays_offer(relay_watch *self, check_context *context, size_t number);

/* Judges those that have been held long enough by `time`. */
void relays_expire(relay_watch *self, check_context *context, double time);

verdict_topic relays_topic(answer_kind kind, size_t audience);
