#include "proxy/traffic/relay/clients.h"

#include <stdlib.h>

#include "proxy/support/base/memory.h"

enum { HANDSHAKE_DATAGRAMS = 3 /* LoginRequest, ConnectRequest, ConnectResponse */ };

/* The index of `address`, or the one that it would have. */
static size_t place_of(const client_table *table, const endpoint *address) {
    size_t low = 0;
    size_t high = table->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (memcmp(&table->sorted[middle]->address, address, sizeof *address) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

relay_client *client_table_find(const client_table *table, const endpoint *address) {
    size_t place = place_of(table, address);
    bool found = place < table->count && endpoint_equal(&table->sorted[place]->address, address);
    return found ? table->sorted[place] : NULL;
}

relay_client *client_table_add(client_table *table, const endpoint *address, int64_t now) {
    size_t place = place_of(table, address);
    for (size_t at = table->count++; at > place; at--) {
        table->sorted[at] = table->sorted[at - 1];
    }
    relay_client joining = {.address = *address, .last_active = now};
    return table->sorted[place] = memory_copy(&joining, sizeof joining);
}

void client_table_remove(client_table *table, relay_client *leaving) {
    for (size_t at = place_of(table, &leaving->address) + 1; at < table->count; at++) {
        table->sorted[at - 1] = table->sorted[at];
    }
    table->count--;
    free(leaving);
}

static bool idle_for(const relay_client *who, int64_t seconds, int64_t now) {
    return now - who->last_active >= seconds * MICROSECONDS_PER_SECOND;
}

static bool is_expendable(const relay_client *who, int64_t now) {
    return who->answers == 0 || (who->sent + who->answers < HANDSHAKE_DATAGRAMS &&
                                 idle_for(who, CLIENT_HANDSHAKE_SECONDS, now));
}

static bool gives_way_before(const relay_client *a, const relay_client *b) {
    return a->answers != b->answers ? a->answers < b->answers : a->last_active < b->last_active;
}

relay_client *client_table_most_expendable(const client_table *table, int64_t now) {
    relay_client *chosen = NULL;
    for (size_t i = 0; i < table->count; i++) {
        relay_client *candidate = table->sorted[i];
        if (is_expendable(candidate, now) && (!chosen || gives_way_before(candidate, chosen))) {
            chosen = candidate;
        }
    }
    return chosen;
}

bool client_has_expired(const relay_client *who, int64_t now) {
    return idle_for(who, CLIENT_IDLE_SECONDS, now);
}
