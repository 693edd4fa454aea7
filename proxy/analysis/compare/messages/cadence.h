/* `cadence`: too few reports, too many, or the wrong ones, by the rules in game/retail. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* Reports that retail would not have sent, each soon after the one before. */
typedef struct cadence_extras {
    sighted_message first;
    double last;
    int count;
    double weight;
    double dense_since; /* when they last began to come at a flood's rate */
    double dense_weight;
    bool is_named;
} cadence_extras;

/* Starts zeroed. The counts are of occurrences since retail's way was last seen. */
typedef struct cadence_state {
    float grade; /* rise over run on the way to the last report */
    cadence_extras burst;
    unsigned heartbeats, slow_reports, idle_reports, doubles, unreported_stops, unreported_rooms;
    bool has_sent_position;
    unsigned passed_over; /* occasions for one, until then */
} cadence_state;

/* Ends a burst of extra reports if none has come for a while before `time`. */
void cadence_end_burst(cadence_state *self, check_context *context, double time);

/* Takes each report that was not overtaken, once the player has. `follows_loss` if a datagram of
 * the client has gone missing since the last. */
void cadence_check(cadence_state *self, check_context *context, size_t number, bool follows_loss);
