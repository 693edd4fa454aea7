#include "proxy/events/timeline/roster.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"

/* Two server ports, from each of two client sockets. */
enum { ROUTE_LIMIT = 4 };

typedef struct listed_session {
    session session; /* first, so that either points to the other */
    uint64_t routes[ROUTE_LIMIT];
    size_t route_count;
    uint16_t highest_port;
} listed_session;

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0xFF51AFD7ED558CCDU;
    return hash ^ hash >> 32;
}

/* A hash of both ends. Among so few routes, 64 bits do not collide. */
static uint64_t route_key(const endpoint *client, const endpoint *server, unsigned server_port) {
    uint64_t hash = mix(0, client->port | (uint64_t)server_port << 16);
    for (size_t at = 0; at < sizeof client->address; at += 8) {
        hash = mix(mix(hash, load_u64(client->address + at)), load_u64(server->address + at));
    }
    return hash;
}

static bool add_route(roster *self, listed_session *listed, const endpoint *client,
                      const endpoint *server) {
    if (listed->route_count == ROUTE_LIMIT) {
        return false;
    }
    uint64_t key = route_key(client, server, server->port);
    listed->routes[listed->route_count++] = key;
    id_map_put(&self->routes, key, listed);
    uint16_t *lowest_port = &listed->session.summary.server.port;
    *lowest_port = server->port < *lowest_port ? server->port : *lowest_port;
    listed->highest_port =
        server->port > listed->highest_port ? server->port : listed->highest_port;
    return true;
}

static bool could_pair(const listed_session *listed, unsigned port) {
    unsigned lowest = listed->session.summary.server.port;
    bool could_be_lower = !listed->session.summary.saw_handshake && listed->highest_port == lowest;
    return port == lowest || port == lowest + 1 || (could_be_lower && port + 1 == lowest);
}

static listed_session *find_by_neighbour(roster *self, const endpoint *client,
                                         const endpoint *server) {
    for (unsigned port = server->port - 1U; port != server->port + 3U; port += 2) {
        listed_session *listed = id_map_get(&self->routes, route_key(client, server, port));
        if (listed && could_pair(listed, server->port) && add_route(self, listed, client, server)) {
            return listed;
        }
    }
    return NULL;
}

roster_match roster_find(roster *self, const datagram *seen) {
    const endpoint *ends[] = {&seen->source, &seen->destination, &seen->source};
    for (direction way = TO_SERVER; way <= TO_CLIENT; way++) {
        uint64_t key = route_key(ends[way], ends[way + 1], ends[way + 1]->port);
        listed_session *listed = id_map_get(&self->routes, key);
        if (listed) {
            return (roster_match){&listed->session, way};
        }
    }
    for (direction way = TO_SERVER; way <= TO_CLIENT; way++) {
        listed_session *listed = find_by_neighbour(self, ends[way], ends[way + 1]);
        if (listed) {
            return (roster_match){&listed->session, way};
        }
    }
    return (roster_match){NULL, DIRECTION_UNKNOWN};
}

session *roster_find_by_cookie(roster *self, const datagram *seen, uint64_t cookie) {
    for (size_t i = self->count; i-- > 0;) {
        listed_session *listed = (listed_session *)self->sessions[i];
        if (listed->session.summary.saw_handshake && listed->session.cookie == cookie &&
            !listed->session.connected && could_pair(listed, seen->destination.port) &&
            add_route(self, listed, &seen->source, &seen->destination)) {
            return &listed->session;
        }
    }
    return NULL;
}

session *roster_find_referrer(const roster *self, const datagram *seen, direction way,
                              const packet *parsed) {
    const endpoint *client = way == TO_SERVER ? &seen->source : &seen->destination;
    const endpoint *server = way == TO_SERVER ? &seen->destination : &seen->source;
    uint32_t flags = parsed->header.flags;
    session *likeliest = NULL; /* should the Referral not have been captured */
    for (size_t i = self->count; i-- > 0 && !(flags & PACKET_LOGIN_REQUEST);) {
        session *each = self->sessions[i];
        if (memcmp(each->summary.client.address, client->address, sizeof client->address) != 0) {
            continue;
        }
        bool is_same_port = each->summary.client.port == client->port;
        if ((is_same_port || (flags & PACKET_WORLD_LOGIN_REQUEST)) &&
            chain_leads_to(each->chain, server, parsed)) {
            return each;
        }
        if ((flags & PACKET_WORLD_LOGIN_REQUEST) && is_same_port && !each->disconnected &&
            !likeliest) {
            likeliest = each;
        }
    }
    return likeliest;
}

session *roster_open(roster *self, const datagram *seen, direction way) {
    listed_session *listed = memory_new(1, sizeof *listed);
    session_summary *summary = &listed->session.summary;
    summary->client = way == TO_SERVER ? seen->source : seen->destination;
    summary->server = way == TO_SERVER ? seen->destination : seen->source;
    add_route(self, listed, &summary->client, &summary->server);
    self->sessions[self->count++] = &listed->session;
    return &listed->session;
}

void roster_close(roster *self, session *ended) {
    listed_session *listed = (listed_session *)ended;
    for (size_t i = 0; i < listed->route_count; i++) {
        id_map_remove(&self->routes, listed->routes[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        self->sessions[kept] = self->sessions[i];
        kept += self->sessions[i] != ended;
    }
    self->count = kept;
    session_free(ended);
    free(listed);
}

session *roster_most_dispensable(const roster *self) {
    session *chosen = self->sessions[0];
    for (size_t i = 1; i < self->count; i++) {
        session *each = self->sessions[i];
        bool same_standing = session_is_established(each) == session_is_established(chosen);
        if (same_standing ? each->summary.last_t < chosen->summary.last_t
                          : session_is_established(chosen)) {
            chosen = each;
        }
    }
    return chosen;
}
