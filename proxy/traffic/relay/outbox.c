#include "proxy/traffic/relay/outbox.h"

bool outbox_add(outbox *self, const outbox_delivery *added) {
    size_t size = added->moving.size;
    if (self->count == OUTBOX_LIMIT || size > OUTBOX_LIMIT_BYTES - self->size) {
        return false;
    }
    outbox_delivery *kept = &self->waiting[self->count++];
    *kept = *added;
    kept->moving.bytes = memcpy(self->bytes + self->size, added->moving.bytes, size);
    self->size += size;
    return true;
}

/* Deliveries that leave by one socket, as many as one system call takes. */
typedef struct outbox_batch {
    const outbox_delivery *members[OS_UDP_BATCH_LIMIT];
    datagram datagrams[OS_UDP_BATCH_LIMIT];
    size_t count;
} outbox_batch;

static void gather(outbox_batch *into, const outbox *self, size_t first, bool *taken) {
    into->count = 0;
    for (size_t i = first; i < self->count && into->count < OS_UDP_BATCH_LIMIT; i++) {
        const outbox_delivery *each = &self->waiting[i];
        if (each->socket == self->waiting[first].socket) {
            taken[i] = true;
            into->members[into->count] = each;
            into->datagrams[into->count++] = (datagram){.source = each->from,
                                                        .destination = each->to,
                                                        .bytes = each->moving.bytes,
                                                        .size = each->moving.size};
        }
    }
}

void outbox_send(const outbox *self, outbox_refused *tell, void *context) {
    bool taken[OUTBOX_LIMIT] = {false};
    for (size_t first = 0; first < self->count; first++) {
        if (taken[first]) {
            continue;
        }
        outbox_batch next;
        gather(&next, self, first, taken);
        for (size_t done = 0; done < next.count;) {
            size_t sent = os_udp_send_several(self->waiting[first].socket, next.datagrams + done,
                                              next.count - done);
            if (sent == 0) {
                tell(context, next.members[done++]);
            }
            done += sent;
        }
    }
}

void outbox_clear(outbox *self) {
    self->count = 0;
    self->size = 0;
}
