/* `raw-state`: a MoveToState's keys, beside the way that retail writes them. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

/* The stance that the server last ordered. Starts zeroed. */
typedef struct raw_state_watch {
    bool has_order;
    motion_command stance; /* MOTION_NONE while it is not known */
    body_stamps stamps;    /* of that order */
} raw_state_watch;

/* Takes a motion of the player, or its first CreateObject. */
void raw_state_hear(raw_state_watch *self, const wire_message *given);

/* Marks `sent` as malformed if it finds a fault. */
void raw_state_check(const raw_state_watch *self, check_context *context, const wire_message *given,
                     sent_report *sent);

/* Takes a DoMovementCommand, a StopMovementCommand or a JumpNonAutonomous. */
void raw_state_check_request(check_context *context, const wire_message *given);
