/* The stamps that the server gives the player: one instance for as long as the character is in the
 * world, a new server-control sequence for each order and none for a relay, and a new teleport
 * sequence for each teleport. */
#pragma once

#include "proxy/analysis/compare/messages/counters.h"

/* Starts zeroed. The counts are of motions in a row. */
typedef struct server_stamp_watch {
    bool is_created;   /* `instance` is that of a CreateObject, */
    bool is_confirmed; /* or else both sides have sent it */
    uint16_t instance;
    unsigned raising_relays, unraised_orders;
    uint16_t teleport; /* of the last PlayerTeleport */
} server_stamp_watch;

/* Each takes a message about the player before `counters` does. */

/* False if it is for another instance, so that the client ignores it. */
bool server_stamps_check_instance(server_stamp_watch *self, check_context *context,
                                  const wire_message *given);

/* Takes a relay that fits a report, or an order that fits none. */
void server_stamps_check_control(server_stamp_watch *self, check_context *context,
                                 const wire_message *given, const stamp_watch *control);

/* Takes a PlayerTeleport. */
void server_stamps_check_teleport(server_stamp_watch *self, check_context *context,
                                  const wire_message *given, const stamp_watch *teleport);
