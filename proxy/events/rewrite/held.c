#include "proxy/events/rewrite/held.h"

#include "proxy/support/base/memory.h"

held_datagram *held_queue_add(held_queue *self, const datagram *seen,
                              const session_placement *where) {
    held_datagram *held = memory_new(1, sizeof *held + seen->size);
    held->seen = *seen;
    held->seen.bytes = seen->size > 0 ? memcpy(held->bytes, seen->bytes, seen->size) : held->bytes;
    held->where = *where;
    *(self->first ? &self->last->next : &self->first) = held;
    self->last = held;
    self->bytes += sizeof *held + seen->size;
    return held;
}

held_datagram *held_queue_take(held_queue *self) {
    held_datagram *first = self->first;
    self->first = first->next;
    self->bytes -= sizeof *first + first->seen.size;
    return first;
}
