/* The relay's clients, and the rules for forgetting one. It reads no clock and opens no socket. */
#pragma once

#include "proxy/support/base/datagram.h"

enum {
    CLIENT_LIMIT = 1024,
    /* Over twice the 140 s for which the retail client bears a silent server. */
    CLIENT_IDLE_SECONDS = 300,
    /* How long a client that was answered, but has gone no further, keeps its place when places
     * are short. A handshake takes well under a second. */
    CLIENT_HANDSHAKE_SECONDS = 10,
};

typedef struct relay_upstream relay_upstream;

/* One address and port that has sent to the relay. Times are microseconds on any steady clock. */
typedef struct relay_client {
    endpoint address;
    endpoint reached_us_at; /* zeroed unless the relay listens on every address */
    relay_upstream *upstream;
    uint64_t sent;
    uint64_t answers;
    int64_t last_active;
} relay_client;

/* Starts zeroed. To visit every client, walk sorted[0..count). */
typedef struct client_table {
    relay_client *sorted[CLIENT_LIMIT];
    size_t count;
} client_table;

relay_client *client_table_find(const client_table *table, const endpoint *address);

/* For a new address, and a table that is not full. The client stays at one place in memory. */
relay_client *client_table_add(client_table *table, const endpoint *address, int64_t now);

/* Frees the client. */
void client_table_remove(client_table *table, relay_client *leaving);

/* Who should give way to a newcomer: the quietest of those never answered, or failing that of those
 * stuck in a handshake. NULL if all are in a session, for a session never gives way. */
relay_client *client_table_most_expendable(const client_table *table, int64_t now);

bool client_has_expired(const relay_client *who, int64_t now);
