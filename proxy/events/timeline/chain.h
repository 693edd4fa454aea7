/* One login's sessions. ACE's has one. Turbine's servers hand the client on with a Referral, and
 * each connection is a session of its own, in the same world. */
#pragma once

#include "protocol/transport/packet.h"
#include "proxy/events/timeline/objects.h"

typedef struct chain {
    uint32_t number; /* that of its first session */
    unsigned users;
    object_store objects;
    object_table lookup; /* of `objects` */
    bool is_referred;    /* the client has yet to follow `referral` */
    packet_referral referral;
    uint32_t referrer; /* the session that it came in */
} chain;

/* With one user. */
chain *chain_create(uint32_t number);

/* Frees it once it has no user. */
void chain_release(chain *self);

void chain_note_referral(chain *self, const packet *parsed, uint32_t session);

/* Whether a connection to `server` that begins with this packet is where the Referral led. */
bool chain_leads_to(const chain *self, const endpoint *server, const packet *parsed);
