#include "proxy/events/timeline/clock.h"

enum {
    /* A smaller step back is frames out of order; a larger one is a clock that was set. */
    SMALLEST_STEP = 500000,
    /* Time that leaps back to its old course this soon was never set: some stamps were stray. */
    STRAY_SPAN = 1000000,
};

void timeline_clock_advance(timeline_clock *self, int64_t time) {
    if (self->t - self->stepped_at < STRAY_SPAN && time - self->former_origin >= self->t) {
        self->origin = self->former_origin;
    }
    int64_t t = time - self->origin;
    if (t >= self->t) {
        self->t = t;
    } else if (self->t - t >= SMALLEST_STEP) {
        if (self->t - self->stepped_at >= STRAY_SPAN) {
            self->former_origin = self->origin;
        }
        self->stepped_at = self->t;
        self->origin = time - self->t;
    }
}
