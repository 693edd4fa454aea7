/* The sessions that are open, found by the addresses that their datagrams carry. */
#pragma once

#include "proxy/events/timeline/session.h"
#include "proxy/support/base/id_map.h"

enum { SESSION_LIMIT = 1024 };

/* Starts zeroed. */
typedef struct roster {
    session *sessions[SESSION_LIMIT]; /* oldest first */
    size_t count;
    id_map routes;
} roster;

typedef struct roster_match {
    session *session; /* NULL for none */
    direction direction;
} roster_match;

/* The session that has used these two ends, or the other port of the server's pair. */
roster_match roster_find(roster *self, const datagram *seen);

/* The session that this ConnectResponse answers from a second socket, or NULL. */
session *roster_find_by_cookie(roster *self, const datagram *seen, uint64_t cookie);

/* A session of the login that has been handed on to the connection that `seen` begins, or NULL. */
session *roster_find_referrer(const roster *self, const datagram *seen, direction way,
                              const packet *parsed);

/* There must be room. The session's ends are those of `seen`. The caller gives it a chain. */
session *roster_open(roster *self, const datagram *seen, direction way);

/* Destroys the session. */
void roster_close(roster *self, session *ended);

/* The session to end when there is no room: the longest silent of those that never got going, or
 * else of all. */
session *roster_most_dispensable(const roster *self);
