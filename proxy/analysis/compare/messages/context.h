/* What all the checks of one session's messages share, and how they word a finding. */
#pragma once

#include "proxy/analysis/compare/messages/sent_log.h"
#include "proxy/analysis/compare/player/player.h"
#include "proxy/analysis/tolerances.h"
#include "proxy/game/ace/server_kind.h"

/* How often a thing must happen to be a habit, which no accident of timing explains. */
enum { CHECK_HABIT = 3 };

#define CHECK_BAD_REPORT "the reports were themselves at fault"
#define CHECK_LINK_TROUBLE "datagrams were lost or overtaken around them"

/* What is known of the connection, which outlasts a character. */
typedef struct check_link {
    bool is_whole;      /* the capture has its handshake, and lacks none of its datagrams */
    double troubled_at; /* `t` of the last datagram that was lost, resent or overtaken */
    double overdue_at;  /* `t` of the last ack by which the server lacked one of the client's */
    double heard_at[2]; /* `t` of the last message from the client, and from the server */
    server_traits server;
} check_link;

enum { FROM_CLIENT, FROM_SERVER };

typedef struct check_context {
    line_writer *out;
    const player *player;
    check_link link;
    const value_names *commands; /* NULL until a message has named one */
    sent_log log;
    uint32_t audiences[AUDIENCE_LIMIT]; /* the sessions of the other clients; 0 for none */
    bool has_odd_rate; /* a sidestep or backing was relayed with another rate than the last run */
    bool has_low_rate; /* the last run was relayed slower than the player can be expected to run */
    bool has_reversed_flag;  /* a motion's `autonomous` has been found to be wrong */
    bool has_misread_server; /* one of its movement messages did not fit its layout */
    double ordered_at;       /* `t` of the last motion that the server itself gave the player */
    double teleported_at;    /* `t` of the last PlayerTeleport */
    sighted_message accused; /* what the finding in hand is about */
} check_context;

static inline double check_now(const check_context *self) {
    return line_writer_now(self->out);
}

/* Seconds that the link may add to a span of time. */
double check_noise(const check_context *self);

/* Seconds within which a message has had its effect: an answer, and an unforeseen stall each way.
 */
double check_patience(const check_context *self);

/* Whether the link may have hidden or delayed something that bears on that time. */
bool check_is_troubled(const check_context *self, double time);

bool check_has_named(const check_context *self, finding_kind kind, finding_severity least);

/* But for a forced position. Any other can leave a body astray, or its stamps in doubt. */
bool check_has_any_fault(const check_context *self);

/* The message of the moment. */
sighted_message check_sighting(const check_context *self, position place);

typedef struct shown_value {
    char text[48];
} shown_value;

shown_value shown_words(const char *words);
shown_value shown_number(double number);
shown_value shown_id(uint32_t id);
shown_value shown_vector(vec3 vector);
shown_value shown_command(const check_context *self, uint32_t command);

typedef struct mismatch {
    const char *field;
    shown_value sent, expected;
} mismatch;

/* The fields of a motion, in the order of a raw state's flags. */
typedef enum motion_field {
    MOTION_FIELD_HOLDKEY,
    MOTION_FIELD_STYLE,
    MOTION_FIELD_FORWARD,
    MOTION_FIELD_FORWARD_HOLDKEY,
    MOTION_FIELD_FORWARD_SPEED,
    MOTION_FIELD_SIDESTEP,
    MOTION_FIELD_SIDESTEP_HOLDKEY,
    MOTION_FIELD_SIDESTEP_SPEED,
    MOTION_FIELD_TURN,
    MOTION_FIELD_TURN_HOLDKEY,
    MOTION_FIELD_TURN_SPEED,
    MOTION_FIELD_COUNT,
} motion_field;

/* As a filter would name it, in a MoveToState or else in an UpdateMotion. */
const char *motion_field_name(motion_field which, bool is_raw);

/* Whether two motions differ in that field, which is then described in `found` unless it is NULL.
 */
bool check_motions_differ(const check_context *self, motion_field which, bool is_raw,
                          const wire_motion *sent, const wire_motion *expected, mismatch *found);

/* Starts a finding about a message, which may be an earlier one. A fault in one with bytes left
 * over becomes `malformed`. */
finding *check_start(check_context *self, finding_kind kind, finding_severity severity,
                     const sighted_message *seen);

/* The same, and words the mismatch: "Jump has extent 2, where retail sends 1. " */
finding *check_start_mismatch(check_context *self, finding_kind kind, finding_severity severity,
                              const sighted_message *seen, const mismatch *found);

/* Says which other client was told, if it was not the sender. */
void check_add_audience(check_context *self, size_t audience);

/* Ends the summary with `advice`, and sends the finding as one about the player. A finding bears
 * the time at which it is made, so one about an earlier message says where that is. */
void check_send(check_context *self, const char *advice);
