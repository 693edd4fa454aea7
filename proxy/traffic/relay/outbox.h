/* Gathers what the relay has to send in one round of its loop, so that each socket sends its share
 * in one system call and each receiver is woken once. UDP segmentation offload would be cheaper
 * still, but a capture on the same machine would then show merged datagrams. Starts zeroed. */
#pragma once

#include "proxy/support/os/socket.h"
#include "proxy/traffic/relay/passage.h"

enum { OUTBOX_LIMIT = 256, OUTBOX_LIMIT_BYTES = 4 * DATAGRAM_SIZE_LIMIT };

typedef struct outbox_delivery {
    passage moving;
    os_socket socket;
    endpoint from; /* zeroed unless the socket is bound to every address */
    endpoint to;
} outbox_delivery;

typedef struct outbox {
    outbox_delivery waiting[OUTBOX_LIMIT]; /* in the order of arrival */
    size_t count;
    uint8_t bytes[OUTBOX_LIMIT_BYTES];
    size_t size;
} outbox;

/* Keeps a copy. False if there is no room, which an empty outbox always has. */
bool outbox_add(outbox *self, const outbox_delivery *added);

/* Called while os_socket_error() still says why. */
typedef void outbox_refused(void *context, const outbox_delivery *refused);

/* Sends everything. What leaves by one socket keeps its order. The deliveries stay in `waiting`
 * until outbox_clear(). */
void outbox_send(const outbox *self, outbox_refused *tell, void *context);

void outbox_clear(outbox *self);
