/* Keeps the clients of merged captures apart.
 *
 * JSONL recordings and the in-game logger's files give every client the same made-up address, so
 * two of them from the same minutes would run together into one garbled session. The later one's
 * client is moved to another port, unless it is the same session captured twice. */
#pragma once

#include "proxy/support/base/datagram.h"
#include "proxy/support/base/id_map.h"

typedef struct client_claim client_claim;

/* For all the captures. Starts zeroed. */
typedef struct client_registry {
    id_map claims; /* by client and server address, as they will be written */
} client_registry;

/* For one capture. Starts zeroed. */
typedef struct client_view {
    id_map claims; /* by client and server address, as they were read */
    bool has_moved;
} client_view;

/* Changes the client's port in `seen`, if need be. */
void clients_separate(client_registry *registry, client_view *view, datagram *seen);

/* When a capture ends, its addresses are free for the next: a rotated recording carries on. */
void clients_release(client_registry *registry, client_view *view);
