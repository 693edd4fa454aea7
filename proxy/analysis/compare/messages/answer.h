/* What the server says of the player, and whether it is what the model of that server would have
 * said for one of the client's reports. */
#pragma once

#include "proxy/analysis/compare/messages/context.h"

#define ANSWER_MOTION_ADVICE                                                                       \
    "Others see what this says. ACE relays a run as RunForward at the run rate, backing as "       \
    "WalkForward at -0.65 times that, a sidestep at 1.248 times it but at most 3, and left as "    \
    "right with a minus sign."
#define ANSWER_CONTACT_ADVICE                                                                      \
    "Other clients ignore a position that is not on the ground, so they never correct the body. "  \
    "Set flag 0x04."

typedef struct answer {
    answer_kind kind;
    size_t audience;
    sighted_message seen;   /* its place is the one that it gives, or else the client's latest */
    position reported;      /* the client's latest then */
    double ordered_at;      /* as in the context, then */
    bool is_unbidden;       /* the client had reported nothing since the last of its kind */
    bool is_stray;          /* a position that the client has not reported */
    bool raises_control;    /* a motion with a new server-control sequence, as an order has */
    wire_movement movement; /* ANSWER_MOTION */
    vec3 velocity;          /* ANSWER_VELOCITY */
} answer;

/* Whether ACE answers that report with a message of this kind. */
bool answer_is_called_for(answer_kind kind, const sent_report *sent);

/* How many of its fields are wrong, if it answers report `number`, which must call for it. The
 * first is described in `found`, unless that is NULL. */
unsigned answer_faults(check_context *context, const answer *given, size_t number, mismatch *found);

/* The run rate that a relayed motion shows for those keys, or 0 if it shows none. */
float answer_run_rate(const wire_movement *relayed, const motion_raw *keys);

/* Whether it turns the body at the speed that the keys give without the run key. */
bool answer_has_walking_turn(const wire_movement *relayed, const client_report *report);
