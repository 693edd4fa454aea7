#include "proxy/run/convert/clients.h"

#include <stdlib.h>

#include "protocol/transport/packet.h"
#include "proxy/support/base/digest.h"
#include "proxy/support/base/memory.h"

enum {
    RECENT_COUNT = 16,   /* datagrams by which a second capture of a session is recognised */
    CLIENT_LIMIT = 4096, /* in all the open captures; any more keep their ports */
    FIRST_SPARE_PORT = 49152,
};

struct client_claim {
    uint64_t key;
    uint16_t port;
    size_t users;
    uint64_t recent[RECENT_COUNT]; /* a ring of digests */
    size_t recent_next;
};

static uint64_t key_of(endpoint client, const endpoint *server) {
    return digest_add(digest_add(DIGEST_START, &client, sizeof client), server->address,
                      sizeof server->address);
}

/* The header holds a checksum of the rest. */
static uint64_t digest_of(const datagram *seen) {
    return digest_add(DIGEST_START, seen->bytes, PACKET_HEADER_SIZE);
}

static bool was_just_seen(const client_claim *claim, const datagram *seen) {
    uint64_t digest = digest_of(seen);
    for (size_t i = 0; i < RECENT_COUNT; i++) {
        if (claim->recent[i] == digest) {
            return true;
        }
    }
    return false;
}

static client_claim *claim_port(client_registry *registry, endpoint client, const endpoint *server,
                                const datagram *seen) {
    client_claim *claim;
    while ((claim = id_map_get(&registry->claims, key_of(client, server))) != NULL &&
           !was_just_seen(claim, seen)) {
        client.port = client.port == UINT16_MAX ? FIRST_SPARE_PORT : (uint16_t)(client.port + 1);
    }
    if (!claim) {
        claim = memory_new(1, sizeof *claim);
        *claim = (client_claim){.key = key_of(client, server), .port = client.port};
        id_map_put(&registry->claims, claim->key, claim);
    }
    claim->users++;
    return claim;
}

void clients_separate(client_registry *registry, client_view *view, datagram *seen) {
    /* Where addresses are made up, the client's port is the higher one. */
    bool is_from_client = seen->source.port > seen->destination.port;
    endpoint *client = is_from_client ? &seen->source : &seen->destination;
    const endpoint *server = is_from_client ? &seen->destination : &seen->source;
    uint64_t key = key_of(*client, server);
    client_claim *claim = id_map_get(&view->claims, key);
    packet parsed;
    if (!claim && registry->claims.count < CLIENT_LIMIT &&
        packet_parse(&parsed, seen->bytes, seen->size) == PACKET_OK) {
        claim = claim_port(registry, *client, server, seen);
        id_map_put(&view->claims, key, claim);
    }
    if (!claim) {
        return;
    }
    if (seen->size >= PACKET_HEADER_SIZE) {
        claim->recent[claim->recent_next++ % RECENT_COUNT] = digest_of(seen);
    }
    view->has_moved |= client->port != claim->port;
    client->port = claim->port;
}

void clients_release(client_registry *registry, client_view *view) {
    for (size_t i = 0; i < view->claims.capacity; i++) {
        client_claim *claim = view->claims.slots[i].value;
        if (claim && --claim->users == 0) {
            free(id_map_remove(&registry->claims, claim->key));
        }
    }
    id_map_free(&view->claims);
    if (registry->claims.count == 0) {
        id_map_free(&registry->claims);
    }
}
