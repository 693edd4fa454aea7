/* What the server's answers to the player show only when taken together, and `snap-back`. */
#pragma once

#include "proxy/analysis/compare/messages/answer.h"

/* Starts zeroed. The counts are of positions in a row. */
typedef struct echo_watch {
    bool has_stamps;
    body_stamps stamps;                /* of the last position */
    bool was_grounded[AUDIENCE_LIMIT]; /* some position has said so */
    unsigned airborne[AUDIENCE_LIMIT];
    unsigned misstamped[AUDIENCE_LIMIT][ANSWER_KINDS];
    unsigned restamped, lagging, misplaced;
    unsigned stale_motions; /* since the last that relayed the newest keys */
    size_t relayed; /* 1 more than the number of a MoveToState whose position has yet to come */

    float run_rate;      /* of the last RunForward; 0 for none */
    sighted_message run; /* that one */
    float skills_rate;   /* what the skills gave then */
    unsigned odd_rates;  /* how often a sidestep or backing has had another, between two runs */
    sighted_message odd; /* the last such, if it awaits the second run */
    mismatch odd_speed;
} echo_watch;

/* Whether a position moves the player: by a teleport, or by force. */
bool echoes_is_relocation(const echo_watch *self, check_context *context,
                          const wire_message *given);

/* Takes each position of the player that is not out of date. `matched` is as in a relay_watch. */
void echoes_check_position(echo_watch *self, check_context *context, const wire_message *given,
                           const answer *heard, size_t matched);

/* Takes a relayed motion, and the number of the report that it fits. */
void echoes_check_motion(echo_watch *self, check_context *context, const answer *heard,
                         size_t number);

/* Takes each report that was not overtaken, before its path is judged by the relayed run rate. */
void echoes_check_pace(const echo_watch *self, check_context *context, size_t number);

/* Takes a VectorUpdate of the player. */
void echoes_check_spin(check_context *context, const wire_message *given, const answer *heard);

/* Takes anything that another client is told of the player. */
void echoes_check_shared(echo_watch *self, check_context *context, const wire_message *given,
                         const answer *heard, size_t matched);

/* A position that the client never reported, and that nothing else explains. */
void echoes_name_stray(check_context *context, const sighted_message *seen, position reported);
