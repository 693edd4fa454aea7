/* Sets each of one session's movement messages beside what the model of its sender would have sent.
 *
 *     the client's   raw_state, counters, footing, jump, walk_to, cadence, arrival
 *     the server's   sequences, server_stamps; answer -> relays -> echoes, own_positions; missing
 *     either's       impossible
 *
 * Some checks need what comes after a message, and are made a few seconds later. */
#pragma once

#include "proxy/analysis/compare/messages/arrival.h"
#include "proxy/analysis/compare/messages/cadence.h"
#include "proxy/analysis/compare/messages/counters.h"
#include "proxy/analysis/compare/messages/echoes.h"
#include "proxy/analysis/compare/messages/footing.h"
#include "proxy/analysis/compare/messages/impossible.h"
#include "proxy/analysis/compare/messages/jump.h"
#include "proxy/analysis/compare/messages/missing.h"
#include "proxy/analysis/compare/messages/own_positions.h"
#include "proxy/analysis/compare/messages/raw_state.h"
#include "proxy/analysis/compare/messages/relays.h"
#include "proxy/analysis/compare/messages/sequences.h"
#include "proxy/analysis/compare/messages/server_stamps.h"
#include "proxy/analysis/compare/messages/strangers.h"
#include "proxy/analysis/compare/messages/walk_to.h"

typedef struct message_checks {
    check_context context;
    raw_state_watch raw_state;
    counter_watch counters;
    footing_watch footing;
    jump_watch jump;
    walk_to_watch walk_to;
    cadence_state cadence;
    arrival_watch arrival;
    sequence_watch sequences;
    server_stamp_watch server_stamps;
    relay_watch relays;
    echo_watch echoes;
    own_position_watch own_positions;
    missing_watch missing;
    impossible_watch impossible;
    stranger_watch strangers;

    bool lost_report, lost_keys; /* a client's datagram, since its last report and MoveToState */
    bool has_new_report;         /* since the player's last position */
    bool is_report_fresh;        /* the report of the moment was not overtaken */
    bool has_waiting_jump;
    bool is_leaving;                       /* the client has asked to log off */
    double in_sight_until[AUDIENCE_LIMIT]; /* for a client that has been told nothing yet */
} message_checks;

void message_checks_init(message_checks *self, line_writer *out, const player *subject);

/* A character enters the world. What is known of the connection is kept. */
void message_checks_restart(message_checks *self);

/* Takes every event of the session, before anything else is made of it. True if it shows that a
 * movement message may have been lost, or cannot be read. */
bool message_checks_see(message_checks *self, const event *happened);

/* Makes the checks that are due by `time`; all of them for INFINITY. */
void message_checks_expire(message_checks *self, double time);

/* Takes a report before the player does, and again after. `is_possible` if all of it was read. */
void message_checks_report(message_checks *self, const wire_message *given,
                           const client_report *report, bool is_possible);
void message_checks_reported(message_checks *self);

/* Takes any other message that has a wire_message, once the player may have been named by it. */
void message_checks_hear(message_checks *self, const wire_message *given);

/* Takes what another session is told of this one's player, at that session's moment. */
void message_checks_overhear(message_checks *self, const wire_message *given,
                             const message_checks *told);
