#include "proxy/traffic/relay/refusals.h"

#include <inttypes.h>

#include "proxy/support/os/clock.h"

enum { REPEAT_MICROSECONDS = 60 * MICROSECONDS_PER_SECOND };

static const char *const CAUSES[REFUSAL_KINDS] = {
    [REFUSED_NOT_ALLOWED] = "the sender is outside --allow",
    [REFUSED_LOOP] = "the sender's address is the server's or the proxy's own",
    [REFUSED_TABLE_FULL] = "the limit on clients is reached",
    [REFUSED_NO_SOCKET] = "no socket could be opened for a new client",
    [REFUSED_STRANGER] = "a reply came from another address than --server",
    [REFUSED_BY_SYSTEM] = "the system would not send",
    [REFUSED_LINK_FULL] = "--delay holds all that it can",
};

void refusals_note(refusals *self, refusal kind, const endpoint *sender, const char *detail,
                   const tap *out) {
    int64_t now = os_monotonic_microseconds();
    if (self->counts[kind]++ > 0 && now - self->told_at[kind] < REPEAT_MICROSECONDS) {
        return;
    }
    self->told_at[kind] = now;
    tap_tell(out, "dropped a datagram from %s: %s%s%s", endpoint_format(sender).text, CAUSES[kind],
             detail ? ": " : "", detail ? detail : "");
}

void refusals_sum_up(const refusals *self, const tap *out) {
    for (size_t kind = 0; kind < REFUSAL_KINDS; kind++) {
        if (self->counts[kind] > 0) {
            tap_tell(out, "%" PRIu64 " not forwarded: %s", self->counts[kind], CAUSES[kind]);
        }
    }
}
