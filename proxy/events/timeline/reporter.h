/* Sends a tracker's events, each stamped with the datagram in hand. */
#pragma once

#include "protocol/transport/packet.h"
#include "proxy/events/timeline/event.h"

typedef struct reporter {
    event_sink out;
    event stamp; /* what every event starts as: its time, session, packet and direction */
    field_tree tree;
    bool keep_secrets;
} reporter;

/* Starts a transport event. Add its details to the tree, then call reporter_send_transport. */
field_tree *reporter_start_transport(reporter *self, const char *kind);
void reporter_send_transport(reporter *self);

/* Starts a transport event of the kind `mistake`: a slip in the sender's network code. */
field_tree *reporter_start_mistake(reporter *self, const char *mistake);

/* A transport event for each optional header that is news: not acks, clocks or flow. */
void reporter_send_options(reporter *self, const packet *parsed);

void reporter_send_error(reporter *self, const char *format, ...) PRINTF_LIKE(2);

/* The same in two steps, for an error with more details than its cause. */
field_tree *reporter_start_error(reporter *self, const char *cause);
void reporter_send_started_error(reporter *self);

/* Sends an error, and returns false, when the datagram of `size` bytes is malformed. */
bool reporter_check_packet(reporter *self, const packet *parsed, packet_problem problem,
                           size_t size);

/* Sends a message, followed by an error when it is malformed. */
void reporter_send_message(reporter *self, const event *happened);
