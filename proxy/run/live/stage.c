#include "proxy/run/live/stage.h"

#include <inttypes.h>

#include "proxy/support/os/clock.h"

/* A second. It is counted in the watcher's rounds, so that a machine waking from sleep is no stall.
 */
enum { STALL_ROUNDS = MICROSECONDS_PER_SECOND / WORKER_ROUND_MICROSECONDS };

bool stage_flush_is_due(live_stage *self) {
    int64_t now = os_monotonic_microseconds();
    if (self->write_failed || now - self->flushed_at < STAGE_FLUSH_MICROSECONDS) {
        return false;
    }
    self->flushed_at = now;
    return true;
}

void stage_note_failed_write(live_stage *self, const failure *why) {
    self->write_failure = *why;
    self->write_failed = true;
}

static void watch_for_stall(live_stage *self, inspector *page) {
    uint64_t pulse = worker_pulse(self->worker);
    if (pulse == self->pulse && !worker_has_finished(self->worker)) {
        if (++self->still_rounds == STALL_ROUNDS) {
            inspector_notice(page, "%s is stalled; its %s are being queued", self->name,
                             self->unit);
        }
        return;
    }
    if (self->still_rounds >= STALL_ROUNDS) {
        inspector_notice(page, "%s is moving again", self->name);
    }
    self->pulse = pulse;
    self->still_rounds = 0;
}

void stage_watch(live_stage *self, inspector *page) {
    if (!self->worker) {
        return;
    }
    if (!self->told_of_failure && self->write_failed) {
        self->told_of_failure = true;
        inspector_notice(page, "%s; what was written is kept, and everything else goes on",
                         self->write_failure.text);
    }
    watch_for_stall(self, page);
    if (!self->told_of_drops && worker_dropped(self->worker) > 0) {
        self->told_of_drops = true;
        inspector_notice(page, "%s cannot keep up, and is missing %s", self->name, self->unit);
    }
}

bool stage_took_everything(const live_stage *self, text *why) {
    uint64_t dropped = self->worker ? worker_dropped(self->worker) : 0;
    if (dropped > 0) {
        text_printf(why, "%s missed %" PRIu64 " %s\n", self->name, dropped, self->unit);
    }
    return dropped == 0;
}

bool stage_offer_datagram(live_stage *self, const datagram *seen) {
    return worker_offer(self->worker, seen, sizeof *seen, seen->bytes, seen->size);
}

datagram stage_read_datagram(const uint8_t *item) {
    datagram seen;
    memcpy(&seen, item, sizeof seen);
    seen.bytes = item + sizeof seen;
    return seen;
}
