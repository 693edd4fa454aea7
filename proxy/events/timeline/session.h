/* One connection's traffic: checks each datagram, joins its fragments, and reports every message
 * once.
 */
#pragma once

#include "protocol/transport/ordering.h"
#include "protocol/transport/reassembly.h"
#include "proxy/events/timeline/chain.h"
#include "proxy/events/timeline/fragment_order.h"
#include "proxy/events/timeline/link_watch.h"
#include "proxy/events/timeline/verifier.h"

/* What all of a capture's sessions share. */
typedef struct session_tools {
    const catalogue *layouts;
    bool count_only;
    bool ignore_checksums;
    reporter reporter;
    field_tree message_tree;
    fragment_order pieces;
    capture_totals *totals; /* for the counts by type */
} session_tools;

typedef struct session_side {
    ordering order;
    reassembly fragments;
    verifier checks;
    bool has_sent_message;
} session_side;

/* What is kept of a session that another replaced: its server goes on sending for a while. */
typedef struct former_session {
    keyring *keys;     /* the server's, or NULL */
    uint32_t sequence; /* the server's last; 0 when there was no such session */
} former_session;

typedef struct session {
    session_summary summary;
    session_side sides[2]; /* by direction */
    chain *chain;
    link_watch link;
    former_session former;
    uint32_t login_checksum; /* 0 unless the LoginRequest was seen */
    bool login_repeated;     /* once under way: a delayed copy, unless the server answers it */
    uint64_t cookie;
    uint64_t world_cookie; /* of its WorldLoginRequest */
    uint16_t login_port;   /* from which the ConnectRequest came */
    bool has_told_quirk, has_told_response;
    bool connected; /* the client has answered the handshake */
    bool disconnected;
} session;

/* The reporter's stamp must already describe this datagram. */
void session_receive(session *self, session_tools *tools, const datagram *seen,
                     const packet *parsed, packet_problem problem);

/* Takes the character that its chain is playing. */
void session_note_character(session *self);

/* Whether it has got beyond asking to log in. */
static inline bool session_is_under_way(const session *self) {
    return self->connected || self->disconnected || self->sides[TO_SERVER].has_sent_message ||
           self->sides[TO_CLIENT].has_sent_message;
}

/* Whether its login was seen, and the server's answer not yet. */
static inline bool session_awaits_keys(const session *self) {
    return self->login_checksum != 0 && !self->summary.saw_handshake && !self->connected;
}

/* Whether both sides have taken part, which a flood from one side cannot fake. */
bool session_is_established(const session *self);

/* Memory held for messages that are not yet whole. */
static inline size_t session_bytes_held(const session *self) {
    return self->sides[TO_SERVER].fragments.bytes_held +
           self->sides[TO_CLIENT].fragments.bytes_held;
}

/* Gives up on those messages, and reports them. */
void session_abandon_fragments(session *self, session_tools *tools);

/* Frees what the session holds, and not the session. */
void session_free(session *self);
